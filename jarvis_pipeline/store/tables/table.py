"""The definition of a stored table."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Table(Generic[T]):
    """A folder of Parquet batches in `derived/batches`, with one record per key. The `Plan` has a view of it."""

    name: str
    """The name of that view, and of the folder before its version. It has no hyphen."""
    record: type[T]
    """A dataclass with a field `key`, made from everything that the record depends on."""
    version: int | str
    """Raise it when the code gives other records. The next sync then makes them all again, in a new folder."""
    live_keys: str
    """SQL on the `Plan` for the keys that the library needs now. The data version is a hash of the stored ones."""
    kept_keys: str | None = None
    """SQL for further keys that compaction must keep. It may also read the views `files` and `published`."""
    loaded_columns: str | None = None
    """The columns that the `Plan` holds in memory in place of a view, for a table that many queries read."""
    item: type | None = None
    """For a record that is a list of items, their type. The UI then shows the items' columns."""
    item_count: str = "1"
    """SQL for the number of items in one record."""
    records_per_group: int = 128
    """The size of a Parquet row group, which is the least that can be read."""
