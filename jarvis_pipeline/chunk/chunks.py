"""The `chunks` stage: split the texts that have no chunks under the present settings."""

import time
from dataclasses import dataclass

from jarvis_core.model.documents import Chunk, Role
from jarvis_pipeline.chunk.splitting import Chunker
from jarvis_pipeline.context import Failure, StageContext, StageReport
from jarvis_pipeline.store.keys import number_key
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.tables.chunks import CHUNKS, ChunkSet
from jarvis_pipeline.store.tables.conversions import CONVERSIONS
from jarvis_pipeline.store.tables.readings import READINGS

_DOCUMENTS_AT_ONCE = 500
_MISSING = """
    SELECT DISTINCT ON (body_key) doc_id, body_key, pending = 0,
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
    is_converted: bool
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
    page_keys = {key for text in group if text.is_converted for key in entries[text.doc_id].page_keys}
    conversions = {key: page.text for key, page in stage.batches(CONVERSIONS).get(page_keys).items()}
    with stage.batches(CHUNKS).adding() as done:
        for text in group:
            entry = entries[text.doc_id]
            if entry.reading_key not in readings:
                continue
            pages = readings[entry.reading_key].texts
            if text.is_converted and entry.page_keys:
                pages = [conversions.get(key) or plain for key, plain in zip(entry.page_keys, pages, strict=True)]
            chunks = chunker.split(pages, paged=bool(entry.page_keys), title=entry.own_title, header=entry.header)
            done.append(chunk_set(text.key, chunks))
    return len(done)
