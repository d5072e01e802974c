"""The `index` stage: build the next snapshot aside, then swap the pointer to it."""

import datetime
import os
import secrets
import shutil
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from jarvis_core.home.files import UNFINISHED, FileRecord, fsync, write_bytes, write_json
from jarvis_core.model.documents import Chunk, Document
from jarvis_core.snapshot.columns import LookupFields
from jarvis_core.snapshot.manifest import MANIFEST, POINTER, ROWS, Backlog, Manifest
from jarvis_pipeline.chunk.chunks import chunk_missing
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.index.documents import write_documents
from jarvis_pipeline.index.previous import LIMITS, PreviousSnapshot, RebuildLimits, recorded_encoder
from jarvis_pipeline.index.rows import write_rows
from jarvis_pipeline.index.selection import choose_chunks, serving_encoder
from jarvis_pipeline.index.vectors import write_vectors
from jarvis_pipeline.store.arrow import schema_of
from jarvis_pipeline.store.catalog import Catalog, ScanSummary
from jarvis_pipeline.store.compaction import tidy_batches
from jarvis_pipeline.store.encoders import load_encoder_state
from jarvis_pipeline.store.keys import signature_of
from jarvis_pipeline.store.plan import Plan


def publish(stage: StageContext, limits: RebuildLimits = LIMITS) -> Manifest:
    plan = Plan.current(stage)
    # Another sync may have changed the catalog since our `chunks` ran, and no document may drop out meanwhile.
    if chunk_missing(stage, plan, rechunk=False).documents:
        plan = Plan.current(stage)
    previous, summary = PreviousSnapshot.of(stage.home), Catalog(stage.home).summary()
    encoder = serving_encoder(plan, recorded_encoder(stage.home))
    choose_chunks(plan, previous, encoder)
    backlog, problems = measure_backlog(stage, plan, summary), _problems(stage, summary)
    chosen = plan.rows("SELECT md5(string_agg(c::VARCHAR, '' ORDER BY doc_id)) FROM chosen c")
    vector_files = [path.name for path in stage.store.embeddings(encoder).files()]
    described = (summary.catalog, summary.sources, summary.skipped, summary.notices)
    columns = [f"{column.name} {column.type}" for kind in (Document, LookupFields, Chunk) for column in schema_of(kind)]
    manifest = Manifest(
        published=datetime.datetime.now().astimezone().isoformat(timespec="seconds"),
        fingerprint=signature_of(described, columns, chosen, encoder, vector_files, backlog, problems),
        catalog=summary.catalog,
        encoder=encoder,
        documents=plan.count("FROM documents"),
        chunkers=dict(
            plan.rows("SELECT split_part(body_key, '.', 3) c, count(*) FROM chosen WHERE c NOT NULL GROUP BY c")
        ),
        backlog=backlog,
        sources=summary.sources,
        problems=problems,
        notices=summary.notices,
    )
    if previous and previous.manifest.fingerprint == manifest.fingerprint:
        manifest = previous.manifest
    else:
        manifest = _build(stage, plan, previous, manifest, summary, limits)
    tidy_batches(stage, plan, encoder)
    return manifest


def measure_backlog(stage: StageContext, plan: Plan, summary: ScanSummary) -> Backlog:
    blocked = stage.settings.rag.embed_model in load_encoder_state(stage.home).failures
    return Backlog(
        files=summary.unread,
        lookups=summary.lookups,
        descriptions=summary.descriptions,
        pages=plan.count("SELECT DISTINCT key FROM pages WHERE pending AND file NOT NULL"),
        rechunks=len(plan.missing_chunks),
        vectors=0 if blocked else plan.count_missing_vectors(),
    )


def _problems(stage: StageContext, summary: ScanSummary) -> list[str]:
    models = (stage.settings.rag.embed_model, stage.settings.rag.rerank_model)
    return summary.problems + [why for model, why in load_encoder_state(stage.home).failures.items() if model in models]


def _build(
    stage: StageContext,
    plan: Plan,
    previous: PreviousSnapshot | None,
    manifest: Manifest,
    summary: ScanSummary,
    limits: RebuildLimits,
) -> Manifest:
    snapshots, name = stage.home.snapshots, f"{time.time_ns()}-{secrets.token_hex(2)}"
    _remove_all_but(snapshots, previous, None)
    scratch = snapshots / f"{UNFINISHED}{name}"
    scratch.mkdir(parents=True)
    try:
        rows = write_rows(stage, plan, previous, scratch, limits)
        batches = stage.store.embeddings(manifest.encoder)
        vectors = write_vectors(batches, manifest.encoder, previous, scratch, rows.array, limits)
        np.save(scratch / ROWS, rows.array)
        live = rows.array[rows.array["document"] >= 0]
        manifest = replace(
            manifest,
            base_rows=rows.base,
            failed=write_documents(plan, rows, summary.skipped, scratch),
            chunks=len(live),
            vectors=vectors,
            chunks_without_vectors=int(((live["slot"] < 0) & (live["vector_key"] != 0)).sum()),
            files=_seal(scratch, previous),
        )
        write_json(scratch / MANIFEST, manifest)
        scratch.rename(snapshots / name)
    finally:
        plan.db.execute("DETACH DATABASE IF EXISTS delta")
        shutil.rmtree(scratch, ignore_errors=True)
    write_bytes(snapshots / POINTER, name.encode())
    _remove_all_but(snapshots, previous, name)
    return manifest


def _seal(folder: Path, previous: PreviousSnapshot | None) -> dict[str, FileRecord]:
    """Flush every new file and record its size and checksum."""
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if previous and name in previous.manifest.files and os.path.samefile(path, previous.folder / name):
            files[name] = previous.manifest.files[name]
        elif path.suffix != ".lock" and not path.name.startswith("._"):
            fsync(path)
            if path.is_file():
                files[name] = FileRecord.of(path)
    return files


def _remove_all_but(snapshots: Path, previous: PreviousSnapshot | None, current: str | None) -> None:
    """Readers hold their files open, so this disturbs only one that is just opening, and that one retries."""
    keep = {POINTER, current, previous.folder.name if previous else None}
    for path in snapshots.glob("*"):
        if path.name not in keep and (current or previous or path.name.startswith(UNFINISHED)):
            shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()
