"""Finding a page's columns and the order in which they are read, by cutting along its white space."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from jarvis_pipeline.convert.printed.page import Line

_GUTTER = 6.0
"""The narrowest space between two columns, in points."""
_NARROWEST_COLUMN = 55.0
"""Anything narrower, such as the numbers of a list, belongs to the column on its right."""
_LONG_LINE = 100.0
_DEEPEST_CUT = 5


@dataclass(slots=True)
class _Placed:
    line: Line
    drawn: int
    """Its place in the order in which the PDF draws the lines."""
    left: float
    right: float
    top: float
    bottom: float


@dataclass(slots=True)
class _Stretch:
    """A part of the page's width that has text."""

    left: float
    right: float


def columns_in_order(lines: list[Line]) -> list[list[Line]]:
    """The lines, grouped into regions of one column each. A region's own lines are in no set order."""
    placed = sorted((_placed(line, drawn) for drawn, line in enumerate(lines)), key=lambda item: item.top)
    _trim_overflow(placed)
    return [[item.line for item in region] for region in _regions(placed, _DEEPEST_CUT)]


def _placed(line: Line, drawn: int) -> _Placed:
    # Some fonts declare boxes far taller than their letters, which would close the gaps between paragraphs.
    span = max(line.spans[0], line.spans[-1], key=lambda span: span.size)
    return _Placed(line, drawn, line.box.left, line.box.right, span.baseline - 0.8 * span.size, span.baseline)


def _trim_overflow(placed: list[_Placed]) -> None:
    """Shorten each line that runs into the next column, as a long URL does, so that it does not hide the gutter."""
    long_lines = [item for item in placed if item.right - item.left > _LONG_LINE]
    for index, item in enumerate(long_lines):
        for other in long_lines[max(index - 3, 0) : index + 4]:
            is_reached = item.left + _LONG_LINE < other.left < item.right + _GUTTER
            if is_reached and abs(other.bottom - item.bottom) < item.bottom - item.top:
                item.right = other.left - 5 * _GUTTER


def _regions(placed: list[_Placed], depth: int) -> list[list[_Placed]]:
    """`placed` is sorted from the top down, and so is each region."""
    regions: list[list[_Placed]] = []
    follows_one_column = False
    for band in _bands(placed):
        edges = _column_edges(_stretches(band))
        is_cut = depth > 0 and bool(edges) and not _is_word_space(band, edges[0])
        if is_cut:
            columns: list[list[_Placed]] = [[] for _ in range(len(edges) + 1)]
            for item in band:
                columns[bisect_right(edges, item.left)].append(item)
            regions += [region for column in columns for region in _regions(column, depth - 1)]
        elif follows_one_column:
            regions[-1] += band
        else:
            regions.append(band)
        follows_one_column = not is_cut
    return regions


def _is_word_space(band: list[_Placed], edge: float) -> bool:
    """Whether a gap is only a wide space in a justified line or two."""
    if len({round(item.bottom) for item in band}) <= 2:
        return True
    left_blocks = {item.line.block for item in band if item.left < edge}
    right = [item for item in band if item.left >= edge]
    return len({round(item.bottom) for item in right}) == 1 and right[0].line.block in left_blocks


def _bands(placed: list[_Placed]) -> list[list[_Placed]]:
    """Cut the lines across, wherever the arrangement of columns changes."""
    bands: list[list[_Placed]] = []
    filled: list[_Stretch] = []
    for strip in _strips(placed):
        own = _stretches(strip)
        joined = _merged(filled + own)
        edges = _column_edges(joined)
        if bands and edges and not _starts_afresh(strip, bands[-1], edges[0]):
            bands[-1] += strip
            filled = joined
        else:
            bands.append(strip)
            filled = own
    return bands


def _strips(placed: list[_Placed]) -> list[list[_Placed]]:
    """Cut the lines at each gap that crosses all of them and is wider than a paragraph's leading.

    Where that leaves a gutter hidden, by a centred line close above or below the columns, any gap will do.
    """
    strips = []
    for strip in _cut_at_gaps(placed, 0.9):
        hides_gutter = _lines_side_by_side(strip) >= 3 and not _column_edges(_stretches(strip))
        strips += _cut_at_gaps(strip, 0.0) if hides_gutter else [strip]
    return strips


def _lines_side_by_side(placed: list[_Placed]) -> int:
    long_lines = [item for item in placed if item.right - item.left > _LONG_LINE]
    return sum(one.right < other.left or other.right < one.left for one, other in pairwise(long_lines))


def _cut_at_gaps(placed: list[_Placed], least_gap: float) -> list[list[_Placed]]:
    """`least_gap` is a share of a line's height."""
    strips: list[list[_Placed]] = []
    bottom = 0.0
    for item in placed:
        if strips and item.top - bottom < least_gap * (item.bottom - item.top):
            strips[-1].append(item)
            bottom = max(bottom, item.bottom)
        else:
            strips.append([item])
            bottom = item.bottom
    return strips


def _starts_afresh(strip: list[_Placed], band: list[_Placed], edge: float) -> bool:
    """Whether the strip opens a new section below all the columns, as a reference list often does.

    A wide gap can cross the columns by chance, so the PDF must also draw the columns above before the strip.
    """
    if strip[0].top - band[-1].bottom < 2.5 * (band[-1].bottom - band[-1].top):
        return False
    below_left = [item.drawn for item in strip if item.left < edge]
    recent = band[-200:]
    above_left = [item.drawn for item in recent if item.left < edge]
    above_right = [item.drawn for item in recent if item.left >= edge]
    if not (below_left and above_left and above_right):
        return False
    return median(above_left) < median(above_right) < median(below_left)


def _stretches(placed: list[_Placed]) -> list[_Stretch]:
    return _merged([_Stretch(item.left, item.right) for item in placed])


def _merged(stretches: list[_Stretch]) -> list[_Stretch]:
    merged: list[_Stretch] = []
    for stretch in sorted(stretches, key=lambda stretch: stretch.left):
        if merged and stretch.left < merged[-1].right + _GUTTER:
            merged[-1].right = max(merged[-1].right, stretch.right)
        else:
            merged.append(_Stretch(stretch.left, stretch.right))
    return merged


def _column_edges(stretches: list[_Stretch]) -> list[float]:
    """Where each column but the first begins."""
    return [stretch.left for before, stretch in pairwise(stretches) if before.right - before.left >= _NARROWEST_COLUMN]
