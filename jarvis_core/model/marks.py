"""The highlights and comments that the person makes in the app. They are kept in `user/marks`, never in the PDF."""

import json
import re
import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import adapter, read_json, stamp_of, stored_files, write_json
from jarvis_core.home.paths import Home
from jarvis_core.model.requests import MARK, Request, Requests
from jarvis_core.text.anchors import Anchor

YELLOW = "#ffd400"
_DOC_ID = re.compile("[0-9a-f]{12}")


def new_mark_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Box:
    """A rectangle, in shares of the page as it is displayed, from its top left corner."""

    page: int
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True, kw_only=True)
class Mark:
    """A mark as it was made. Its place in a later version of the PDF is worked out, and never stored."""

    id: str = field(default_factory=new_mark_id)
    made: float = field(default_factory=time.time)
    text: str = ""
    comment: str = ""
    color: str = YELLOW
    boxes: list[Box]
    order: int = 0
    """Its place in the reading order of its first page."""
    file_hash: str
    """The SHA-256 of the PDF that it was made on."""
    content_hash: str = ""
    """That PDF's `Document.content_hash`, if it was the document's own source."""
    anchors: list[Anchor] = field(default_factory=list)
    """The words under it or, if it `is_beside` them, the nearest ones. A page without text gives none."""
    anchor_boxes: list[Box] = field(default_factory=list)
    """Where the first letter of each anchor was."""
    is_beside: bool = False
    picture: str = ""
    """For a mark without anchors, a checksum of how its pages looked."""

    @property
    def page(self) -> int:
        return self.boxes[0].page


class Marks:
    """A file for each marked document. Only the pipeline writes them, on a request."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._folder = home.user / "marks"

    def doc_ids(self) -> list[str]:
        return [path.stem for path in stored_files(self._folder, "*.json") if _DOC_ID.fullmatch(path.stem)]

    def stamps(self) -> list[str]:
        """Strings that change when any mark does."""
        return [stamp_of(path.stat()) for path in stored_files(self._folder, "*.json")]

    def stored(self, doc_id: str) -> list[Mark]:
        return read_json(self._path(doc_id), list[Mark], [])

    def current(self, doc_id: str) -> list[Mark]:
        """The document's marks as they will be once the waiting requests are applied."""
        # The requests are read first, since one stops waiting only after its change is stored.
        waiting = Requests(self._home).pending()
        marks = self.stored(doc_id)
        for request in waiting:
            if request.action == MARK and request.target == doc_id:
                marks = after_request(marks, request)
        return marks

    def save(self, doc_id: str, marks: list[Mark]) -> None:
        # An emptied file stays, so that `stamps` never meets a name that has just gone.
        write_json(self._path(doc_id), marks)

    def _path(self, doc_id: str) -> Path:
        if not _DOC_ID.fullmatch(doc_id):
            raise JarvisError("That is not the id of a document.")
        return self._folder / f"{doc_id}.json"


def saving_request(doc_id: str, mark: Mark) -> Request:
    """The request that adds the mark, or replaces the one with its id."""
    fields = {"save": [adapter(Mark).dump_json(mark).decode()]}
    return Request(action=MARK, target=doc_id, origin="person", fields=fields)


def deleting_request(doc_id: str, mark: Mark) -> Request:
    return Request(action=MARK, target=doc_id, origin="person", fields={"delete": [mark.id]})


def after_request(marks: list[Mark], request: Request) -> list[Mark]:
    """The marks with the request's change. Applying it a second time changes nothing."""
    saved: list[Mark] = [adapter(Mark).validate_python(json.loads(text)) for text in request.fields.get("save", [])]
    by_id = {mark.id: mark for mark in (*marks, *saved)}
    return [mark for mark in by_id.values() if mark.id not in request.fields.get("delete", [])]
