"""Merging small batches and dropping rows that nothing needs, so that disk use follows the library and not time."""

import shutil
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from jarvis_core.home.files import UNFINISHED
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.snapshot.manifest import POINTER
from jarvis_core.snapshot.tables import literal
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.arrow import to_table
from jarvis_pipeline.store.batches import Batches, reading_batch
from jarvis_pipeline.store.catalog import Catalog, ScannedFile
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.previous import PLACES, PreviousSnapshot
from jarvis_pipeline.store.tables.embeddings import EMBEDDINGS
from jarvis_pipeline.store.tables.registry import stored_tables
from jarvis_pipeline.store.tables.table import Table

MAX_FILES = 200
# Unused rows stay this long, so a file that is moved out and back, or a setting that is changed back, costs nothing.
GRACE_SECONDS = 3600
SHARD_SECONDS = 600
_SMALL_BYTES = 16 * 2**20
_MERGED_BYTES = 64 * 2**20
_MAX_UNUSED_SHARE = 0.1


def shard_marker(home: Home) -> Path:
    """A file that shard workers touch, since they read batches without the writer's lock."""
    return home.locks / "shards.last"


def is_due(home: Home) -> bool:
    """Compaction is due once an hour, or sooner if a table has many files, unless shards are at work."""
    marker = _last_compaction_marker(home)
    if not marker.exists():
        marker.touch()
    file_counts = (len(list(folder.glob("*.parquet"))) for folder in (home.derived / "batches").glob("*"))
    is_wanted = _age(marker) > GRACE_SECONDS or any(count > MAX_FILES for count in file_counts)
    return is_wanted and _age(shard_marker(home)) >= SHARD_SECONDS


def has_published_since_last(home: Home) -> bool:
    """Whether a snapshot has been published since the last compaction."""
    return _age(home.snapshots / POINTER) < _age(_last_compaction_marker(home))


def compact(stage: StageContext) -> None:
    """Compact every table. The caller holds the writer's lock. No live row changes, and so no data version."""
    home = stage.home
    published = PreviousSnapshot.of(home)
    # Without a sound snapshot, there is no telling which rows a repair will need.
    if published and _age(shard_marker(home)) >= SHARD_SECONDS:
        plan = Plan.current(stage)
        tables = distinct([*stored_tables(plan.encoder), *stored_tables(published.manifest.encoder)])
        for table, keys in _needed_keys(home, plan, published, tables).items():
            _rewrite(stage.batches(table), keys)
        _remove_other_versions(stage, tables, has_embedder=plan.encoder is not None)
        for leftover in home.derived.rglob(f"{UNFINISHED}*"):
            if leftover.is_file() and _age(leftover) > GRACE_SECONDS:
                leftover.unlink()
    _last_compaction_marker(home).touch()


def _last_compaction_marker(home: Home) -> Path:
    return home.derived / "tidied"


def _needed_keys(
    home: Home, plan: Plan, published: PreviousSnapshot, tables: list[Table[Any]]
) -> dict[Table[Any], pa.Array]:
    """The keys that each table must keep. All are found before any file goes, since the plan's views name the files."""
    plan.db.register("files", to_table(ScannedFile, Catalog(home).inventory().files))
    places = f"read_parquet({literal(published.folder / PLACES)}, hive_partitioning = false)"
    plan.db.execute(f"CREATE OR REPLACE TABLE published AS FROM {places}")
    needed = {}
    for table in tables:
        query = f"({table.live_keys}) UNION ({table.kept_keys})" if table.kept_keys else table.live_keys
        needed[table] = plan.db.sql(query).to_arrow_table().column(0).combine_chunks()
    return needed


def _remove_other_versions(stage: StageContext, tables: list[Table[Any]], *, has_embedder: bool) -> None:
    """Delete the folders of unused table versions. Unknown tables stay, and all vectors if the model is missing."""
    in_use = {stage.batches(table).folder for table in tables}
    for table in tables:
        if table.name == EMBEDDINGS.name and not has_embedder:
            continue
        versions = "*" if table.name == EMBEDDINGS.name else "[0-9]*"
        for folder in stage.batches(table).folder.parent.glob(f"{table.name}-{versions}"):
            if folder not in in_use and _age(folder) > GRACE_SECONDS:
                shutil.rmtree(folder)


def _rewrite(batches: Batches, needed_keys: pa.Array) -> None:
    """Delete incomplete files, and merge those that are small or hold many unused rows."""
    complete = batches.files()
    for incomplete in set(batches.folder.glob("*.parquet")) - set(complete):
        incomplete.unlink()
    small = [path for path in complete if path.stat().st_size < _SMALL_BYTES]
    has_many_small = len(small) > MAX_FILES / 10
    # Old and recent files are merged apart, because only old ones may lose their unused rows.
    for is_old in (True, False):
        parts: dict[Path, pa.Table] = {}
        for path in complete:
            if not path.exists() or (_age(path) > GRACE_SECONDS) != is_old:
                continue
            with reading_batch(path), pq.ParquetFile(path) as file:
                keys = file.read(["key"])["key"]
                used = pc.is_in(keys, needed_keys).to_numpy() if is_old else np.ones(len(keys), bool)
                if used.mean() < 1 - _MAX_UNUSED_SHARE or (has_many_small and path in small):
                    parts[path] = batches.upgraded(file.read().filter(used))
            if sum(part.nbytes for part in parts.values()) > _MERGED_BYTES:
                _merge(batches, parts)
                parts = {}
        _merge(batches, parts)


def _merge(batches: Batches, parts: dict[Path, pa.Table]) -> None:
    """Replace these files by one. It is written first, so a crash leaves repeated rows and never missing ones."""
    if not parts:
        return
    merged = pa.concat_tables(parts.values())
    _, first_row_of_each_key = np.unique(merged["key"].to_numpy(), return_index=True)
    batches.write(merged.take(np.sort(first_row_of_each_key)))
    for path in parts:
        path.unlink()


def _age(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return float("inf")
