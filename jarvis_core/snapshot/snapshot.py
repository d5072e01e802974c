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
from jarvis_core.model.documents import Document
from jarvis_core.snapshot import manifest
from jarvis_core.snapshot.keywords import open_searcher, schema
from jarvis_core.snapshot.tables import Tables


@dataclass(frozen=True)
class Passage:
    page: int | None
    section: str | None
    text: str
    file: str | None
    """For a highlight, the copy that it is in."""


class Snapshot:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = manifest.read_manifest(folder)
        self.tables = Tables(folder)
        try:
            self.rows: NDArray[Any] = np.asarray(np.load(folder / manifest.ROWS, mmap_mode="r"))
            self.base = np.load(folder / manifest.BASE_VECTORS, mmap_mode="r")
            self.delta = np.load(folder / manifest.DELTA_VECTORS, mmap_mode="r")
            self.searcher = open_searcher(folder / manifest.KEYWORDS)
        except (ValueError, FileNotFoundError, EOFError) as error:
            raise manifest.damaged(f"{folder} does not open ({error})") from error

    @classmethod
    def current(cls, home: Home) -> "Snapshot":
        return manifest.on_current_snapshot(home, cls)

    @cached_property
    def live(self) -> NDArray[np.bool_]:
        return np.asarray(self.rows["document"] >= 0)

    @cached_property
    def slots(self) -> NDArray[np.int32]:
        return np.ascontiguousarray(self.rows["slot"])

    @cached_property
    def documents(self) -> list[Document]:
        """All of them, by title."""
        return self.tables.documents()

    def passage(self, row: int) -> Passage:
        query = tantivy.Query.term_query(schema(), "row", row, "basic")
        ((_, address),) = self.searcher.search(query, 1, count=False).hits
        return Passage(*json.loads(self.searcher.doc(address)["passage"][0]))

    def first_row(self, row: int) -> int:
        """Identifies the row's document within this snapshot."""
        return int(self.rows["document"][row])

    def documents_at(self, first_rows: list[int]) -> dict[int, Document]:
        if not first_rows:
            return {}
        return dict(self.tables.placed_documents(f"first_row IN ({', '.join(map(str, set(first_rows)))})"))

    def rows_of(self, document: Document) -> range:
        ((first, count),) = self.tables.rows(
            "SELECT first_row, row_count FROM delta.documents WHERE doc_id = ?", [document.doc_id]
        )
        return range(0) if first is None else range(first, first + count)

    def vectors_of(self, rows: Sequence[int]) -> NDArray[np.float32]:
        """Of those rows that have one, in no set order."""
        slots, base = self.slots[np.asarray(rows, int)], len(self.base)
        return np.concatenate(
            [self.base[slots[(slots >= 0) & (slots < base)]], self.delta[slots[slots >= base] - base]]
        )
