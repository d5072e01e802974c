"""The privacy gate: whether something may go to a cloud model, by its files as they are now."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from pathlib import Path

from jarvis_core.documents import NOTE_SUFFIXES, Document, Pair
from jarvis_core.errors import UnreadableError
from jarvis_core.gateway.faults import WithheldError
from jarvis_core.home import Home
from jarvis_core.notes import as_labels, parse_note
from jarvis_core.privacy import declares_private, in_private_folder
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot.manifest import current_folder
from jarvis_core.snapshot.tables import Tables
from jarvis_core.text import squash


class Verdict(IntEnum):
    PUBLIC = 0
    UNREADABLE = 1
    """Withheld, since it may have been moved somewhere private."""
    PRIVATE = 2


@dataclass(frozen=True)
class Source:
    """A document as it was when something was read from it."""

    doc_id: str
    title: str
    source: str
    private: bool
    content_hash: str
    read_from: list[Pair]

    @classmethod
    def of(cls, document: Document) -> "Source":
        private = document.visibility != "public"
        return cls(document.doc_id, document.title, document.source, private, document.content_hash, document.read_from)


class Gate:
    def __init__(self, home: Home, settings: Settings) -> None:
        self._home = home
        self._private_dirs = settings.chat.private_vault_dirs

    def verdict(self, source: Source) -> Verdict:
        """On a document of the current snapshot."""
        if source.private:
            return Verdict.PRIVATE
        return max((self._of_file(file) for file in source.read_from), default=Verdict.PUBLIC)

    def passes(self, document: Document) -> bool:
        return self.verdict(Source.of(document)) == Verdict.PUBLIC

    def still_says(self, document: Document, text: str) -> bool:
        """False for words that were taken out of a note since the last sync, perhaps to a private one."""
        for file in document.read_from:
            if file.value and file.key.lower().endswith(NOTE_SUFFIXES) and (now := _changed_note(file)):
                return squash(text) in now.words or squash(text) == squash(document.title)
        return True

    def worst(self, sources: Sequence[Source]) -> tuple[Verdict, Source | None]:
        """On what was read earlier. Its content is followed to wherever the library has it now."""
        holders = self._holders(sources)
        worst: tuple[Verdict, Source | None] = (Verdict.PUBLIC, None)
        for source in sources:
            same_text = [one for one in holders if source.content_hash and one.content_hash == source.content_hash]
            verdict = self.verdict(source)
            if verdict == Verdict.UNREADABLE and same_text:
                verdict = Verdict.PUBLIC
            verdict = max([verdict, *map(self.verdict, same_text)])
            if any(one.private and one.doc_id == source.doc_id for one in holders):
                verdict = Verdict.PRIVATE
            if verdict > worst[0]:
                worst = (verdict, source)
        return worst

    def require_public(self, sources: Sequence[Source]) -> None:
        verdict, source = self.worst(sources)
        if source:
            why = "is private" if verdict == Verdict.PRIVATE else "has been moved or cannot be read, so may be private"
            raise WithheldError(f"“{source.title}” {why}. Nothing made from it goes to a cloud model.")

    def _holders(self, sources: Sequence[Source]) -> list[Source]:
        if not (sources and current_folder(self._home)):
            return []
        where = "doc_id IN (SELECT unnest(?::VARCHAR[])) OR content_hash IN (SELECT unnest(?::VARCHAR[]))"
        wanted = [[one.doc_id for one in sources], [one.content_hash for one in sources if one.content_hash]]
        return [Source.of(document) for document in Tables.current(self._home).documents(where, wanted)]

    def _of_file(self, file: Pair) -> Verdict:
        if in_private_folder(file.key, self._private_dirs):
            return Verdict.PRIVATE
        if not (os.path.isfile(file.key) and os.access(file.key, os.R_OK)):
            return Verdict.UNREADABLE
        now = _changed_note(file) if file.key.lower().endswith(NOTE_SUFFIXES) else None
        return now.verdict if now else Verdict.PUBLIC


@dataclass(frozen=True)
class _ChangedNote:
    verdict: Verdict
    words: str = ""


def _changed_note(file: Pair) -> _ChangedNote | None:
    """None while the note has the bytes that were indexed. It is read every time: a file's times can be set back."""
    try:
        data = Path(file.key).read_bytes()
        return None if hashlib.sha256(data).hexdigest() == file.value else _reread(data)
    except (OSError, UnreadableError):
        return _ChangedNote(Verdict.UNREADABLE)


@lru_cache(maxsize=16)
def _reread(data: bytes) -> _ChangedNote:
    note = parse_note(data)
    verdict = Verdict.PRIVATE if declares_private(note) else Verdict.PUBLIC
    return _ChangedNote(verdict, squash(as_labels(note.frontmatter.raw) + note.body))
