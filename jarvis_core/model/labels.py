"""The tags and the read status that the person gives documents. They are kept in `user/labels.json`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from jarvis_core.errors import UsageError
from jarvis_core.home.files import read_json, stamp_of, write_json
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.model.documents import READ_STATUSES
from jarvis_core.model.requests import Request
from jarvis_core.text.strings import composed, one_line

LABEL = "label"
"""The action that changes tags or the read status. Its field `documents` has the id of each document."""
MAX_TAG_LENGTH = 100


@dataclass(frozen=True, kw_only=True)
class Labels:
    """What the person has put on one document."""

    tags: list[str] = field(default_factory=list)
    removed_tags: list[str] = field(default_factory=list)
    """The privacy marks that they took off. By this, such a tag is told from one that was lost with this file."""
    status: str | None = None
    status_at: float = 0


class LabelStore:
    def __init__(self, home: Home) -> None:
        self.path = home.user / "labels.json"

    def stamp(self) -> str:
        """A string that changes when any label does."""
        return stamp_of(self.path.stat()) if self.path.exists() else ""

    def load(self) -> dict[str, Labels]:
        """Each document's labels, by `doc_id`."""
        return read_json(self.path, dict[str, Labels], {})

    def save(self, labels: dict[str, Labels]) -> None:
        """The caller must hold the requests' lock."""
        write_json(self.path, {doc_id: own for doc_id, own in labels.items() if own != Labels()})


def labels_of(stored: dict[str, Labels], doc_ids: Iterable[str]) -> Labels:
    """The labels of a document that has had several ids: the tags under all of them, and the latest status."""
    found = [stored[doc_id] for doc_id in doc_ids if doc_id in stored]
    latest = max(found, key=lambda labels: labels.status_at, default=Labels())
    return Labels(
        tags=distinct(tag for labels in found for tag in labels.tags),
        removed_tags=distinct(tag for labels in found for tag in labels.removed_tags),
        status=latest.status,
        status_at=latest.status_at,
    )


def checked_tags(typed: Iterable[str]) -> list[str]:
    """The tags in their stored form, which is that of a note's tags. A comma or a semicolon separates two."""
    tags: list[str] = []
    for text in typed:
        parts = [composed(one_line(part)).lower().strip("#/ ") for part in re.split("[,;]", text)]
        if not any(parts):
            raise UsageError(f"`{one_line(text)}` is not a tag. Write a word, such as `methods` or `thesis/ch2`.")
        tags += filter(None, parts)
    for tag in tags:
        if len(tag) > MAX_TAG_LENGTH:
            raise UsageError(f"The tag `{tag[:20]}…` has over {MAX_TAG_LENGTH} characters. Shorten it.")
    return distinct(tags)


def checked_status(typed: str) -> str:
    status = one_line(typed).lower()
    if status not in READ_STATUSES:
        raise UsageError(f"`{status}` is not a read status. Choose from {', '.join(READ_STATUSES)}.")
    return status


def label_request(
    doc_ids: list[str], *, add: Iterable[str] = (), remove: Iterable[str] = (), status: str | None = None
) -> Request:
    """One request for all the documents. Raises UsageError if it asks for nothing, or for what cannot be."""
    change = {
        "add": checked_tags(add),
        "remove": checked_tags(remove),
        "status": [] if status is None else [checked_status(status)],
    }
    if not any(change.values()):
        raise UsageError("Give a tag to add or to remove.")
    for tag in change["add"]:
        if tag in change["remove"]:
            raise UsageError(f"`{tag}` cannot be both added and removed. Choose one.")
    if not doc_ids:
        raise UsageError("No document is chosen, so nothing was changed.")
    return Request(action=LABEL, target=doc_ids[0], origin="person", fields={"documents": distinct(doc_ids)} | change)
