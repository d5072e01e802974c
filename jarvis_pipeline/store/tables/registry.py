"""Every stored table. The plan's SQL, data versions and compaction all go by this list."""

from typing import Any

from jarvis_core.encoders.cache import Encoder
from jarvis_pipeline.store.tables import (
    annotations,
    chunks,
    citations,
    conversions,
    embeddings,
    figures,
    readings,
    references,
)
from jarvis_pipeline.store.tables.table import Table


def stored_tables(encoder: Encoder | None) -> list[Table[Any]]:
    """The tables of a library that is embedded with this encoder."""
    return [
        readings.READINGS,
        conversions.CONVERSIONS,
        annotations.ANNOTATIONS,
        chunks.CHUNKS,
        references.REFERENCES,
        figures.FIGURES,
        citations.CITATIONS,
        embeddings.embeddings_of(encoder),
    ]
