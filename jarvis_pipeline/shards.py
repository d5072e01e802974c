"""One hash shard's conversion, chunking and embedding. It only adds batches, so it needs no lock."""

from collections import Counter

from jarvis_core.errors import JarvisError
from jarvis_pipeline.bench import Bench
from jarvis_pipeline.chunk.chunks import chunk_missing
from jarvis_pipeline.convert.pages import convert_pages
from jarvis_pipeline.embed.embeddings import embed_missing
from jarvis_pipeline.embed.encoders import ExportJob, export_missing
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.tidying import shard_marker

SHARDS = 16


def fill_shard(bench: Bench) -> dict[str, int]:
    """Returns the pages, chunks and vectors that it made."""
    export_missing(bench, [ExportJob(bench.settings.rag.embed_model, reranker=False)])
    total: Counter[str] = Counter(pages=0, chunks=0, vectors=0)
    while not bench.session.failures:
        shard_marker(bench).touch()
        pages = convert_pages(bench)
        made = Counter(pages=pages.converted, chunks=chunk_missing(bench, Plan.current(bench)).chunks)
        made["vectors"] = embed_missing(bench).embedded
        total.update(made)
        if not made.total() and not bench.session.failures:
            if pages.waiting:
                raise JarvisError(f"{pages.waiting} pages are in files that this machine cannot read at their paths.")
            return dict(total)
    raise JarvisError(" ".join(bench.session.failures.values()))
