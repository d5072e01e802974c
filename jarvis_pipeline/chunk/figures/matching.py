"""Finding, by their content, the blocks that hold a table and the page that each of its rows is on."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from jarvis_core.model.figures import Figure
from jarvis_pipeline.chunk.figures.blocks import Block, Page, Part, pipe_rows
from jarvis_pipeline.chunk.figures.contents import Contents, tokens

_PIPE_SHARE = 0.5
_PARAGRAPH_SHARE = 0.9
"""The share of a block's tokens that a table must have, for the block to be taken as part of it."""


@dataclass(frozen=True, eq=False)
class TableText:
    """A table as the figure reader found it."""

    figure: Figure

    @cached_property
    def body(self) -> list[str]:
        return pipe_rows(self.figure.rows[self.figure.header_rows :])

    @cached_property
    def text(self) -> str:
        return "\n".join(pipe_rows(self.figure.rows))

    @cached_property
    def contents(self) -> Contents:
        return Contents(self.text)


@dataclass(frozen=True)
class TablePart:
    """The share of a table that is on one page."""

    number: int
    blocks: list[Block]
    rows: list[str]


def table_parts(table: TableText, pages: list[Page], rivals: list[TableText]) -> list[TablePart]:
    """The parts of a table, from the page of its caption or the next one. `rivals` are the tables that follow it."""
    found: dict[int, list[Block]] = {}
    missing = [tokens(row) for row in table.body]
    for number in range(table.figure.page, len(pages) + 1):
        blocks = _blocks_on(pages[number - 1], table, [rival for rival in rivals if rival.figure.page == number])
        if blocks:
            found[number] = blocks
            contents = Contents(text_of(blocks))
            missing = [row for row in missing if contents.share_of(row) < 1]
        is_whole = not missing or _size(found) >= len("".join(tokens(table.text)))
        if (found and is_whole) or (not blocks and number > table.figure.page):
            break
    places = _places(table.body, [Contents(text_of(blocks)) for blocks in found.values()]) if found else []
    parts = [
        TablePart(number, blocks, [row for row, place in zip(table.body, places, strict=True) if place == index])
        for index, (number, blocks) in enumerate(found.items())
    ]
    return [part for part in parts if part.rows]


def text_of(blocks: list[Block]) -> str:
    return "\n".join(block.text for block in blocks)


def _size(found: dict[int, list[Block]]) -> int:
    return sum(len(token) for blocks in found.values() for token in tokens(text_of(blocks)))


def _blocks_on(page: Page, table: TableText, rivals: list[TableText]) -> list[Block]:
    """The runs of blocks that have little but the table's content, and are too long to have that by chance."""
    shortest = min(60, len("".join(tokens(table.text))) / 3)
    found = []
    for is_cells, group in groupby(range(len(page)), lambda index: _is_cells(page, index, table, rivals)):
        run = _trimmed([page[index] for index in group]) if is_cells else []
        if any(block.is_pipe_table for block in run) or sum(len(block.squashed) for block in run) >= shortest:
            found += run
    return found


def _is_cells(page: Page, index: int, table: TableText, rivals: list[TableText]) -> bool:
    block = page[index]
    if block.figure:
        return False
    own = tokens(block.text)
    share = table.contents.share_of(own)
    if share < (_PIPE_SHARE if block.is_pipe_table else _PARAGRAPH_SHARE):
        return False
    captioned = [other.figure for other in page[:index] if other.part is Part.CAPTION][-1:]
    for rival in rivals:
        rival_share = rival.contents.share_of(own)
        if rival_share > share or (rival_share == share and rival.figure in captioned):
            return False
    return True


def _trimmed(run: list[Block]) -> list[Block]:
    """The run without headings and blank blocks at its ends. A section may be named like one of a table's cells."""
    inner = [index for index, block in enumerate(run) if block.squashed and not block.is_heading]
    return run[inner[0] : inner[-1] + 1] if inner else []


def _places(rows: list[str], pages: list[Contents]) -> list[int]:
    """The index of each row's page, such that the rows keep their order and the pages have most of their content."""
    scores = [0.0] * len(pages)
    came_from: list[list[int]] = []
    for row in map(tokens, rows):
        earlier = [max(range(index + 1), key=scores.__getitem__) for index in range(len(pages))]
        scores = [scores[before] + page.share_of(row) for before, page in zip(earlier, pages, strict=True)]
        came_from.append(earlier)
    place = max(range(len(pages)), key=scores.__getitem__)
    places = []
    for earlier in reversed(came_from):
        places.append(place)
        place = earlier[place]
    return places[::-1]
