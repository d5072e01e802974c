"""The `chunks` stage: split the texts that have no chunks under the present settings."""

import time
from dataclasses import dataclass

from jarvis_core.model.documents import Chunk, Role
from jarvis_pipeline.chunk.splitting import Chunker
from jarvis_pipeline.context import Failure, StageContext, StageReport
from jarvis_pipeline.store.keys import number_key
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.records import CatalogEntry
from jarvis_pipeline.store.tables.chunks import CHUNKS, ChunkSet
from jarvis_pipeline.store.tables.conversions import CONVERSIONS, REVISION, conversion_key
from jarvis_pipeline.store.tables.figures import FIGURES
from jarvis_pipeline.store.tables.readings import READINGS

_DOCUMENTS_AT_ONCE = 500
_MISSING = """
    SELECT DISTINCT ON (body_key) doc_id, body_key, if(pending = 0, revision, NULL),
        content_key IN (SELECT split_part(key, '.', 1) FROM chunks) AS has_older_chunks
    FROM plan ANTI JOIN chunks ON key = body_key ORDER BY has_older_chunks, body_key
"""
# A scan has no text until its pages have been read.
_WITHOUT_TEXT = """
    SELECT DISTINCT source FROM plan JOIN documents USING (doc_id) JOIN chunks ON key = body_key
    WHERE len(vector_keys) = 0 AND pending = 0 AND documents.error IS NULL ORDER BY source
"""


@dataclass(frozen=True)
class MissingChunks:
    doc_id: str
    key: str
    revision: int | None
    """That of the converted pages to chunk. None for a note, and for a PDF's plain text."""
    has_older_chunks: bool
    """Whether the same text has chunks from other settings or from its plain text, which serve meanwhile."""


def chunk_set(key: str, chunks: list[Chunk]) -> ChunkSet:
    vector_keys = [0 if chunk.role == Role.REFERENCES else number_key(chunk.embedded_text) for chunk in chunks]
    return ChunkSet(key, vector_keys, chunks)


def missing_chunks(plan: Plan) -> list[MissingChunks]:
    """The texts that have no chunks under the present settings. Those with no chunks at all come first."""
    return [MissingChunks(*row) for row in plan.rows(_MISSING)]


def chunk_documents(stage: StageContext) -> StageReport:
    """Chunk every text that has no chunks, then for a share of the slice those whose chunks are out of date."""
    plan = Plan.current(stage)
    missing = missing_chunks(plan)
    deadline = time.monotonic() + stage.seconds / 4
    done = 0
    for start in range(0, len(missing), _DOCUMENTS_AT_ONCE):
        group = missing[start : start + _DOCUMENTS_AT_ONCE]
        if start and time.monotonic() > deadline:
            group = [text for text in group if not text.has_older_chunks]
        if not group:
            break
        done += _chunk_group(stage, plan, group)
    failures = [Failure(source, "it has no text.") for (source,) in Plan.current(stage).rows(_WITHOUT_TEXT)]
    return StageReport(done=done, waiting=len(missing) - done, failures=failures)


def _chunk_group(stage: StageContext, plan: Plan, group: list[MissingChunks]) -> int:
    chunker = Chunker(stage.settings.rag.chunk_size, stage.settings.rag.chunk_overlap)
    entries = plan.entries([text.doc_id for text in group])
    readings = stage.batches(READINGS).get({entry.reading_key for entry in entries.values()}, without=["margins"])
    page_keys = {text.key: _conversion_keys(text, entries[text.doc_id]) for text in group}
    wanted = {key for keys in page_keys.values() for key in keys}
    conversions = {key: page.text for key, page in stage.batches(CONVERSIONS).get(wanted).items()}
    with_figures = {text.key: entries[text.doc_id].content_hash for text in group if text.revision == REVISION}
    figure_lists = stage.batches(FIGURES).get(set(with_figures.values()))
    with stage.batches(CHUNKS).adding() as done:
        for text in group:
            entry = entries[text.doc_id]
            if entry.reading_key not in readings:
                continue
            pages = readings[entry.reading_key].searchable_texts
            if text.revision:
                pages = [conversions.get(key) or plain for key, plain in zip(page_keys[text.key], pages, strict=True)]
            figures = figure_lists[entry.content_hash].figures if text.key in with_figures else []
            paged = bool(entry.page_keys)
            chunks = chunker.split(pages, paged=paged, title=entry.own_title, header=entry.header, figures=figures)
            done.append(chunk_set(text.key, chunks))
    return len(done)


def _conversion_keys(text: MissingChunks, entry: CatalogEntry) -> list[int]:
    return [conversion_key(key, text.revision) for key in entry.page_keys] if text.revision else []
