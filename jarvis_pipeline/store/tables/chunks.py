"""The passages of each text, by that text and the chunker's settings. `chunks` writes it."""

from dataclasses import dataclass

from jarvis_core.model.documents import Chunk
from jarvis_pipeline.store.tables.table import Table


@dataclass(frozen=True)
class ChunkSet:
    """The chunks of one document's body, or of its annotations."""

    key: str
    vector_keys: list[int]
    """The key of each chunk's vector, or 0 for a chunk that is not embedded."""
    chunks: list[Chunk]
    error: str | None = None


# Until a text has been chunked under new settings, its earlier chunks count.
_LIVE_KEYS = """
    SELECT body_key FROM plan
    UNION ALL
    SELECT max(key) FROM (FROM plan ANTI JOIN chunks ON key = body_key)
        JOIN chunks ON split_part(key, '.', 1) = content_key GROUP BY content_key
"""

CHUNKS = Table(
    name="chunks",
    record=ChunkSet,
    version=1,
    live_keys=_LIVE_KEYS,
    kept_keys="SELECT body_key FROM published",
    loaded_columns="key, vector_keys, error",
    item=Chunk,
    item_count="len(vector_keys)",
)
