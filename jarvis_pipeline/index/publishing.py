"""The `index` stage: build the next snapshot aside, then swap the pointer to it."""

import datetime
import os
import secrets
import shutil
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from jarvis_core.documents import Chunk, Document
from jarvis_core.files import UNFINISHED, Stored, fsync, write_bytes, write_json
from jarvis_core.snapshot.columns import Handles
from jarvis_core.snapshot.manifest import MANIFEST, POINTER, ROWS, Backlog, Manifest
from jarvis_pipeline.bench import Bench
from jarvis_pipeline.chunk.chunks import chunk_missing
from jarvis_pipeline.index.choosing import choose_chunks, serving_encoder
from jarvis_pipeline.index.documents import write_documents
from jarvis_pipeline.index.previous import LIMITS, Limits, Previous, recorded_encoder
from jarvis_pipeline.index.rows import write_rows
from jarvis_pipeline.index.vectors import write_vectors
from jarvis_pipeline.keys import signature_of
from jarvis_pipeline.store.arrow import schema_of
from jarvis_pipeline.store.catalog import Catalog, Summary
from jarvis_pipeline.store.models import load_models
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.tidying import tidy_batches


def publish(bench: Bench, limits: Limits = LIMITS) -> Manifest:
    plan = Plan.current(bench)
    # Another sync may have changed the catalog since our `chunks` ran, and no document may drop out meanwhile.
    if chunk_missing(bench, plan, rechunk=False).documents:
        plan = Plan.current(bench)
    previous, summary = Previous.of(bench.home), Catalog(bench.home).summary()
    encoder = serving_encoder(plan, recorded_encoder(bench.home))
    choose_chunks(plan, previous, encoder)
    backlog, problems = measure_backlog(bench, plan, summary), _problems(bench, summary)
    chosen = plan.rows("SELECT md5(string_agg(c::VARCHAR, '' ORDER BY doc_id)) FROM chosen c")
    vector_files = [path.name for path in bench.store.embeddings(encoder).files()]
    described = (summary.catalog, summary.sources, summary.skipped, summary.notices)
    columns = [f"{column.name} {column.type}" for kind in (Document, Handles, Chunk) for column in schema_of(kind)]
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
        manifest = _build(bench, plan, previous, manifest, summary, limits)
    tidy_batches(bench, plan, encoder)
    return manifest


def measure_backlog(bench: Bench, plan: Plan, summary: Summary) -> Backlog:
    blocked = bench.settings.rag.embed_model in load_models(bench.home).failures
    return Backlog(
        files=summary.unread,
        lookups=summary.lookups,
        descriptions=summary.descriptions,
        pages=plan.count("SELECT DISTINCT key FROM pages WHERE pending AND file NOT NULL"),
        rechunks=len(plan.missing_chunks),
        vectors=0 if blocked else plan.count_missing_vectors(),
    )


def _problems(bench: Bench, summary: Summary) -> list[str]:
    models = (bench.settings.rag.embed_model, bench.settings.rag.rerank_model)
    return summary.problems + [why for model, why in load_models(bench.home).failures.items() if model in models]


def _build(
    bench: Bench, plan: Plan, previous: Previous | None, manifest: Manifest, summary: Summary, limits: Limits
) -> Manifest:
    snapshots, name = bench.home.snapshots, f"{time.time_ns()}-{secrets.token_hex(2)}"
    _remove_all_but(snapshots, previous, None)
    scratch = snapshots / f"{UNFINISHED}{name}"
    scratch.mkdir(parents=True)
    try:
        rows = write_rows(bench, plan, previous, scratch, limits)
        batches = bench.store.embeddings(manifest.encoder)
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


def _seal(folder: Path, previous: Previous | None) -> dict[str, Stored]:
    """Flush every new file and record its size and checksum."""
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if previous and name in previous.manifest.files and os.path.samefile(path, previous.folder / name):
            files[name] = previous.manifest.files[name]
        elif path.suffix != ".lock" and not path.name.startswith("._"):
            fsync(path)
            if path.is_file():
                files[name] = Stored.of(path)
    return files


def _remove_all_but(snapshots: Path, previous: Previous | None, current: str | None) -> None:
    """Readers hold their files open, so this disturbs only one that is just opening, and that one retries."""
    keep = {POINTER, current, previous.folder.name if previous else None}
    for path in snapshots.glob("*"):
        if path.name not in keep and (current or previous or path.name.startswith(UNFINISHED)):
            shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()
