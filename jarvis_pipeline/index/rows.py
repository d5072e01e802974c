"""Writing a snapshot's chunks. A document's rows are consecutive; when it changes, they die and new ones follow."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from jarvis_core.model.documents import Chunk
from jarvis_core.snapshot.columns import CHUNK_FIELDS
from jarvis_core.snapshot.manifest import BASE_TABLES, DELTA_TABLES, ROW, ROWS
from jarvis_core.snapshot.tables import connect, literal
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.index.keywords import share_keywords, writing_keywords
from jarvis_pipeline.store.arrow import to_table
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.previous import PreviousSnapshot, RebuildLimits
from jarvis_pipeline.store.records import CatalogEntry
from jarvis_pipeline.store.tables.annotations import ANNOTATIONS
from jarvis_pipeline.store.tables.chunks import CHUNKS, ChunkSet

# A snapshot that is cut short is never published, so DuckDB need not write everything twice.
NO_LOG = "RECOVERY_MODE no_wal_writes"
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Rows:
    array: NDArray[Any]
    base: int
    first_rows: dict[str, int]


def write_rows(
    stage: StageContext, plan: Plan, previous: PreviousSnapshot | None, folder: Path, limits: RebuildLimits
) -> Rows:
    """Write the `chunks` tables and the keyword index for the plan's `chosen` documents."""
    kept = dict(
        plan.rows("SELECT doc_id, first_row FROM chosen JOIN old USING (doc_id, fingerprint) WHERE first_row >= 0")
    )
    dropped = [
        row
        for (row,) in plan.rows(
            "SELECT first_row FROM old ANTI JOIN chosen USING (doc_id, fingerprint) WHERE first_row >= 0"
        )
    ]
    added = plan.rows("SELECT coalesce(sum(row_count), 0) FROM chosen ANTI JOIN old USING (doc_id, fingerprint)")[0][0]
    array = np.load(previous.folder / ROWS) if previous else np.empty(0, ROW)
    array["document"][np.isin(array["document"], dropped)] = -1
    base = previous.manifest.base_rows if previous else 0
    delta, dead = len(array) - base + added, int((array["document"] < 0).sum())
    changed = bool(added or dropped)
    is_spent = changed and (limits.base_is_spent(base, delta, dead) or limits.delta_is_full(base, delta))
    if is_spent or (previous and _has_other_columns(plan.db, previous)):
        previous, kept, dropped, array = None, {}, [], np.empty(0, ROW)
    with _tables(folder, previous, array) as db:
        if previous and not changed:
            share_keywords(folder, previous)
            db.execute("CHECKPOINT delta")
            return Rows(array, base, kept)
        parts, table = [array], "delta.chunks" if previous else "base.chunks"
        with writing_keywords(folder, previous) as keywords:
            keywords.drop(dropped)
            for group in _groups(_contents(stage, plan, set(kept))):
                start = first_row = sum(map(len, parts))
                for entry, content in group:
                    kept[entry.doc_id] = first_row
                    keywords.add(entry, first_row, content.chunks)
                    first_row += len(content.chunks)
                parts.append(_append(db, table, [content for _, content in group], start))
        db.execute("CHECKPOINT delta" if previous else "CHECKPOINT delta; CHECKPOINT base")
    array = np.concatenate(parts)
    return Rows(array, base if previous else len(array), kept)


def _has_other_columns(db: duckdb.DuckDBPyConnection, previous: PreviousSnapshot) -> bool:
    """Whether the previous snapshot's chunks were stored with other fields, so that none of its rows can be kept."""
    wanted = db.from_arrow(_chunk_table([], np.empty(0, ROW), 0))
    db.execute(f"ATTACH {literal(previous.folder / DELTA_TABLES)} AS previous (READ_ONLY)")
    try:
        stored = db.table("previous.chunks")
        return (stored.columns, stored.types) != (wanted.columns, wanted.types)
    finally:
        db.execute("DETACH previous")


def _tables(folder: Path, previous: PreviousSnapshot | None, array: NDArray[Any]) -> duckdb.DuckDBPyConnection:
    db = connect()
    db.register("shape", _chunk_table([], np.empty(0, ROW), 0))
    for name, file in (("delta", DELTA_TABLES), *([] if previous else [("base", BASE_TABLES)])):
        db.execute(f"ATTACH {literal(folder / file)} AS {name} ({NO_LOG}); CREATE TABLE {name}.chunks AS FROM shape")
    if previous:
        previous.share(BASE_TABLES, folder)
        db.register("alive", pa.table({"document": np.unique(array["document"][previous.manifest.base_rows :])}))
        db.execute(f"ATTACH {literal(previous.folder / DELTA_TABLES)} AS old (READ_ONLY)")
        db.execute("INSERT INTO delta.chunks FROM old.chunks SEMI JOIN alive USING (document) ORDER BY row")
    return db


def _contents(stage: StageContext, plan: Plan, kept: set[str]) -> Iterator[tuple[CatalogEntry, ChunkSet]]:
    """Each document that needs rows, with its body's chunks followed by its annotations'."""
    chosen = plan.rows("SELECT doc_id, body_key, annotations_key FROM chosen WHERE row_count > 0 ORDER BY doc_id")
    wanted = [row for row in chosen if row[0] not in kept]
    entries = plan.entries([doc_id for doc_id, _, _ in wanted])
    annotations = stage.batches(ANNOTATIONS).get({key for _, _, key in wanted if key})
    by_body = defaultdict(list)
    for doc_id, body_key, annotations_key in wanted:
        by_body[body_key].append((entries[doc_id], annotations.get(annotations_key, ChunkSet("", [], []))))
    yield from by_body.pop(None, [])
    for body in stage.batches(CHUNKS).stream(by_body):
        for entry, marks in by_body[body.key]:
            yield entry, ChunkSet("", body.vector_keys + marks.vector_keys, body.chunks + marks.chunks)


def _groups(contents: Iterator[tuple[CatalogEntry, ChunkSet]]) -> Iterator[list[tuple[CatalogEntry, ChunkSet]]]:
    group, size = [], 0
    for entry, content in contents:
        group.append((entry, content))
        if (size := size + len(content.chunks)) >= _ROWS_AT_ONCE:
            yield group
            group, size = [], 0
    if group:
        yield group


def _append(db: duckdb.DuckDBPyConnection, table: str, contents: list[ChunkSet], start: int) -> NDArray[Any]:
    chunks = [chunk for content in contents for chunk in content.chunks]
    sizes = np.array([len(content.chunks) for content in contents])
    array = np.empty(len(chunks), ROW)
    array["document"] = np.repeat(start + np.cumsum(sizes) - sizes, sizes)
    array["role"] = [chunk.role for chunk in chunks]
    array["vector_key"] = [key for content in contents for key in content.vector_keys]
    db.register("more", _chunk_table(chunks, array, start))
    db.execute(f"INSERT INTO {table} FROM more")
    return array


def _chunk_table(chunks: list[Chunk], array: NDArray[Any], start: int) -> pa.Table:
    table = to_table(Chunk, chunks).select([column.name for column in CHUNK_FIELDS])
    table = table.append_column("row", pa.array(np.arange(start, start + len(chunks), dtype=np.int32)))
    return table.append_column("document", pa.array(np.ascontiguousarray(array["document"])))
