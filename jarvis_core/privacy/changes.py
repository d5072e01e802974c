"""What a document's files say now, where they have changed since the last sync."""

import hashlib
import os
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from jarvis_core.home.files import stamp_of
from jarvis_core.model.bibliography_formats import CSL_JSON, RIS, format_of_bibliography
from jarvis_core.model.documents import BibEntry, Document
from jarvis_core.privacy.marks import NoteMark, note_mark
from jarvis_core.text.bib_entries import csl_items, entry_checksums, record_checksum, ris_records
from jarvis_core.text.notes import as_labels, decode, parse_note
from jarvis_core.text.strings import squash, words

_ORIGINS_IN_THE_NOTE = ("frontmatter", "heading")


@dataclass(frozen=True)
class CurrentNote:
    """A note as it is on the disk, which may differ from what was indexed."""

    sha256: str
    mark: NoteMark
    letters: str
    """Its text as letters and digits only."""
    words: str
    """Its words, with one space before and after each."""

    def says(self, text: str) -> bool:
        """Whether the note still has this passage, however it is split or spaced."""
        return squash(text) in self.letters

    def names(self, value: str) -> bool:
        """Whether the note still has this name or tag, as whole words."""
        return _spaced_words(value) in self.words or not words(value)


def read_current_note(path: str) -> CurrentNote:
    """Read the note at `path` as it is now. Raises OSError or UnreadableError."""
    return _parse_note_now(Path(path).read_bytes())


def current_sha256(path: str) -> str:
    return _sha256(path, stamp_of(os.stat(path)))


def entry_is_unchanged(entry: BibEntry) -> bool:
    """Whether a bibliography's entry is still as it was imported. Raises OSError or UnreadableError."""
    stamp = stamp_of(os.stat(entry.file))
    if format_of_bibliography(entry.file) in (CSL_JSON, RIS):
        return entry.checksum in _record_checksums_of(entry.file, stamp)
    return _entry_checksums_of(entry.file, stamp).get(entry.key, "") == entry.checksum


def without_stale_words(document: Document, now: CurrentNote) -> Document:
    """A note's document without the title, names, tags and fields whose words the note no longer has."""
    from_the_note = {origin.key for origin in document.origins if origin.value in _ORIGINS_IN_THE_NOTE}

    def kept(name: str, value: str | None) -> str | None:
        if not value:
            return None
        is_stale = name in from_the_note and not now.names(value)
        return None if is_stale else value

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
        properties=[pair for pair in document.properties if _has_property(now, pair.key, pair.value)],
        sketch=now.mark.sketch,
    )


def _has_property(now: CurrentNote, key: str, value: str) -> bool:
    return all(map(now.names, key.split("."))) and now.names(value)


@lru_cache(maxsize=64)
def _parse_note_now(data: bytes) -> CurrentNote:
    note = parse_note(data)
    text = f"{as_labels(note.frontmatter.raw)}\n{note.body}"
    return CurrentNote(
        sha256=hashlib.sha256(data).hexdigest(), mark=note_mark(note), letters=squash(text), words=_spaced_words(text)
    )


def _spaced_words(text: str) -> str:
    return f" {' '.join(words(text))} "


@lru_cache(maxsize=50_000)
def _sha256(path: str, stamp: str) -> str:
    """The file's SHA-256. Its `stamp` serves only as the cache's key."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=16)
def _entry_checksums_of(path: str, stamp: str) -> dict[str, str]:
    """The checksums of a bibliography's entries. Its `stamp` serves only as the cache's key."""
    text, _ = decode(Path(path).read_bytes())
    return entry_checksums(text)


@lru_cache(maxsize=16)
def _record_checksums_of(path: str, stamp: str) -> set[str]:
    """The checksums of a RIS or CSL-JSON file's records, which need have no keys."""
    text, _ = decode(Path(path).read_bytes())
    records = ris_records(text) if format_of_bibliography(path) == RIS else csl_items(text)
    return set(map(record_checksum, records))
