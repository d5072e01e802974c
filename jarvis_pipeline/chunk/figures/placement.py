"""Working out where in its pages' text each of a paper's captions and tables lies."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from jarvis_core.model.figures import Figure
from jarvis_pipeline.chunk.figures.blocks import SEPARATOR, Page, Part, blocks_of
from jarvis_pipeline.chunk.figures.captions import mark_caption, mark_distant_caption
from jarvis_pipeline.chunk.figures.matching import TableText
from jarvis_pipeline.chunk.figures.tables import mark_stray_pipe_tables, mark_table


@dataclass(frozen=True)
class Placement:
    """A stretch of a page that is a caption, a table's cells, or a caption and then cells."""

    figure: Figure
    start: int
    cells: int
    """Where the cells begin. It is `end` if there are none."""
    end: int
    has_caption: bool
    header: str
    """The header rows that the table's later chunks repeat."""

    @property
    def has_cells(self) -> bool:
        return self.cells < self.end


@dataclass(frozen=True)
class PlacedPage:
    text: str
    placements: list[Placement] = field(default_factory=list)
    unplaced: list[Figure] = field(default_factory=list)
    """The page's figures of which nothing was found in the text."""

    @property
    def prose(self) -> str:
        """A copy of the text, of equal length, in which no line of a caption or a table looks like a heading."""
        text = self.text
        for placement in self.placements:
            start, end = placement.start, placement.end
            text = text[:start] + text[start:end].replace("#", "-") + text[end:]
        return text


def placed_pages(texts: list[str], figures: Sequence[Figure]) -> list[PlacedPage]:
    """The pages with their tables' own rows in them. A page with no caption or table keeps its text."""
    figures = [figure for figure in figures if 1 <= figure.page <= len(texts)]
    if not figures:
        return [PlacedPage(text) for text in texts]
    pages = [blocks_of(text) for text in texts]
    elsewhere = [figure for figure in figures if not mark_caption(pages[figure.page - 1], figure)]
    for figure in elsewhere:
        mark_distant_caption(pages, figure)
    tables = [TableText(figure) for figure in figures if figure.rows]
    for index, table in enumerate(tables):
        mark_table(pages, table, tables[index + 1 :])
    for page in pages:
        mark_stray_pipe_tables(page)
    placed = {id(block.figure) for page in pages for block in page}
    unplaced = [figure for figure in figures if id(figure) not in placed and figure.caption.strip()]
    return [
        PlacedPage(
            text=SEPARATOR.join(block.text for block in page),
            placements=_placements(page),
            unplaced=[figure for figure in unplaced if figure.page == number],
        )
        for number, page in enumerate(pages, 1)
    ]


def _placements(page: Page) -> list[Placement]:
    placements: list[Placement] = []
    start = 0
    for block in page:
        end = start + len(block.text)
        if block.figure:
            cells = start if block.part is Part.CELLS else end
            placement = Placement(block.figure, start, cells, end, block.part is Part.CAPTION, block.header)
            if placements and _goes_on(placements[-1], placement):
                placement = _joined(placements.pop(), placement)
            placements.append(placement)
        start = end + len(SEPARATOR)
    return placements


def _goes_on(first: Placement, second: Placement) -> bool:
    return second.has_cells and first.figure is second.figure and first.end + len(SEPARATOR) == second.start


def _joined(first: Placement, second: Placement) -> Placement:
    if first.has_cells:
        return replace(first, end=second.end)
    return replace(second, start=first.start, has_caption=first.has_caption)
