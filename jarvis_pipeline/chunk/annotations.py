"""The `annotations` stage: each highlight or comment becomes a chunk of its own, apart from the body's."""

from dataclasses import replace

from jarvis_core.model.documents import Chunk
from jarvis_core.process.workers import Crash
from jarvis_pipeline.chunk.chunks import chunk_set
from jarvis_pipeline.chunk.earlier_versions import on_indexed_version, without_carried
from jarvis_pipeline.context import Failure, StageContext, StageReport
from jarvis_pipeline.convert.tasks import Changed, read_annotations
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.records import Annotation, CatalogEntry
from jarvis_pipeline.store.tables.annotations import ANNOTATIONS
from jarvis_pipeline.store.tables.chunks import ChunkSet

_LABELS = {"StrikeOut": "Struck out", "Caret": "Insertion", "Text": "Sticky note", "FreeText": "Text box"}
_MISSING = """
    SELECT doc_id, annotations_key FROM plan ANTI JOIN annotations ON key = annotations_key
    WHERE annotations_key NOT NULL
"""
_FAILURES = """
    SELECT DISTINCT ON (doc_id) source, annotations.error FROM documents JOIN plan USING (doc_id)
        JOIN annotations ON key = plan.annotations_key
    WHERE annotations.error NOT NULL
"""


def extract_annotations(stage: StageContext) -> StageReport:
    if stage.retry:
        stage.batches(ANNOTATIONS).forget_failures()
    plan = Plan.current(stage)
    missing = dict(plan.rows(_MISSING))
    entries = {missing[doc_id]: entry for doc_id, entry in plan.entries(list(missing)).items()}
    keys_by_files = {_files_of(entry): key for key, entry in entries.items() if entry.annotated_files}
    with stage.batches(ANNOTATIONS).adding() as done:
        for key, entry in entries.items():
            if not entry.annotated_files:
                done.append(_annotation_chunks(stage, key, entry, []))
        outcomes = stage.workers.run(read_annotations, keys_by_files) if keys_by_files else ()
        for files, outcome in outcomes:
            key = keys_by_files[files]
            if isinstance(outcome, Crash):
                done.append(ChunkSet(key, [], [], outcome.logged(stage.home)))
            elif not isinstance(outcome, Changed):
                done.append(_annotation_chunks(stage, key, entries[key], outcome))
    failures = [Failure(*row) for row in Plan.current(stage).rows(_FAILURES)]
    return StageReport(done=sum(len(extracted.chunks) for extracted in done), failures=failures)


def _files_of(entry: CatalogEntry) -> tuple[tuple[str, str], ...]:
    return tuple((file.key, file.value) for file in entry.annotated_files)


def _annotation_chunks(stage: StageContext, key: str, entry: CatalogEntry, in_files: list[Annotation]) -> ChunkSet:
    annotations = on_indexed_version(stage, entry, without_carried([*in_files, *entry.outside_annotations]))
    # A copy of a file has the same marks in the same places.
    by_place: dict[object, Annotation] = {}
    for annotation in annotations:
        content = (annotation.type, annotation.text, annotation.comment)
        place = annotation.mark_id or (annotation.page, annotation.order, content)
        first = by_place.get(place, annotation)
        by_place[place] = replace(first, tags=sorted({*first.tags, *annotation.tags}))
    ordered = sorted(
        by_place.values(), key=lambda annotation: (annotation.role, annotation.page or 0, annotation.order)
    )
    return chunk_set(key, [_as_chunk(annotation, entry.own_title) for annotation in ordered])


def _as_chunk(annotation: Annotation, title: str) -> Chunk:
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
        mark_id=annotation.mark_id,
    )
