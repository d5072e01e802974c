"""The vector of each distinct chunk text. `embeddings` writes it."""

from dataclasses import dataclass, replace

from jarvis_core.encoders.cache import Encoder
from jarvis_pipeline.store.tables.annotations import ANNOTATIONS
from jarvis_pipeline.store.tables.chunks import CHUNKS
from jarvis_pipeline.store.tables.table import Table


@dataclass(frozen=True)
class Embedding:
    key: int
    vector: bytes
    """Little-endian float32, of length 1."""


def _vector_keys(chunk_sets: str | None, annotation_sets: str | None) -> str:
    return f"""
        SELECT unnest(vector_keys) FROM chunks WHERE key IN ({chunk_sets})
        UNION ALL SELECT unnest(vector_keys) FROM annotations WHERE key IN ({annotation_sets})
    """


EMBEDDINGS = Table(
    name="embeddings",
    record=Embedding,
    version="none",
    live_keys=_vector_keys(CHUNKS.live_keys, ANNOTATIONS.live_keys),
    kept_keys=_vector_keys(CHUNKS.kept_keys, ANNOTATIONS.kept_keys),
    records_per_group=2048,
)


def embeddings_of(encoder: Encoder | None) -> Table[Embedding]:
    """The table's version is the model's revision, so two models' vectors cannot mix."""
    return replace(EMBEDDINGS, version=encoder.id) if encoder else EMBEDDINGS
