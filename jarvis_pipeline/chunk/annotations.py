"""The `annotations` stage: each highlight or comment becomes a chunk of its own, apart from the body's."""

from dataclasses import replace

from jarvis_core.model.documents import Chunk
from jarvis_core.process.workers import Crash
from jarvis_pipeline.chunk.chunks import chunk_set
from jarvis_pipeline.context import Failure, StageContext, StageReport
from jarvis_pipeline.convert.tasks import Changed, read_annotations
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.records import Annotation, CatalogEntry
from jarvis_pipeline.store.tables.annotations import ANNOTATIONS
from jarvis_pipeline.store.tables.chunks import ChunkSet

_LABELS = {"StrikeOut": "Struck out", "Caret": "Insertion", "Text": "Sticky note", "FreeText": "Text box"}
_MISSING = "SELECT doc_id FROM plan ANTI JOIN annotations ON key = annotations_key WHERE annotations_key NOT NULL"
_FAILURES = """
    SELECT DISTINCT ON (doc_id) source, annotations.error FROM documents JOIN annotations ON key = annotations_key
    WHERE annotations.error NOT NULL
"""


def extract_annotations(stage: StageContext) -> StageReport:
    if stage.retry:
        stage.batches(ANNOTATIONS).forget_failures()
    plan = Plan.current(stage)
    missing = plan.entries([doc_id for (doc_id,) in plan.rows(_MISSING)])
    entries = {entry.annotations_key or "": entry for entry in missing.values()}
    keys_by_files = {_files_of(entry): key for key, entry in entries.items() if entry.annotated_files}
    with stage.batches(ANNOTATIONS).adding() as done:
        done += [_chunks(key, entry, []) for key, entry in entries.items() if not entry.annotated_files]
        for files, outcome in stage.workers.run(read_annotations, keys_by_files) if keys_by_files else ():
            key = keys_by_files[files]
            if isinstance(outcome, Crash):
                done.append(ChunkSet(key, [], [], outcome.reason))
            elif not isinstance(outcome, Changed):
                done.append(_chunks(key, entries[key], outcome))
    failures = [Failure(*row) for row in Plan.current(stage).rows(_FAILURES)]
    return StageReport(done=sum(len(extracted.chunks) for extracted in done), failures=failures)


def _files_of(entry: CatalogEntry) -> tuple[tuple[str, str], ...]:
    return tuple((file.key, file.value) for file in entry.annotated_files)


def _chunks(key: str, entry: CatalogEntry, in_files: list[Annotation]) -> ChunkSet:
    # A copy of a file has the same marks in the same places.
    distinct: dict[object, Annotation] = {}
    for found in (*in_files, *entry.outside_annotations):
        place = (found.page, found.type, found.text, found.comment, found.order)
        first = distinct.get(place, found)
        distinct[place] = replace(first, tags=sorted({*first.tags, *found.tags}))
    ordered = sorted(distinct.values(), key=lambda found: (found.role, found.page or 0, found.order))
    return chunk_set(key, [_chunk(found, entry.own_title) for found in ordered])


def _chunk(annotation: Annotation, title: str) -> Chunk:
    label = _LABELS.get(annotation.type, annotation.type)
    # The reader rejected struck-out words, and no hit may show them as if they were marked for keeping.
    quote = f"[struck out] {annotation.text or ''}" if annotation.type == "StrikeOut" else annotation.text
    return Chunk(
        page=annotation.page,
        section=label,
        text="\n".join(filter(None, (quote, annotation.comment))) or f"[{label}]",
        role=annotation.role,
        context=title,
        file=annotation.file,
        type=annotation.type,
        quote=annotation.text,
        comment=annotation.comment,
        color=annotation.color,
        tags=annotation.tags,
    )
