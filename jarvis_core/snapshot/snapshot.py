"""One snapshot, with all its files open, so that it keeps answering after a sync has removed it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import tantivy
from numpy.typing import NDArray

from jarvis_core.home.paths import Home
from jarvis_core.model.documents import Document, Role
from jarvis_core.snapshot import manifest
from jarvis_core.snapshot.keywords import open_searcher, schema
from jarvis_core.snapshot.stored_records import RECORDS, StoredRecords
from jarvis_core.snapshot.tables import Tables, by_title, document_of
from jarvis_core.text.analyser import Analyser

_PASSAGES_KEPT = 1000


@dataclass(frozen=True)
class Passage:
    page: int | None
    section: str | None
    text: str
    file: str | None
    """For a highlight, the copy that it is in."""


class Snapshot:
    def __init__(self, folder: Path, *, is_brief: bool = False) -> None:
        """A snapshot that `is_brief` serves one search, and opens its tables only if that needs them."""
        self.folder = folder
        self.manifest = manifest.read_manifest(folder)
        self.analyser = Analyser(self.manifest.analyser)
        self._tables = None if is_brief else Tables(folder)
        self._decoded: dict[str, Document] = {}
        self._by_first_row: dict[int, Document] = {}
        self._passages: dict[int, Passage] = {}
        try:
            self.rows: NDArray[Any] = np.asarray(np.load(folder / manifest.ROWS, mmap_mode="r"))
            self.base = np.load(folder / manifest.BASE_VECTORS, mmap_mode="r")
            self.delta = np.load(folder / manifest.DELTA_VECTORS, mmap_mode="r")
            self._records = StoredRecords(folder) if RECORDS in self.manifest.files else None
            self.searcher = open_searcher(folder / manifest.KEYWORDS)
        except (ValueError, FileNotFoundError, EOFError) as error:
            raise manifest.damaged(f"{folder} does not open ({error})") from error

    @classmethod
    def current(cls, home: Home, *, is_brief: bool = False) -> "Snapshot":
        return manifest.on_current_snapshot(home, lambda folder: cls(folder, is_brief=is_brief))

    @property
    def tables(self) -> Tables:
        if self._tables is None:
            self._tables = Tables(self.folder)
        return self._tables

    @cached_property
    def live(self) -> NDArray[np.bool_]:
        return np.asarray(self.rows["document"] >= 0)

    @cached_property
    def slots(self) -> NDArray[np.int32]:
        return np.ascontiguousarray(self.rows["slot"])

    @cached_property
    def is_reference(self) -> NDArray[np.bool_]:
        """Whether each row is part of a reference list."""
        return np.asarray(self.rows["role"] == int(Role.REFERENCES))

    def documents_with_ids(self, doc_ids: list[str]) -> list[Document]:
        """Those of the documents that exist, by title. Each is decoded once, since that is most of a listing's cost."""
        missing = [doc_id for doc_id in doc_ids if doc_id not in self._decoded]
        if missing:
            for document in self.tables.documents("doc_id IN (SELECT unnest(?::VARCHAR[]))", [missing]):
                self._decoded[document.doc_id] = document
        return by_title(self._decoded[doc_id] for doc_id in dict.fromkeys(doc_ids) if doc_id in self._decoded)

    def passage(self, row: int) -> Passage:
        """A chunk's text and place. One search asks for the same ones several times, so the latest are kept."""
        passage = self._passages.get(row)
        if passage is None:
            query = tantivy.Query.term_query(schema(), "row", row, "basic")
            [(_, address)] = self.searcher.search(query, 1, count=False).hits
            passage = Passage(*json.loads(self.searcher.doc(address)["passage"][0]))
            if len(self._passages) >= _PASSAGES_KEPT:
                self._passages.clear()
            self._passages[row] = passage
        return passage

    def first_row(self, row: int) -> int:
        """The first row of this row's document, which identifies the document within this snapshot."""
        return int(self.rows["document"][row])

    def documents_at(self, first_rows: list[int]) -> dict[int, Document]:
        """The documents that begin at these rows, by first row."""
        missing = set(first_rows) - self._by_first_row.keys()
        if self._records:
            self._by_first_row.update({row: document_of(record) for row, record in self._records.at(missing)})
        elif missing:
            # An older snapshot has its records only in the tables.
            listed = ", ".join(map(str, missing))
            self._by_first_row.update(self.tables.documents_with_first_rows(f"first_row IN ({listed})"))
        return {row: self._by_first_row[row] for row in first_rows if row in self._by_first_row}

    def documents_by_row(self, rows: list[int]) -> dict[int, Document]:
        """The document that each row belongs to, in the order of the rows."""
        documents = self.documents_at([self.first_row(row) for row in rows])
        return {row: documents[self.first_row(row)] for row in rows}

    def rows_of(self, document: Document) -> range:
        [(first, count)] = self.tables.rows(
            "SELECT first_row, row_count FROM delta.documents WHERE doc_id = ?", [document.doc_id]
        )
        return range(0) if first is None else range(first, first + count)

    def vector_at(self, row: int) -> NDArray[np.float32] | None:
        slot = int(self.slots[row])
        if slot < 0:
            return None
        return np.asarray(self.base[slot] if slot < len(self.base) else self.delta[slot - len(self.base)])

    def vectors_of(self, rows: Sequence[int]) -> NDArray[np.float32]:
        """The vectors of those rows that have one, in no set order."""
        slots = self.slots[np.asarray(rows, int)]
        base_size = len(self.base)
        in_base = slots[(slots >= 0) & (slots < base_size)]
        in_delta = slots[slots >= base_size] - base_size
        return np.concatenate([self.base[in_base], self.delta[in_delta]])
