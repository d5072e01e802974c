"""The Markdown of each PDF page, by the page's text without annotations. `pages` writes it."""

from dataclasses import dataclass

from jarvis_pipeline.store.tables.table import Table

REVISION = 2
"""That of the present conversion. Revision 1 kept line numbers and axis labels, and flattened exponents.

Unlike a new version of the table, it leaves a paper's earlier pages in use until a backfill converts them again.
"""
REVISION_MASK = 0x2B5E_61A7_90C4_D3F1
"""Revision 1 is stored under a page's own key, and the present one under that key XOR this."""


def conversion_key(page_key: int, revision: int = REVISION) -> int:
    return page_key if revision == 1 else page_key ^ REVISION_MASK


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
    live_keys="SELECT key FROM pages UNION SELECT used_key FROM pages",
    loaded_columns="key, error",
    records_per_group=512,
)
