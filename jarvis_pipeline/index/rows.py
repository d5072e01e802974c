"""Writing a snapshot's chunks. A document's rows are consecutive; when it changes, they die and new ones follow."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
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
from jarvis_core.text.analyser import ANALYSER
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.index.keywords import KeywordWriter, share_keywords, writing_keywords
from jarvis_pipeline.store.arrow import to_table
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.previous import PreviousSnapshot, RebuildLimits
from jarvis_pipeline.store.records import CatalogEntry
from jarvis_pipeline.store.tables.annotations import ANNOTATIONS
from jarvis_pipeline.store.tables.chunks import CHUNKS, ChunkSet

# A snapshot that is cut short is never published, so DuckDB need not write everything twice.
NO_LOG = "RECOVERY_MODE no_wal_writes"
_ROWS_AT_ONCE = 20_000
_KEPT = "SELECT doc_id, first_row FROM chosen JOIN old USING (doc_id, fingerprint) WHERE first_row >= 0"
_DROPPED = "SELECT first_row FROM old ANTI JOIN chosen USING (doc_id, fingerprint) WHERE first_row >= 0"
_ADDED_ROW_COUNT = "SELECT coalesce(sum(row_count), 0) FROM chosen ANTI JOIN old USING (doc_id, fingerprint)"


@dataclass(frozen=True)
class Rows:
    array: NDArray[Any]
    """One `ROW` for each chunk. Its `document` is that document's first row, or -1 if the row is dead."""
    base: int
    """How many of the rows are in the base tables. The rest are in the delta."""
    first_rows: dict[str, int]
    """Each document's first row, by `doc_id`."""


@dataclass(frozen=True)
class _DocumentChunks:
    entry: CatalogEntry
    chunks: list[Chunk]
    vector_keys: list[int]


def write_rows(
    stage: StageContext, plan: Plan, previous: PreviousSnapshot | None, folder: Path, limits: RebuildLimits
) -> Rows:
    """Write the `chunks` tables and the keyword index for the plan's `chosen` documents."""
    kept = dict(plan.rows(_KEPT))
    dropped = [first_row for (first_row,) in plan.rows(_DROPPED)]
    added = plan.rows(_ADDED_ROW_COUNT)[0][0]
    array = np.load(previous.folder / ROWS) if previous else np.empty(0, ROW)
    array["document"][np.isin(array["document"], dropped)] = -1
    base = previous.manifest.base_rows if previous else 0
    delta = len(array) - base + added
    dead = int((array["document"] < 0).sum())
    changed = bool(added or dropped)
    is_over_limit = changed and (limits.base_needs_rebuild(base, delta, dead) or limits.delta_is_full(base, delta))
    if not previous or is_over_limit or _is_outdated(plan.db, previous):
        return _write_base(stage, plan, folder)
    with _create_tables(folder, previous, array) as db:
        rows = Rows(array, base, kept)
        if changed:
            with writing_keywords(folder, previous) as keywords:
                keywords.drop(dropped)
                rows = _add_documents(stage, plan, db, "delta.chunks", keywords, rows)
        else:
            share_keywords(folder, previous)
        db.execute("CHECKPOINT delta")
    return rows


def _write_base(stage: StageContext, plan: Plan, folder: Path) -> Rows:
    """Write every document into a new base, and leave the delta empty."""
    no_rows = Rows(np.empty(0, ROW), base=0, first_rows={})
    with _create_tables(folder, None, no_rows.array) as db:
        with writing_keywords(folder, None) as keywords:
            rows = _add_documents(stage, plan, db, "base.chunks", keywords, no_rows)
        db.execute("CHECKPOINT delta; CHECKPOINT base")
    return replace(rows, base=len(rows.array))


def _add_documents(
    stage: StageContext, plan: Plan, db: duckdb.DuckDBPyConnection, table: str, keywords: KeywordWriter, kept: Rows
) -> Rows:
    """Append the chosen documents that are not in `kept` to the table and the keyword index. Returns all rows."""
    parts = [kept.array]
    first_rows = dict(kept.first_rows)
    next_row = len(kept.array)
    for group in _groups(_documents_to_add(stage, plan, set(first_rows))):
        start = next_row
        for document in group:
            first_rows[document.entry.doc_id] = next_row
            keywords.add(document.entry, next_row, document.chunks)
            next_row += len(document.chunks)
        parts.append(_append(db, table, group, start))
    return Rows(np.concatenate(parts), kept.base, first_rows)


def _is_outdated(db: duckdb.DuckDBPyConnection, previous: PreviousSnapshot) -> bool:
    """Whether the previous snapshot has another analyser or other chunk fields, so that no row of it can be kept."""
    if previous.manifest.analyser != ANALYSER.version:
        return True
    wanted = db.from_arrow(_chunk_table([], np.empty(0, ROW), 0))
    db.execute(f"ATTACH {literal(previous.folder / DELTA_TABLES)} AS previous (READ_ONLY)")
    try:
        stored = db.table("previous.chunks")
        return (stored.columns, stored.types) != (wanted.columns, wanted.types)
    finally:
        db.execute("DETACH previous")


def _create_tables(folder: Path, previous: PreviousSnapshot | None, array: NDArray[Any]) -> duckdb.DuckDBPyConnection:
    """Start the snapshot's `chunks` tables: empty, or with the previous base and the live rows of its delta."""
    db = connect()
    db.register("shape", _chunk_table([], np.empty(0, ROW), 0))

    def create(name: str, file: str) -> None:
        db.execute(f"ATTACH {literal(folder / file)} AS {name} ({NO_LOG}); CREATE TABLE {name}.chunks AS FROM shape")

    create("delta", DELTA_TABLES)
    if previous:
        previous.share(BASE_TABLES, folder)
        db.register("alive", pa.table({"document": np.unique(array["document"][previous.manifest.base_rows :])}))
        db.execute(f"ATTACH {literal(previous.folder / DELTA_TABLES)} AS old (READ_ONLY)")
        db.execute("INSERT INTO delta.chunks FROM old.chunks SEMI JOIN alive USING (document) ORDER BY row")
    else:
        create("base", BASE_TABLES)
    return db


def _documents_to_add(stage: StageContext, plan: Plan, kept: set[str]) -> Iterator[_DocumentChunks]:
    """Each document that needs rows, with its body's chunks followed by its annotations'."""
    chosen = plan.rows("SELECT doc_id, body_key, annotations_key FROM chosen WHERE row_count > 0 ORDER BY doc_id")
    wanted = [(doc_id, body_key, annotations_key) for doc_id, body_key, annotations_key in chosen if doc_id not in kept]
    entries = plan.entries([doc_id for doc_id, _, _ in wanted])
    annotations = stage.batches(ANNOTATIONS).get({key for _, _, key in wanted if key})
    # Each document starts with only its annotations. The bodies are large, so they are streamed.
    by_body_key = defaultdict(list)
    for doc_id, body_key, annotations_key in wanted:
        marks = annotations.get(annotations_key, ChunkSet("", [], []))
        by_body_key[body_key].append(_DocumentChunks(entries[doc_id], marks.chunks, marks.vector_keys))
    yield from by_body_key.pop(None, [])
    for body in stage.batches(CHUNKS).stream(by_body_key):
        for document in by_body_key[body.key]:
            yield _DocumentChunks(
                document.entry, body.chunks + document.chunks, body.vector_keys + document.vector_keys
            )


def _groups(documents: Iterator[_DocumentChunks]) -> Iterator[list[_DocumentChunks]]:
    """Gather the documents into groups of about `_ROWS_AT_ONCE` chunks."""
    group = []
    size = 0
    for document in documents:
        group.append(document)
        size += len(document.chunks)
        if size >= _ROWS_AT_ONCE:
            yield group
            group = []
            size = 0
    if group:
        yield group


def _append(db: duckdb.DuckDBPyConnection, table: str, documents: list[_DocumentChunks], start: int) -> NDArray[Any]:
    """Insert the documents' chunks as the rows from `start` on, and return their part of the row array."""
    chunks = [chunk for document in documents for chunk in document.chunks]
    sizes = np.array([len(document.chunks) for document in documents])
    first_rows = start + np.cumsum(sizes) - sizes
    array = np.empty(len(chunks), ROW)
    array["document"] = np.repeat(first_rows, sizes)
    array["role"] = [chunk.role for chunk in chunks]
    array["vector_key"] = [key for document in documents for key in document.vector_keys]
    db.register("more", _chunk_table(chunks, array, start))
    db.execute(f"INSERT INTO {table} FROM more")
    return array


def _chunk_table(chunks: list[Chunk], array: NDArray[Any], start: int) -> pa.Table:
    table = to_table(Chunk, chunks).select([column.name for column in CHUNK_FIELDS])
    table = table.append_column("row", pa.array(np.arange(start, start + len(chunks), dtype=np.int32)))
    return table.append_column("document", pa.array(np.ascontiguousarray(array["document"])))
