"""Merging small batches and dropping rows that nothing needs, so that disk use follows the library and not time."""

import re
import shutil
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from jarvis_core.encoders.cache import Encoder
from jarvis_core.home.files import UNFINISHED
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.batches import EMBEDDINGS_PREFIX, Batches, Store, reading_batch
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.plan import Plan

MAX_FILES = 200
# Unused rows stay this long, so a file that is moved out and back, or a setting that is changed back, costs nothing.
GRACE_SECONDS = 3600
SHARD_SECONDS = 600
_SMALL_BYTES = 16 * 2**20
_MERGED_BYTES = 64 * 2**20
_WASTE = 0.1

_BODIES = "SELECT body_key FROM plan UNION SELECT body_key FROM chosen"
_MARKS = "SELECT annotations_key FROM plan UNION SELECT annotations_key FROM chosen"
_VECTORS = f"""
    SELECT unnest(vector_keys) FROM chunks WHERE key IN ({_BODIES})
    UNION SELECT unnest(vector_keys) FROM annotations WHERE key IN ({_MARKS})
"""


def shard_marker(stage: StageContext) -> Path:
    """Touched by shard workers, which read batches without the writer's lock."""
    return stage.home.locks / "shards.last"


def tidy_batches(stage: StageContext, plan: Plan, serving: Encoder | None) -> None:
    """Runs once an hour, or sooner if a stage has many files. `plan` must have its `chosen` table."""
    store, marker = stage.store, stage.home.derived / "tidied"
    if not marker.exists():
        marker.touch()
    embeddings = list(
        {encoder.id: store.embeddings(encoder) for encoder in (plan.encoder, serving) if encoder}.values()
    )
    tables = [*store.stages(), *embeddings]
    due = _age(marker) > GRACE_SECONDS or any(len(table.files()) > MAX_FILES for table in tables)
    if not due or _age(shard_marker(stage)) < SHARD_SECONDS:
        return
    # Everything is looked up before any file goes, because the plan's views name the files.
    needed = _needed_keys(stage, plan, embeddings)
    for table in tables:
        _rewrite(table, needed.get(table.folder))
    in_use = {table.folder for table in tables}
    for folder in set(store.folder.glob("*")) - in_use:
        if _is_superseded(folder, store, plan.encoder) and _age(folder) > GRACE_SECONDS:
            shutil.rmtree(folder)
    for leftover in stage.home.derived.rglob(f"{UNFINISHED}*"):
        if leftover.is_file() and _age(leftover) > GRACE_SECONDS:
            leftover.unlink()
    marker.touch()


def _needed_keys(stage: StageContext, plan: Plan, embeddings: list[Batches]) -> dict[Path, pa.Array]:
    """The keys that are still in use, by folder. A stage that is not named here keeps all its rows."""

    def keys(query: str) -> Any:
        return plan.db.sql(query).to_arrow_table().column(0).combine_chunks()

    store, files = stage.store, Catalog(stage.home).inventory().files
    readings = keys("SELECT reading_key FROM documents").to_pylist()
    readings += [key for file in files for key in (file.key, file.sound_key)]
    return {
        store.readings.folder: pa.array(readings, pa.string()),
        store.conversions.folder: keys("SELECT key FROM pages"),
        store.annotations.folder: keys(_MARKS),
        store.chunks.folder: keys(_BODIES),
        **dict.fromkeys((batches.folder for batches in embeddings), keys(_VECTORS)),
    }


def _is_superseded(folder: Path, store: Store, encoder: Encoder | None) -> bool:
    """Whether a folder that is not in use is a known stage's, from another version or model. No other is deleted."""
    if folder.name.startswith(EMBEDDINGS_PREFIX):
        return encoder is not None
    return _stage_name(folder) in {_stage_name(stage.folder) for stage in store.stages()}


def _stage_name(folder: Path) -> str:
    return re.sub(r"-\d+$", "", folder.name)


def _rewrite(batches: Batches, wanted: pa.Array | None) -> None:
    """The merged file is written before its parts go, so a crash leaves repeated rows and never missing ones."""
    whole = batches.files()
    for torn in set(batches.folder.glob("*.parquet")) - set(whole):
        torn.unlink()
    small = [path for path in whole if path.stat().st_size < _SMALL_BYTES]
    for is_old in (True, False):
        parts: dict[Path, pa.Table] = {}
        for path in (path for path in whole if path.exists() and (_age(path) > GRACE_SECONDS) == is_old):
            with reading_batch(path), pq.ParquetFile(path) as file:
                keys = file.read(["key"])["key"]
                used = pc.is_in(keys, wanted).to_numpy() if is_old and wanted is not None else np.ones(len(keys), bool)
                if used.mean() < 1 - _WASTE or (path in small and len(small) > MAX_FILES / 10):
                    parts[path] = batches.upgraded(file.read().filter(used))
            if sum(part.nbytes for part in parts.values()) > _MERGED_BYTES:
                _merge(batches, parts)
        _merge(batches, parts)


def _merge(batches: Batches, parts: dict[Path, pa.Table]) -> None:
    if parts:
        merged = pa.concat_tables(parts.values())
        batches.write(merged.take(np.sort(np.unique(merged["key"].to_numpy(), return_index=True)[1])))
    for path in parts:
        path.unlink()
    parts.clear()


def _age(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return float("inf")
