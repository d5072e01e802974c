"""The reference list of each PDF, by its text. `references` writes it."""

from dataclasses import dataclass

from jarvis_core.model.references import ReferenceEntry
from jarvis_pipeline.store.tables.table import Table

PDF_TEXTS = "SELECT content_hash FROM documents WHERE len(page_keys) > 0"


@dataclass(frozen=True)
class ReferenceList:
    key: str
    entries: list[ReferenceEntry]
    error: str | None = None


REFERENCES = Table(
    name="reference_lists",
    record=ReferenceList,
    version=1,
    live_keys=PDF_TEXTS,
    loaded_columns="key, error, len(entries) AS entry_count",
    item=ReferenceEntry,
    item_count="entry_count",
    records_per_group=32,
)
