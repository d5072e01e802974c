"""The `embeddings` stage: embed the chunks that lack a vector, for one slice of time."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa

from jarvis_core.encoders.cache import Encoder
from jarvis_core.encoders.inference import Embedder, cores
from jarvis_core.errors import JarvisError
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.embed.devices import WORTH_A_GPU, best_device
from jarvis_pipeline.store.encoders import EncoderState, load_encoder_state, save_encoder_state
from jarvis_pipeline.store.plan import MissingVector, Plan

_CHUNKS_AT_ONCE = 50_000
_TEXTS_AT_ONCE = 1000
_SMALL_EDIT = 24


@dataclass(frozen=True)
class EmbeddingsReport:
    model: str | None
    embedded: int
    waiting: int


def embed_missing(stage: StageContext) -> EmbeddingsReport:
    plan = Plan.current(stage)
    waiting, encoder = plan.count_missing_vectors(), plan.encoder
    embedded = 0
    in_scope = waiting <= _SMALL_EDIT or not stage.quick
    if waiting and in_scope and encoder and encoder.model not in stage.session.failures:
        try:
            embedded = _embed(stage, plan, encoder, waiting)
        except JarvisError as error:
            if encoder in stage.session.embedders:
                raise
            stage.session.failures[encoder.model] = (
                f"{error} Keyword search works. Run `jarvis-pipeline doctor --repair`."
            )
            if not stage.is_shard:
                save_encoder_state(
                    stage.home, EncoderState(encoder, load_encoder_state(stage.home).failures | stage.session.failures)
                )
    return EmbeddingsReport(encoder.model if encoder else None, embedded, waiting - embedded)


def warm_embedder(stage: StageContext, encoder: Encoder, waiting: int) -> Embedder:
    if encoder not in stage.session.embedders:
        stage.session.embedders[encoder] = _load(encoder, best_device() if waiting >= WORTH_A_GPU else "cpu")
    return stage.session.embedders[encoder]


def _embed(stage: StageContext, plan: Plan, encoder: Encoder, waiting: int) -> int:
    embedder = warm_embedder(stage, encoder, waiting)
    # Conversion has the other half of the slice, if it has anything to do.
    shared = plan.count("FROM pages WHERE pending AND file NOT NULL") and not plan.vectors_come_first()
    deadline = time.monotonic() + stage.seconds / (2 if shared else 1)
    batches, keys, vectors = stage.store.embeddings(encoder), [], []
    try:
        for group in _texts(
            stage, plan.missing_vectors(_CHUNKS_AT_ONCE), 8 * cores() if embedder.device == "cpu" else 256
        ):
            made = embedder.embed(list(group.values()))
            vectors += [vector.tobytes() for vector in made]
            keys += list(group)
            stage.session.progress("vectors", len(group), waiting - len(keys))
            if time.monotonic() > deadline:
                break
    finally:
        batches.write(pa.table([keys, vectors[: len(keys)]], schema=batches.schema))
    return len(keys)


def _load(encoder: Encoder, device: str) -> Embedder:
    try:
        return Embedder(encoder, "document", device)
    except JarvisError:
        if device == "cpu":
            raise
        # A GPU that is full, or whose weights have left the hub's cache, must not stop the backlog.
        return Embedder(encoder, "document")


def _texts(stage: StageContext, missing: list[MissingVector], size: int) -> Iterator[dict[int, str]]:
    for start in range(0, len(missing), _TEXTS_AT_ONCE):
        part = missing[start : start + _TEXTS_AT_ONCE]
        set_keys = {one.set_key for one in part}
        sets = stage.store.chunks.get(set_keys) | stage.store.annotations.get(set_keys)
        texts = [(one.key, sets[one.set_key].chunks[one.position].embedded_text) for one in part if one.set_key in sets]
        for offset in range(0, len(texts), size):
            yield dict(texts[offset : offset + size])
