"""The highlights, comments, captions and summary of each document, as chunks. `annotations` writes it."""

from jarvis_core.model.documents import Chunk
from jarvis_pipeline.store.tables.chunks import ChunkSet
from jarvis_pipeline.store.tables.table import Table

ANNOTATIONS = Table(
    name="annotations",
    record=ChunkSet,
    version=1,
    live_keys="SELECT annotations_key FROM plan",
    kept_keys="SELECT annotations_key FROM published",
    loaded_columns="key, vector_keys, error",
    item=Chunk,
    item_count="len(vector_keys)",
)
