"""What a document's files say now, where they have changed since the last sync."""

import hashlib
import os
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from jarvis_core.home.files import stamp_of
from jarvis_core.model.documents import BibEntry, Document
from jarvis_core.privacy.marks import NoteMark, note_mark
from jarvis_core.text.bib_entries import entry_checksums
from jarvis_core.text.notes import as_labels, decode, parse_note
from jarvis_core.text.strings import squash, words

_FROM_THE_NOTE = ("frontmatter", "heading")


@dataclass(frozen=True)
class NoteNow:
    """A note as it is on the disk."""

    sha256: str
    mark: NoteMark
    letters: str
    words: str

    def says(self, text: str) -> bool:
        """For a passage, which may be split or spaced otherwise than the note."""
        return squash(text) in self.letters

    def names(self, value: str) -> bool:
        """For a name or a tag, which must be there as whole words."""
        return f" {' '.join(words(value))} " in self.words or not words(value)


def note_now(path: str) -> NoteNow:
    """Raises OSError or UnreadableError."""
    return _parsed(Path(path).read_bytes())


def sha256_now(path: str) -> str:
    return _sha256(path, stamp_of(os.stat(path)))


def entry_is_unchanged(entry: BibEntry) -> bool:
    """Raises OSError or UnreadableError."""
    return _entries(entry.file, stamp_of(os.stat(entry.file))).get(entry.key, "") == entry.checksum


def without_stale_words(document: Document, now: NoteNow) -> Document:
    """The note's record, without what was taken from words that the note no longer has."""
    own = {origin.key for origin in document.origins if origin.value in _FROM_THE_NOTE}

    def kept(name: str, value: str | None) -> str | None:
        return value if value and (name not in own or now.names(value)) else None

    return replace(
        document,
        title=kept("title", document.title) or Path(document.source).stem,
        authors=[name for name in document.authors if kept("authors", name)],
        year=document.year if kept("year", str(document.year)) else None,
        doi=kept("doi", document.doi),
        arxiv_id=kept("arxiv_id", document.arxiv_id),
        date=document.date if document.date and now.says(document.date) else None,
        tags=list(filter(now.names, document.tags)),
        aliases=list(filter(now.names, document.aliases)),
        links=[link for link in document.links if now.names(link.rpartition("/")[2])],
        properties=[pair for pair in document.properties if _still_has(now, pair.key, pair.value)],
        sketch=now.mark.sketch,
    )


def _still_has(now: NoteNow, key: str, value: str) -> bool:
    return all(map(now.names, key.split("."))) and now.names(value)


@lru_cache(maxsize=64)
def _parsed(data: bytes) -> NoteNow:
    note = parse_note(data)
    text = f"{as_labels(note.frontmatter.raw)}\n{note.body}"
    return NoteNow(hashlib.sha256(data).hexdigest(), note_mark(note), squash(text), f" {' '.join(words(text))} ")


@lru_cache(maxsize=50_000)
def _sha256(path: str, stamp: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=16)
def _entries(path: str, stamp: str) -> dict[str, str]:
    return entry_checksums(decode(Path(path).read_bytes())[0])
