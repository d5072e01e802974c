"""The `index` stage: build the next snapshot aside, then swap the pointer to it."""

import datetime
import os
import secrets
import shutil
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from jarvis_core.encoders.cache import Encoder
from jarvis_core.home.files import UNFINISHED, FileRecord, fsync, write_bytes, write_json
from jarvis_core.model.alerts import Alerts
from jarvis_core.model.documents import Chunk, Document
from jarvis_core.snapshot.columns import LookupFields
from jarvis_core.snapshot.manifest import MANIFEST, POINTER, ROWS, Manifest
from jarvis_core.text.analyser import ANALYSER
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.pages import outdated_papers
from jarvis_pipeline.describe.due import description_problems
from jarvis_pipeline.index.backlog import measure_backlog
from jarvis_pipeline.index.documents import write_documents
from jarvis_pipeline.index.rows import write_rows
from jarvis_pipeline.index.selection import choose_chunks, serving_encoder, would_drop_a_document
from jarvis_pipeline.index.structure import structure_version, write_structure
from jarvis_pipeline.index.vectors import write_vectors
from jarvis_pipeline.store.arrow import schema_of
from jarvis_pipeline.store.catalog import Catalog, ScanSummary
from jarvis_pipeline.store.encoders import model_failures
from jarvis_pipeline.store.keys import signature_of
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.previous import PreviousSnapshot, RebuildLimits, recorded_encoder
from jarvis_pipeline.store.tables.embeddings import embeddings_of

LIMITS = RebuildLimits()
_CHOSEN_CHECKSUM = "SELECT md5(string_agg(chosen::VARCHAR, '' ORDER BY doc_id)) FROM chosen"
_CHUNKERS = """
    SELECT split_part(body_key, '.', 3) AS chunker, count(*) FROM chosen WHERE chunker NOT NULL GROUP BY chunker
"""


def publish(stage: StageContext) -> Manifest | None:
    """Publish a new snapshot if anything has changed, and return the current manifest.

    Returns None, and leaves the last snapshot in place, if `chunks` is behind `documents`. That happens when another
    sync has changed the catalog since this one chunked it. That sync will publish.
    """
    plan = Plan.current(stage)
    previous = PreviousSnapshot.of(stage.home)
    summary = Catalog(stage.home).summary()
    encoder = serving_encoder(plan, recorded_encoder(stage.home))
    choose_chunks(plan, previous, encoder)
    if would_drop_a_document(plan):
        return None
    manifest = _planned_manifest(stage, plan, summary, encoder)
    if previous and previous.manifest.fingerprint == manifest.fingerprint:
        return previous.manifest
    return _build(stage, plan, previous, manifest, summary)


def _planned_manifest(stage: StageContext, plan: Plan, summary: ScanSummary, encoder: Encoder | None) -> Manifest:
    """The next snapshot's manifest, without what only building it can tell."""
    backlog = measure_backlog(stage, plan, summary)
    problems = _problems(stage, summary)
    structure = structure_version(plan)
    chosen = plan.rows(_CHOSEN_CHECKSUM)
    alerts = Alerts(stage.home).table()
    rows = signature_of(
        plan.catalog_contents().version, plan.descriptions, chosen, encoder, structure, alerts.retracted_ids
    )
    vector_files = [path.name for path in stage.batches(embeddings_of(encoder)).files()]
    scan = (summary.catalog, summary.sources, summary.skipped, summary.notices)
    columns = [f"{column.name} {column.type}" for kind in (Document, LookupFields, Chunk) for column in schema_of(kind)]
    return Manifest(
        published=datetime.datetime.now().astimezone().isoformat(timespec="seconds"),
        fingerprint=signature_of(
            rows, scan, columns, vector_files, backlog, problems, alerts.version, ANALYSER.version
        ),
        data_version=rows,
        structure=structure,
        catalog=summary.catalog,
        encoder=encoder,
        analyser=ANALYSER.version,
        documents=plan.catalog_contents().rows,
        chunkers=dict(plan.rows(_CHUNKERS)),
        outdated_papers=len(outdated_papers(plan)),
        backlog=backlog,
        sources=summary.sources,
        problems=problems,
        notices=summary.notices,
    )


def _problems(stage: StageContext, summary: ScanSummary) -> list[str]:
    configured = (stage.settings.rag.embed_model, stage.settings.rag.rerank_model)
    model_problems = [reason for model, reason in model_failures(stage.home).items() if model in configured]
    return [*summary.problems, *description_problems(stage), *model_problems]


def _build(
    stage: StageContext,
    plan: Plan,
    previous: PreviousSnapshot | None,
    manifest: Manifest,
    summary: ScanSummary,
) -> Manifest:
    snapshots = stage.home.snapshots
    name = f"{time.time_ns()}-{secrets.token_hex(2)}"
    _remove_old_snapshots(snapshots, previous, current=None)
    scratch = snapshots / f"{UNFINISHED}{name}"
    scratch.mkdir(parents=True)
    try:
        rows = write_rows(stage, plan, previous, scratch, LIMITS)
        batches = stage.batches(embeddings_of(manifest.encoder))
        vectors = write_vectors(batches, manifest.encoder, previous, scratch, rows.array, LIMITS)
        write_structure(stage, plan, previous, manifest.structure, scratch)
        np.save(scratch / ROWS, rows.array)
        live = rows.array[rows.array["document"] >= 0]
        without_vectors = int(((live["slot"] < 0) & (live["vector_key"] != 0)).sum())
        manifest = replace(
            manifest,
            data_version=signature_of(manifest.data_version, without_vectors),
            base_rows=rows.base,
            failed=write_documents(plan, rows, summary.skipped, Alerts(stage.home).table().retracted_ids, scratch),
            chunks=len(live),
            vectors=vectors,
            chunks_without_vectors=without_vectors,
            files=_flush_and_record(scratch, previous),
        )
        write_json(scratch / MANIFEST, manifest)
        scratch.rename(snapshots / name)
    finally:
        plan.db.execute("DETACH DATABASE IF EXISTS delta")
        shutil.rmtree(scratch, ignore_errors=True)
    write_bytes(snapshots / POINTER, name.encode())
    _remove_old_snapshots(snapshots, previous, name)
    return manifest


def _flush_and_record(folder: Path, previous: PreviousSnapshot | None) -> dict[str, FileRecord]:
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


def _remove_old_snapshots(snapshots: Path, previous: PreviousSnapshot | None, current: str | None) -> None:
    """Delete all but the current and the previous snapshot. With neither, delete only unfinished ones.

    Readers hold their files open, so this disturbs only one that is just opening, and that one retries.
    """
    keep = {POINTER, current, previous.folder.name if previous else None}
    for path in snapshots.glob("*"):
        if path.name in keep or not (current or previous or path.name.startswith(UNFINISHED)):
            continue
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()
