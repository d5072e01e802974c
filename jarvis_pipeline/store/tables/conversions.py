"""The Markdown of each PDF page, by the page's text without annotations. `pages` writes it."""

from dataclasses import dataclass

from jarvis_pipeline.store.tables.table import Table


@dataclass(frozen=True)
class Conversion:
    """One page after layout analysis or OCR. If `text` is None, the page's plain text is used."""

    key: int
    text: str | None
    error: str | None = None


CONVERSIONS = Table(
    name="conversions",
    record=Conversion,
    version=1,
    live_keys="SELECT key FROM pages",
    loaded_columns="key, error",
    records_per_group=512,
)
