"""How a table is stored: immutable Parquet files with one row per key."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from jarvis_core.errors import DamagedError
from jarvis_core.home.files import checksum, commit, scratch_file
from jarvis_core.lists import distinct
from jarvis_pipeline.store.arrow import from_table, schema_of, to_table, upgraded
from jarvis_pipeline.store.tables.table import Table

T = TypeVar("T")


class Batches:
    """A folder of files named `time-size-checksum.parquet`. Where two hold the same key, either row will do.

    A file that an earlier release wrote may lack newer fields, and stays as it is until compaction merges it.
    """

    def __init__(self, folder: Path, schema: pa.Schema, rows_per_group: int) -> None:
        self.folder = folder
        self.schema = schema
        self._rows_per_group = rows_per_group

    def files(self) -> list[Path]:
        """List the complete files. One cut short is left out, so its keys count as missing and are computed again."""
        return [path for path in sorted(self.folder.glob("*.parquet")) if self._is_whole(path)]

    def write(self, table: pa.Table) -> None:
        if not table.num_rows:
            return
        with scratch_file(self.folder) as scratch:
            pq.write_table(table, scratch, row_group_size=self._rows_per_group, compression="zstd")
            commit(scratch, self.folder / f"{time.time_ns()}-{scratch.stat().st_size}-{checksum(scratch)}.parquet")

    def relation(self, connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyRelation:
        """Open the files for SQL on the columns that all releases write. Read newer fields by `column` or `stream`."""
        if files := self.files():
            return connection.read_parquet([str(path) for path in files], hive_partitioning=False)
        return connection.from_arrow(self.schema.empty_table())

    def scan(self, keys: Collection[Any] | NDArray[np.int64], columns: list[str] | None = None) -> Iterator[pa.Table]:
        """The rows with these keys, reading only the row groups that hold some. A key may come twice."""
        wanted = pa.array(keys if isinstance(keys, np.ndarray) else list(keys), self.schema.field("key").type)
        if not len(wanted):
            return
        for path in self.files():
            with reading_batch(path), pq.ParquetFile(path) as file:
                found = pc.is_in(file.read(["key"])["key"], wanted).to_numpy()
                start = 0
                for group in range(file.num_row_groups):
                    end = start + file.metadata.row_group(group).num_rows
                    mask = found[start:end]
                    start = end
                    if mask.any():
                        yield file.read_row_group(group, columns).filter(mask)

    def column(self, name: str) -> dict[Any, Any]:
        """One small column of every row, by key."""
        found: dict[Any, Any] = {}
        for path in self.files():
            with reading_batch(path), pq.ParquetFile(path) as file:
                is_stored = name in file.schema_arrow.names
                table = file.read(distinct(["key", name])) if is_stored else self.upgraded(file.read())
            found.update(zip(table["key"].to_pylist(), table[name].to_pylist(), strict=True))
        return found

    def upgraded(self, table: pa.Table) -> pa.Table:
        """One file's rows in the present schema."""
        return table

    def keys(self) -> set[Any]:
        return set(self.column("key"))

    def integer_keys(self) -> NDArray[np.int64]:
        """The same for a large table, with any repeats."""
        parts = [np.empty(0, np.int64)]
        for path in self.files():
            with reading_batch(path), pq.ParquetFile(path) as file:
                parts.append(file.read(["key"])["key"].to_numpy())
        return np.concatenate(parts)

    def forget_failures(self) -> None:
        """Delete the rows that hold an error, so that their keys are computed again."""
        for path in self.files():
            with reading_batch(path), pq.ParquetFile(path) as file:
                errors = file.read(["error"])["error"]
                successes = file.read().filter(errors.is_null()) if errors.null_count < len(errors) else None
            if successes is not None:
                self.write(successes)
                path.unlink()

    @staticmethod
    def _is_whole(path: Path) -> bool:
        return f"-{path.stat().st_size}-" in path.name


class Records(Batches, Generic[T]):
    """Batches whose rows are read and written as instances of one dataclass."""

    def __init__(self, folder: Path, record_type: type[T], rows_per_group: int) -> None:
        super().__init__(folder, schema_of(record_type), rows_per_group)
        self._record_type = record_type

    def upgraded(self, table: pa.Table) -> pa.Table:
        return upgraded(self._record_type, table)

    @contextmanager
    def adding(self) -> Iterator[list[T]]:
        """Records put in this list are stored however the block ends, so Ctrl-C keeps what is done."""
        records: list[T] = []
        try:
            yield records
        finally:
            self.write(to_table(self._record_type, records))

    def stream(self, keys: Collection[Any], without: Sequence[str] = ()) -> Iterator[T]:
        """Yield each key's record once. The fields in `without` are not read, and take their defaults."""
        seen = set()
        for table in self.scan(keys, [name for name in self.schema.names if name not in without]):
            for key, record in zip(table["key"].to_pylist(), from_table(self._record_type, table), strict=True):
                if key not in seen:
                    seen.add(key)
                    yield record

    def get(self, keys: Collection[Any], without: Sequence[str] = ()) -> dict[Any, T]:
        return {record.key: record for record in self.stream(keys, without)}  # type: ignore[attr-defined]


def open_table(folder: Path, table: Table[T]) -> Records[T]:
    """The table's batches, in their own folder within this one."""
    return Records(folder / f"{table.name}-{table.version}", table.record, table.records_per_group)


@contextmanager
def reading_batch(path: Path) -> Iterator[None]:
    """Report a Parquet file that cannot be parsed as damaged. Errors of the operating system pass through."""
    try:
        yield
    except (pa.ArrowInvalid, OSError) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise DamagedError(f"{path} is damaged. Run `jarvis doctor --repair`.") from error
