"""The output of `documents`: the catalog of documents, and the inventory of files behind it."""

from dataclasses import dataclass, field, replace

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from jarvis_core.home.files import checksum, commit, read_cached, scratch_file, write_json
from jarvis_core.home.paths import Home
from jarvis_pipeline.store.arrow import from_table, schema_of, to_table, upgraded
from jarvis_pipeline.store.batches import reading_batch
from jarvis_pipeline.store.records import CatalogEntry


@dataclass(frozen=True, kw_only=True)
class ScannedFile:
    path: str
    resolved: str
    stamp: str = ""
    """Size, times and inode. While it stays the same, the file is not read again."""
    key: str | None = None
    """The key of the file's content, under which its `Reading` is stored."""
    sound_key: str | None = None
    """The key of the last content at this path that could be indexed."""
    in_vault: bool = False
    error: str | None = None
    """Why it cannot be opened now."""
    offline: bool = False

    @property
    def sha256(self) -> str:
        return (self.key or "").partition(".")[0]

    def traits(self, *text_keys: str | None) -> set[str]:
        """The file's real path, its hash and these text keys. Files that share any are copies, and share privacy."""
        return set(filter(None, (self.resolved, self.sha256, *text_keys)))


@dataclass(frozen=True)
class SkippedPath:
    path: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Inventory:
    files: list[ScannedFile] = field(default_factory=list)
    folders: dict[str, tuple[int, int]] = field(default_factory=dict)
    """Each folder's device and inode, which tell an emptied folder from a bare mount point."""


@dataclass(frozen=True, kw_only=True)
class ScanSummary:
    """What the last scan found, apart from the files."""

    basis: str = ""
    """A signature of what the catalog was made from, apart from the files."""
    catalog: str = ""
    """The catalog's checksum."""
    seen: str = ""
    """The `CatalogInputs.signature` that the scan acted on."""
    files: int = 0
    unread: int = 0
    lookups: int = 0
    sources: list[str] = field(default_factory=list)
    skipped: list[SkippedPath] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


class Catalog:
    def __init__(self, home: Home) -> None:
        self.path = home.derived / "documents.parquet"
        self._inventory = home.derived / "files.json"
        self._summary = home.derived / "scan.json"

    def inventory(self) -> Inventory:
        return read_cached(self._inventory, Inventory, Inventory())

    def summary(self) -> ScanSummary:
        """The last scan's summary, with blank signatures to force a rewrite if the catalog has outdated fields."""
        summary = read_cached(self._summary, ScanSummary, ScanSummary())
        return replace(summary, basis="", seen="") if self._has_other_fields() else summary

    def checksum(self) -> str:
        return checksum(self.path) if self.path.exists() else ""

    def inventory_checksum(self) -> str:
        return checksum(self._inventory) if self._inventory.exists() else ""

    def table(self) -> pa.Table:
        if not self.path.exists():
            return schema_of(CatalogEntry).empty_table()
        with reading_batch(self.path), pq.ParquetFile(self.path) as file:
            return upgraded(CatalogEntry, file.read())

    def entries(self) -> list[CatalogEntry]:
        return from_table(CatalogEntry, self.table())

    def private_entries(self) -> list[CatalogEntry]:
        return from_table(CatalogEntry, self.table().filter(pc.field("visibility") == "private"))

    def entries_among(self, doc_ids: list[str]) -> list[CatalogEntry]:
        return from_table(CatalogEntry, self.table().filter(pc.field("doc_id").isin(doc_ids)))

    def entries_by_id(self, doc_ids: list[str]) -> dict[str, CatalogEntry]:
        """The document that has each id now, or else the one that had it before two documents were merged."""
        found = {entry.doc_id: entry for entry in self.entries_among(doc_ids)}
        if missing := set(doc_ids) - found.keys():
            for entry in self.entries():
                for doc_id in missing.intersection(entry.former_ids):
                    found.setdefault(doc_id, entry)
        return found

    def entry(self, doc_id: str) -> CatalogEntry | None:
        return self.entries_by_id([doc_id]).get(doc_id)

    def errors(self) -> list[tuple[str, str | None]]:
        """The source and error of every document."""
        table = self.table()
        return list(zip(table["source"].to_pylist(), table["error"].to_pylist(), strict=True))

    def write_entries(self, entries: list[CatalogEntry]) -> None:
        self._write(to_table(CatalogEntry, entries))

    def replace_entries(self, sources: set[str], entries: list[CatalogEntry]) -> None:
        old = self.table()
        kept = old.filter(pc.invert(pc.is_in(old["source"], pa.array(sources, pa.string()))))
        self._write(pa.concat_tables([kept, to_table(CatalogEntry, entries).cast(kept.schema)]))

    def write_inventory(self, inventory: Inventory) -> None:
        write_json(self._inventory, inventory)

    def write_summary(self, summary: ScanSummary) -> None:
        write_json(self._summary, summary)

    def _has_other_fields(self) -> bool:
        try:
            return not pq.read_schema(self.path).equals(schema_of(CatalogEntry))
        except (pa.ArrowInvalid, OSError):
            # A missing or damaged catalog is detected by its checksum instead.
            return False

    def _write(self, table: pa.Table) -> None:
        with scratch_file(self.path.parent) as scratch:
            ordered = table.sort_by([("source", "ascending"), ("doc_id", "ascending")])
            # It is always read whole, and written again for every edited note.
            pq.write_table(ordered, scratch, use_dictionary=False, write_statistics=False)
            commit(scratch, self.path)
