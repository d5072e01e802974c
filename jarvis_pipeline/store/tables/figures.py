"""The figures and tables of each PDF, by its text. `figures` writes it."""

from dataclasses import dataclass

from jarvis_core.model.figures import Figure
from jarvis_pipeline.store.tables.references import PDF_TEXTS
from jarvis_pipeline.store.tables.table import Table


@dataclass(frozen=True)
class FigureList:
    key: str
    figures: list[Figure]
    error: str | None = None


FIGURES = Table(
    name="figure_lists",
    record=FigureList,
    version=1,
    live_keys=PDF_TEXTS,
    loaded_columns="key, error, len(figures) AS figure_count",
    item=Figure,
    item_count="figure_count",
    records_per_group=32,
)
