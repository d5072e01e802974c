"""The `chunks` stage."""

import time
from dataclasses import dataclass

from jarvis_core.model.documents import Chunk, Role
from jarvis_pipeline.chunk.splitting import Chunker
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.keys import number_key
from jarvis_pipeline.store.plan import MissingChunks, Plan
from jarvis_pipeline.store.records import ChunkSet

_DOCUMENTS_AT_ONCE = 500


@dataclass(frozen=True)
class ChunksReport:
    documents: int
    chunks: int
    waiting: int


def chunk_set(key: str, chunks: list[Chunk]) -> ChunkSet:
    vector_keys = [0 if chunk.role == Role.REFERENCES else number_key(chunk.embedded_text) for chunk in chunks]
    return ChunkSet(key, vector_keys, chunks)


def chunk_missing(stage: StageContext, plan: Plan, *, rechunk: bool = True) -> ChunksReport:
    """Chunk every text that has no chunks, then for a share of the slice those whose chunks are out of date."""
    missing = plan.missing_chunks
    deadline = time.monotonic() + stage.seconds / 4
    documents = chunks = 0
    while group := missing[documents : documents + _DOCUMENTS_AT_ONCE]:
        if not rechunk or (documents and time.monotonic() > deadline):
            group = [one for one in group if not one.again]
        if not group:
            break
        chunks += _chunk_group(stage, plan, group)
        documents += len(group)
    return ChunksReport(documents, chunks, len(missing) - documents)


def _chunk_group(stage: StageContext, plan: Plan, group: list[MissingChunks]) -> int:
    chunker = Chunker(stage.settings.rag.chunk_size, stage.settings.rag.chunk_overlap)
    entries = plan.entries([one.doc_id for one in group])
    readings = stage.store.readings.get({entry.reading_key for entry in entries.values()}, without=["margins"])
    page_keys = {key for one in group if one.converted for key in entries[one.doc_id].page_keys}
    conversions = {key: one.text for key, one in stage.store.conversions.get(page_keys).items()}
    with stage.store.chunks.adding() as done:
        for one in group:
            entry = entries[one.doc_id]
            if not (reading := readings.get(entry.reading_key)):
                continue
            texts = reading.texts
            if one.converted and entry.page_keys:
                texts = [conversions.get(page) or plain for page, plain in zip(entry.page_keys, texts, strict=True)]
            split = chunker.split(texts, paged=bool(entry.page_keys), title=entry.own_title, header=entry.header)
            done.append(chunk_set(one.key, split))
    return sum(len(one.chunks) for one in done)
