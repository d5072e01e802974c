"""Writing a snapshot's tantivy index."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tantivy

from jarvis_core.model.documents import Chunk, Role
from jarvis_core.snapshot.keywords import open_index
from jarvis_core.snapshot.manifest import KEYWORDS
from jarvis_core.text.analyser import ANALYSER
from jarvis_pipeline.store.previous import PreviousSnapshot
from jarvis_pipeline.store.records import CatalogEntry


class KeywordWriter:
    def __init__(self, writer: tantivy.IndexWriter) -> None:
        self._writer = writer

    def drop(self, first_rows: list[int]) -> None:
        for first_row in first_rows:
            self._writer.delete_documents_by_term("document", first_row)

    def add(self, entry: CatalogEntry, first_row: int, chunks: list[Chunk]) -> None:
        title = ANALYSER.prepare(entry.title)
        for row, chunk in enumerate(chunks, first_row):
            text = ANALYSER.prepare(chunk.text)
            record = tantivy.Document()
            record.add_integer("row", int(row))
            record.add_integer("document", int(first_row))
            record.add_integer("role", int(chunk.role))
            record.add_text("text", text)
            record.add_bytes("passage", json.dumps([chunk.page, chunk.section, chunk.text, chunk.file]).encode())
            heading = (chunk.section or "").rpartition(" > ")[2]
            context = [title, ANALYSER.prepare(heading)] if chunk.role == Role.BODY else []
            context += [ANALYSER.prepare(tag) for tag in chunk.tags]
            if row == first_row:
                context += _add_document_fields(record, entry)
            # A heading is in its chunk's text already, and would count twice.
            added = [part for part in dict.fromkeys(context) if part not in text[:400]]
            record.add_text("words", " ".join([text, *added]))
            self._writer.add_document(record)


@contextmanager
def writing_keywords(folder: Path, previous: PreviousSnapshot | None) -> Iterator[KeywordWriter]:
    """Open the new index on links to the previous one's files, which tantivy never changes in place."""
    share_keywords(folder, previous)
    writer = open_index(folder / KEYWORDS, create=previous is None).writer(heap_size=256_000_000, num_threads=1)
    try:
        yield KeywordWriter(writer)
        writer.commit()
    finally:
        writer.wait_merging_threads()


def share_keywords(folder: Path, previous: PreviousSnapshot | None) -> None:
    (folder / KEYWORDS).mkdir()
    if not previous:
        return
    for name in previous.manifest.files:
        if name.startswith(f"{KEYWORDS}/"):
            previous.share(name, folder)


def _add_document_fields(record: tantivy.Document, entry: CatalogEntry) -> list[str]:
    """Put a document's names, authors and identifiers on its first chunk. Returns the names and authors."""
    names = [ANALYSER.prepare(name) for name in entry.names]
    authors = [ANALYSER.prepare(author) for author in entry.authors]
    exact_names = [ANALYSER.squash(name) for name in (entry.title, *entry.aliases, entry.citation_key or "")]
    for name in names:
        record.add_text("names", name)
    for author in authors:
        record.add_text("authors", author)
    for identifier in filter(None, entry.identifiers + exact_names):
        record.add_text("identifiers", identifier)
    return names + authors
