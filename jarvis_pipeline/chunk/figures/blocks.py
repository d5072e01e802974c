"""A page's text as a list of blocks, which are marked as they are matched with figures and tables."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from jarvis_core.model.figures import Figure
from jarvis_core.text.strings import squash

SEPARATOR = "\n\n"
_HEADING_MARK = re.compile(r"#{1,6} +")
_PIPE_RULE = re.compile(r"\|(?: ?:?-{3,}:? ?\|)+")


class Part(Enum):
    """What a block is to its figure or table."""

    CAPTION = auto()
    CONTINUATION = auto()
    """A line such as `Table 1 (continued)`."""
    CELLS = auto()


@dataclass(frozen=True, eq=False)
class Block:
    """A paragraph, a heading or a pipe table."""

    text: str
    figure: Figure | None = None
    part: Part | None = None
    header: str = ""
    """For a table's cells, the header rows to repeat. The text begins with them if the page prints them."""

    @cached_property
    def squashed(self) -> str:
        return squash(self.text)

    @property
    def is_pipe_table(self) -> bool:
        return self.text.startswith("|")

    @property
    def is_heading(self) -> bool:
        return bool(_HEADING_MARK.match(self.text))


Page = list[Block]


def blocks_of(text: str) -> Page:
    return [Block(part) for part in text.split(SEPARATOR)]


def without_heading_mark(text: str) -> str:
    mark = _HEADING_MARK.match(text)
    return text[mark.end() :] if mark else text


def is_pipe_rule(line: str) -> bool:
    return bool(_PIPE_RULE.fullmatch(line))


def pipe_rows(rows: list[list[str]]) -> list[str]:
    return ["|" + "|".join(map(_pipe_cell, row)) + "|" for row in rows]


def pipe_header(table: Figure) -> str:
    """The table's header rows, with Markdown's rule under the first of them."""
    lines = pipe_rows(table.rows[: table.header_rows])
    if lines:
        lines.insert(1, "|" + "---|" * len(table.rows[0]))
    return "\n".join(lines)


def _pipe_cell(cell: str) -> str:
    return " ".join(cell.split()).replace("|", "\\|")
