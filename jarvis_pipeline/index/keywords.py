"""Writing a snapshot's tantivy index."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tantivy

from jarvis_core.model.documents import Chunk, Role
from jarvis_core.snapshot.keywords import open_index
from jarvis_core.snapshot.manifest import KEYWORDS
from jarvis_core.text.analyser import prepare
from jarvis_core.text.strings import squash
from jarvis_pipeline.store.previous import PreviousSnapshot
from jarvis_pipeline.store.records import CatalogEntry


class KeywordWriter:
    def __init__(self, writer: tantivy.IndexWriter) -> None:
        self._writer = writer

    def drop(self, first_rows: list[int]) -> None:
        for first_row in first_rows:
            self._writer.delete_documents_by_term("document", first_row)

    def add(self, entry: CatalogEntry, first_row: int, chunks: list[Chunk]) -> None:
        title = prepare(entry.title)
        for row, chunk in enumerate(chunks, first_row):
            record, text = tantivy.Document(), prepare(chunk.text)
            for name, number in (("row", row), ("document", first_row), ("role", chunk.role)):
                record.add_integer(name, int(number))
            record.add_text("text", text)
            record.add_bytes("passage", json.dumps([chunk.page, chunk.section, chunk.text, chunk.file]).encode())
            around = [title, prepare((chunk.section or "").rpartition(" > ")[2])] if chunk.role == Role.BODY else []
            around += [prepare(tag) for tag in chunk.tags]
            if row == first_row:
                around += _describe(record, entry)
            # A heading is in its chunk's text already, and would count twice.
            record.add_text(
                "words", " ".join([text, *(part for part in dict.fromkeys(around) if part not in text[:400])])
            )
            self._writer.add_document(record)


@contextmanager
def writing_keywords(folder: Path, previous: PreviousSnapshot | None) -> Iterator[KeywordWriter]:
    """tantivy never changes a file in place, so the previous index's files can be shared."""
    share_keywords(folder, previous)
    writer = open_index(folder / KEYWORDS, create=previous is None).writer(heap_size=256_000_000, num_threads=1)
    try:
        yield KeywordWriter(writer)
        writer.commit()
    finally:
        writer.wait_merging_threads()


def share_keywords(folder: Path, previous: PreviousSnapshot | None) -> None:
    (folder / KEYWORDS).mkdir()
    for name in previous.manifest.files if previous else ():
        if previous and name.startswith(f"{KEYWORDS}/"):
            previous.share(name, folder)


def _describe(record: tantivy.Document, entry: CatalogEntry) -> list[str]:
    """Put what is known about the document on its first chunk."""
    names, authors = [prepare(name) for name in entry.names], [prepare(author) for author in entry.authors]
    exact = [*entry.identifiers, *(squash(name) for name in (entry.title, *entry.aliases, entry.citation_key or ""))]
    for field, values in (("names", names), ("authors", authors), ("identifiers", filter(None, exact))):
        for value in values:
            record.add_text(field, value)
    return names + authors
