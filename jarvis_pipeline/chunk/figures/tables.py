"""Putting a table's own rows in place of the converter's reading of it, where that neither loses nor repeats text."""

from dataclasses import dataclass
from itertools import takewhile

from jarvis_core.model.figures import Figure
from jarvis_core.text.strings import squash
from jarvis_pipeline.chunk.figures.blocks import Block, Page, Part, is_pipe_rule, pipe_header
from jarvis_pipeline.chunk.figures.captions import mark_continuation
from jarvis_pipeline.chunk.figures.contents import Contents, has_same_text, tokens
from jarvis_pipeline.chunk.figures.matching import TablePart, TableText, table_parts, text_of

_NOTE_SHARE = 0.7
"""A line of which the table has less than this is a note or a title that the converter took for a row."""


@dataclass(frozen=True)
class Replacement:
    cells: str
    notes: list[str]
    """The lines of the replaced blocks that are not the table's, and so are kept."""


def mark_table(pages: list[Page], table: TableText, rivals: list[TableText]) -> None:
    """Mark the table's cells on each of its pages. Where the two readings differ, the page's text stands."""
    for part in table_parts(table, pages, rivals):
        page = pages[part.number - 1]
        mark_continuation(page, table.figure)
        replacement = _replacement(part, table)
        if replacement:
            _replace(page, part.blocks, replacement, table.figure)
        else:
            page[:] = [_as_cells(block, table.figure) if block in part.blocks else block for block in page]


def _replacement(part: TablePart, table: TableText) -> Replacement | None:
    """The rows that can stand for the part's blocks, with the header if the page prints it. None if in doubt."""
    lines = [line for line in text_of(part.blocks).split("\n") if not is_pipe_rule(line)]
    notes = list(takewhile(lambda line: table.contents.share_of(tokens(line)) < _NOTE_SHARE, reversed(lines)))[::-1]
    old = "\n".join(lines[: len(lines) - len(notes)])
    header, body = pipe_header(table.figure), "\n".join(part.rows)
    is_header_printed = len(squash(old)) > len(squash(body)) + len(squash(header)) / 2
    cells = f"{header}\n{body}" if header and is_header_printed else body
    return Replacement(cells, notes) if has_same_text(old, cells) else None


def _replace(page: Page, blocks: list[Block], replacement: Replacement, table: Figure) -> None:
    """The caption is moved to just above the rows, so that they can share a chunk."""
    captions = [block for block in page if block.figure is table and block.part is not Part.CELLS][:1]
    new = [*captions, Block(replacement.cells, table, Part.CELLS, pipe_header(table))]
    if replacement.notes:
        new.append(Block("\n".join(replacement.notes)))
    before, after = page[: page.index(blocks[0])], page[page.index(blocks[0]) :]
    page[:] = [block for block in before if block not in captions] + new
    page += [block for block in after if block not in blocks and block not in captions]


def _as_cells(block: Block, table: Figure) -> Block:
    """The block with its text unchanged, and with whichever header fits its columns."""
    header = pipe_header(table)
    lines = block.text.split("\n")
    if block.is_pipe_table and len(lines) > 2 and is_pipe_rule(lines[1]):
        if not table.rows or Contents(header).share_of(tokens(lines[0])) >= _NOTE_SHARE:
            header = "\n".join(lines[: min(max(table.header_rows, 1) + 1, len(lines) - 1)])
        elif _width(block) != len(table.rows[0]):
            header = ""
    return Block(block.text, table, Part.CELLS, header)


def _width(pipe_table: Block) -> int:
    return pipe_table.text.partition("\n")[0].count("|") - 1


def mark_stray_pipe_tables(page: Page) -> None:
    """Give a table the pipe table that follows its caption, if its cells were not read, or that goes on with them."""
    for index in range(1, len(page)):
        block, before, table = page[index], page[index - 1], page[index - 1].figure
        if block.figure or not block.is_pipe_table or table is None or table.kind != "table":
            continue
        goes_on = before.part is Part.CELLS and before.is_pipe_table and _width(before) == _width(block)
        if goes_on or (before.part is Part.CAPTION and not table.rows):
            page[index] = _as_cells(block, table)
