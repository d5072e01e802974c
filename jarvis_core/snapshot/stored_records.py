"""Each document's record by its first row, in two memory-mapped files, so that a search need not start DuckDB."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

RECORDS = "records.npy"
"""The bytes of the JSON records, one after another."""
RECORD_PLACES = "record-places.npy"
"""Three rows: the documents' first rows in order, and where each record starts and ends."""


def write_records(folder: Path, records: list[tuple[int, str]]) -> None:
    """`records` are in the order of their first rows."""
    encoded = [record.encode() for _, record in records]
    lengths = np.array([len(record) for record in encoded], np.int64)
    ends = np.cumsum(lengths)
    np.save(folder / RECORDS, np.frombuffer(b"".join(encoded), np.uint8))
    np.save(folder / RECORD_PLACES, np.array([[row for row, _ in records], ends - lengths, ends], np.int64))


class StoredRecords:
    def __init__(self, folder: Path) -> None:
        self._bytes = np.load(folder / RECORDS, mmap_mode="r")
        self._first_rows, self._starts, self._ends = np.load(folder / RECORD_PLACES, mmap_mode="r")

    def at(self, first_rows: Iterable[int]) -> Iterator[tuple[int, bytes]]:
        """Those of the rows at which a document begins, each with its record."""
        for row in first_rows:
            place = int(np.searchsorted(self._first_rows, row))
            if place < len(self._first_rows) and self._first_rows[place] == row:
                yield row, self._bytes[self._starts[place] : self._ends[place]].tobytes()
