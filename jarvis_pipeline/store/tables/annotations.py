"""The highlights, comments, captions and summary of each document, as chunks. `annotations` writes it."""

from jarvis_core.model.documents import Chunk
from jarvis_pipeline.store.tables.chunks import ChunkSet
from jarvis_pipeline.store.tables.table import Table

EXTRACTED_BY = ".marks-2"
"""Ends the key of every record that is read from a PDF. Change it when the same marks give other text.

Unlike a new version of the table, that leaves a file's old highlights in place until the file can be read again.
"""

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
