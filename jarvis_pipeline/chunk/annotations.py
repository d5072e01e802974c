"""The `annotations` stage: each highlight or comment becomes a chunk of its own, apart from the body's."""

from dataclasses import dataclass, replace

from jarvis_core.model.documents import Chunk
from jarvis_core.process.workers import Crash
from jarvis_pipeline.chunk.chunks import chunk_set
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.tasks import Changed, read_annotations
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.records import Annotation, CatalogEntry, ChunkSet

_LABELS = {"StrikeOut": "Struck out", "Caret": "Insertion", "Text": "Sticky note", "FreeText": "Text box"}


@dataclass(frozen=True)
class AnnotationsReport:
    extracted: int
    total: int
    failed: list[tuple[str, str]]


def extract_annotations(stage: StageContext) -> AnnotationsReport:
    if stage.retry:
        stage.store.annotations.forget_failures()
    plan = Plan.current(stage)
    entries = {entry.annotations_key or "": entry for entry in plan.entries(plan.missing_annotations()).values()}
    jobs = {tuple((pair.key, pair.value) for pair in entry.annotated_files): key for key, entry in entries.items()}
    jobs.pop((), None)
    with stage.store.annotations.adding() as done:
        done += [_chunks(key, entry, []) for key, entry in entries.items() if not entry.annotated_files]
        for job, outcome in stage.workers.run(read_annotations, jobs) if jobs else ():
            if isinstance(outcome, Crash):
                done.append(ChunkSet(jobs[job], [], [], outcome.reason))
            elif not isinstance(outcome, Changed):
                done.append(_chunks(jobs[job], entries[jobs[job]], outcome))
    sets = Plan.current(stage).rows("""
        SELECT DISTINCT ON (doc_id) source, len(vector_keys), a.error
        FROM documents JOIN annotations a ON key = annotations_key
    """)
    failed = [(source, error) for source, _, error in sets if error]
    return AnnotationsReport(sum(len(one.chunks) for one in done), sum(count for _, count, _ in sets), failed)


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
