"""Cutting a caption or a table into pieces, each of which says what it is part of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from jarvis_core.model.figures import Figure
from jarvis_pipeline.chunk.figures.placement import Placement
from jarvis_pipeline.chunk.sentences import SentenceSplitter

_LINE = re.compile(r"\S(?:.*\S)?")
_LONGEST_LEAD = 0.6
_SHORTEST_LEAD = 0.25
"""The shares of a chunk that a repeated caption and header may take: as a rule, and beside a very wide row."""


@dataclass(frozen=True)
class Piece:
    """The stretch of a page that one chunk holds."""

    start: int
    end: int
    lead: str = ""
    """What the chunk repeats before it."""
    figure: Figure | None = None

    @property
    def length(self) -> int:
        return len(self.lead) + self.end - self.start


def full_caption(figure: Figure) -> str:
    return f"{figure.label}. {figure.caption}".strip()


def figure_pieces(text: str, placement: Placement, size: int) -> Iterator[Piece]:
    """A table is cut between its rows. Its caption shares the first piece, if that leaves room for a row."""
    figure = placement.figure
    if not placement.has_cells:
        yield from _caption_pieces(text, placement.start, placement.end, figure, size)
        return
    has_header = bool(placement.header) and text.startswith(placement.header, placement.cells)
    body = placement.cells + len(placement.header) if has_header else placement.cells
    rows = [line.span() for line in _LINE.finditer(text, body, placement.end)] or [(placement.cells, placement.end)]
    first_end = rows[0][1]
    piece = Piece(placement.start, first_end, figure=figure)
    if not placement.has_caption or piece.length > size:
        # A line such as `Table 1 (continued)` says no more than the repeated caption, and is left to the `gap`.
        if placement.has_caption:
            yield from _caption_pieces(text, placement.start, placement.cells, figure, size)
        header = "" if has_header else placement.header
        *full, piece = _row_pieces(text, placement.cells, first_end, header, figure, size)
        yield from full
    for start, end in rows[1:]:
        if replace(piece, end=end).length <= size:
            piece = replace(piece, end=end)
        else:
            yield piece
            *full, piece = _row_pieces(text, start, end, placement.header, figure, size)
            yield from full
    yield piece


def _caption_pieces(text: str, start: int, end: int, figure: Figure, size: int) -> Iterator[Piece]:
    """The later pieces of a long caption repeat its label and first words."""
    lead = _shortened(full_caption(figure), size // 8) + "\n" if end - start > size else ""
    spans = SentenceSplitter(size - len(lead)).spans(text, start, start, end)
    for index, (piece_start, piece_end) in enumerate(spans):
        yield Piece(piece_start, piece_end, lead if index else "", figure)


def _row_pieces(text: str, start: int, end: int, header: str, figure: Figure, size: int) -> list[Piece]:
    """The piece that a row begins, or several if the row is too wide for one."""
    lead = _lead(full_caption(figure), header, size, end - start)
    spans = SentenceSplitter(size - len(lead)).spans(text, start, start, end)
    return [Piece(piece_start, piece_end, lead, figure) for piece_start, piece_end in spans]


def _lead(caption: str, header: str, size: int, row_length: int) -> str:
    """The caption and the header, shortened as far as is needed to leave room for rows."""
    spare = size - row_length
    longest = int(_LONGEST_LEAD * size)
    room = min(spare, longest) if spare >= _SHORTEST_LEAD * size else size // 2
    if not header:
        return _shortened(caption, room - 2) + "\n\n"
    caption = _shortened(caption, max(room - len(header) - 3, room // 4))
    return f"{caption}\n\n{_shortened(header, room - len(caption) - 3)}\n"


def _shortened(text: str, length: int) -> str:
    """The text, or as many of its first words or cells as fit before an ellipsis."""
    if len(text) <= length:
        return text
    cut = max(text.rfind(mark, 0, length) for mark in " |\n")
    return text[: cut if cut > length / 2 else length - 1] + "…"
