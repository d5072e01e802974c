"""The `embeddings` stage: embed the chunks that lack a vector, for one slice of time."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa

from jarvis_core.encoders.cache import Encoder
from jarvis_core.encoders.inference import Embedder, cores
from jarvis_core.errors import JarvisError
from jarvis_pipeline.context import StageContext, StageReport
from jarvis_pipeline.convert.pages import missing_pages
from jarvis_pipeline.embed.devices import WORTH_A_GPU, best_device
from jarvis_pipeline.embed.encoders import ExportJob, export_missing
from jarvis_pipeline.store.encoders import save_loading_failures
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.tables.annotations import ANNOTATIONS
from jarvis_pipeline.store.tables.chunks import CHUNKS
from jarvis_pipeline.store.tables.embeddings import embeddings_of

_CHUNKS_AT_ONCE = 50_000
_TEXTS_AT_ONCE = 1000
_MAX_CHUNKS_WHEN_QUICK = 24
# Urgent chunks come first, and among those the documents that lack the fewest, such as a note just edited.
_MISSING = """
    SELECT DISTINCT ON (key) key, set_key, position
    FROM (SELECT *, count(*) OVER (PARTITION BY doc_id) AS lacking FROM missing)
    ORDER BY urgent DESC, lacking, doc_id, position LIMIT ?
"""


@dataclass(frozen=True)
class MissingVector:
    key: int
    set_key: str
    """The key of the record, in `chunks` or `annotations`, that holds its chunk."""
    position: int


def missing_vectors(plan: Plan, limit: int) -> list[MissingVector]:
    plan.find_missing_vectors()
    return [MissingVector(*row) for row in plan.rows(_MISSING, limit)]


def embed_chunks(stage: StageContext) -> StageReport:
    if stage.shard is not None:
        # A shard may run on a machine where `encoders` never has.
        export_missing(stage, [ExportJob(stage.settings.rag.embed_model, reranker=False)])
    plan = Plan.current(stage)
    waiting = plan.count_missing_vectors()
    encoder = plan.encoder
    is_put_off = stage.quick and waiting > _MAX_CHUNKS_WHEN_QUICK
    if is_put_off or not encoder or encoder.model in stage.session.failures:
        return StageReport(done=0, waiting=waiting)
    failures = _load_or_explain(stage, encoder, waiting) if waiting else {}
    stage.session.failures |= failures
    if stage.shard is None:
        save_loading_failures(stage.home, failures)
    embedded = _embed(stage, plan, encoder, waiting) if waiting and not failures else 0
    return StageReport(done=embedded, waiting=waiting - embedded)


def warm_embedder(stage: StageContext, encoder: Encoder, waiting: int) -> Embedder:
    """The session's embedder for this encoder. It is loaded once, on a GPU if enough texts are `waiting`."""
    if encoder not in stage.session.embedders:
        device = best_device() if waiting >= WORTH_A_GPU else "cpu"
        preloaded = stage.session.preloaded.pop(encoder, None)
        stage.session.embedders[encoder] = preloaded if preloaded and device == "cpu" else _load(encoder, device)
    return stage.session.embedders[encoder]


def _load_or_explain(stage: StageContext, encoder: Encoder, waiting: int) -> dict[str, str]:
    """Load the model. Returns the reason for a failure under the model's name, or an empty dict."""
    try:
        warm_embedder(stage, encoder, waiting)
    except JarvisError as error:
        return {encoder.model: f"{error} Keyword search works. Run `jarvis doctor --repair`."}
    return {}


def _embed(stage: StageContext, plan: Plan, encoder: Encoder, waiting: int) -> int:
    embedder = stage.session.embedders[encoder]
    batches = stage.batches(embeddings_of(encoder))
    # Conversion has the other half of the slice, if it has anything to do.
    is_shared = missing_pages(stage, plan) and not plan.vectors_come_first()
    deadline = time.monotonic() + (stage.seconds / 2 if is_shared else stage.seconds)
    group_size = 8 * cores() if embedder.device == "cpu" else 256
    vectors: dict[int, bytes] = {}
    try:
        for group in _text_groups(stage, missing_vectors(plan, _CHUNKS_AT_ONCE), group_size):
            embedded_group = embedder.embed(list(group.values()))
            vectors |= {key: vector.tobytes() for key, vector in zip(group, embedded_group, strict=True)}
            stage.session.progress("vectors", len(group), waiting - len(vectors))
            if time.monotonic() > deadline:
                break
    finally:
        batches.write(pa.table([list(vectors), list(vectors.values())], schema=batches.schema))
    return len(vectors)


def _load(encoder: Encoder, device: str) -> Embedder:
    try:
        return Embedder(encoder, "document", device)
    except JarvisError:
        if device == "cpu":
            raise
        # A GPU that is full, or whose weights have left the hub's cache, must not stop the backlog.
        return Embedder(encoder, "document")


def _text_groups(stage: StageContext, missing: list[MissingVector], group_size: int) -> Iterator[dict[int, str]]:
    """The texts to embed, in groups, by the keys of their vectors."""
    for start in range(0, len(missing), _TEXTS_AT_ONCE):
        part = missing[start : start + _TEXTS_AT_ONCE]
        set_keys = {vector.set_key for vector in part}
        sets = stage.batches(CHUNKS).get(set_keys) | stage.batches(ANNOTATIONS).get(set_keys)
        texts = [
            (vector.key, sets[vector.set_key].chunks[vector.position].embedded_text)
            for vector in part
            if vector.set_key in sets
        ]
        for offset in range(0, len(texts), group_size):
            yield dict(texts[offset : offset + group_size])
