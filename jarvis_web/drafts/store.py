"""Listing, creating, deleting and pruning a library's drafts."""

import shutil
import time
from contextlib import suppress
from dataclasses import dataclass

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import dated_name
from jarvis_core.home.paths import Home
from jarvis_core.text.strings import one_line
from jarvis_query.chat.conversation import Conversation
from jarvis_web.drafts.draft import Draft
from jarvis_web.drafts.privacy import inherit_privacy
from jarvis_web.drafts.unsaved import UnsavedCopies

_TITLE_LENGTH = 120


@dataclass(frozen=True)
class PrunedDraft:
    id: str
    title: str


class Drafts:
    def __init__(self, home: Home) -> None:
        self._home = home

    def get(self, draft_id: str) -> Draft:
        return Draft(self._home, draft_id).existing()

    def all(self) -> list[Draft]:
        """Every draft, the last changed first. A link, or a folder that Jarvis did not make, is passed over."""
        found = []
        for path in (self._home.user / "drafts").glob("*"):
            with suppress(JarvisError):
                found.append(self.get(path.name))
        return sorted(found, key=Draft.last_modified, reverse=True)

    def create(self, title: str, name: str, text: str, conversation: Conversation | None = None) -> Draft:
        draft = Draft(self._home, dated_name())
        draft.safe_path().mkdir(parents=True)
        try:
            # The privacy comes first, so that no other conversation can read the draft in between.
            inherit_privacy(draft, conversation or Conversation())
            draft.create(name, text)
            self.rename(draft, title or name)
        except BaseException:
            self.delete(draft)
            raise
        return draft

    def rename(self, draft: Draft, title: str) -> None:
        with draft.editing_metadata() as metadata:
            metadata.title = one_line(title)[:_TITLE_LENGTH] or metadata.title

    def delete(self, draft: Draft) -> None:
        shutil.rmtree(draft.safe_path())

    def prune(self, days: int, *, dry_run: bool = False) -> list[PrunedDraft]:
        """Delete the drafts that are not marked to keep, and in which no file has changed for `days`. 0 is never."""
        if not days:
            return []
        cutoff = time.time() - days * 86400
        old = [draft for draft in self.all() if draft.last_modified() < cutoff and not _is_kept(draft)]
        pruned = [PrunedDraft(draft.id, draft.title) for draft in old]
        if not dry_run:
            for draft in old:
                self.delete(draft)
        return pruned


def _is_kept(draft: Draft) -> bool:
    """Whether a draft is marked to keep, or has unsaved text. A damaged record may have had the mark."""
    try:
        return draft.metadata.keep or bool(UnsavedCopies(draft).names())
    except JarvisError:
        return True
