"""One hash shard's conversion, chunking and embedding. It only adds batches, so it needs no lock."""

from collections import Counter

from jarvis_core.errors import JarvisError
from jarvis_pipeline.chunk.chunks import chunk_missing
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.pages import convert_pages
from jarvis_pipeline.embed.embeddings import embed_missing
from jarvis_pipeline.embed.encoders import ExportJob, export_missing
from jarvis_pipeline.store.compaction import shard_marker
from jarvis_pipeline.store.plan import Plan

SHARDS = 16


def fill_shard(stage: StageContext) -> dict[str, int]:
    """Returns the pages, chunks and vectors that it made."""
    export_missing(stage, [ExportJob(stage.settings.rag.embed_model, reranker=False)])
    total: Counter[str] = Counter(pages=0, chunks=0, vectors=0)
    while not stage.session.failures:
        shard_marker(stage).touch()
        pages = convert_pages(stage)
        made = Counter(pages=pages.converted, chunks=chunk_missing(stage, Plan.current(stage)).chunks)
        made["vectors"] = embed_missing(stage).embedded
        total.update(made)
        if not made.total() and not stage.session.failures:
            if pages.waiting:
                raise JarvisError(f"{pages.waiting} pages are in files that this machine cannot read at their paths.")
            return dict(total)
    raise JarvisError(" ".join(stage.session.failures.values()))
