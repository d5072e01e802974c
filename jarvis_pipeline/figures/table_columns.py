"""Finding a table's columns from the gaps in its lines, and the column of each phrase."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from jarvis_pipeline.figures.geometry import overlap_across
from jarvis_pipeline.figures.table_lines import TableLine, is_number, part_of
from jarvis_pipeline.figures.text import TextLine, text_line

_MAX_COLUMNS = 80
_STEPS = 1500


def column_borders(lines: list[TableLine]) -> list[float]:
    """The fewest places, from left to right, that part the phrases of each line and cut through few others.

    The place that lies in most gaps is taken first. A gap that has its border counts no more, so an empty cell makes no
    column, while a heading over several columns is outvoted.
    """
    left, right = min(line.box.left for line in lines), max(line.box.right for line in lines)
    places = np.linspace(left, right, _STEPS)
    cost = np.zeros(_STEPS)
    gaps = []
    for line, stretches in zip(lines, _stretches(lines), strict=True):
        edges = np.searchsorted(places, stretches).tolist()
        for start, end in edges:
            cost[start:end] += 1 if len(line.phrases) > 1 else 0.3
        gaps += [(before[1], after[0]) for before, after in pairwise(edges) if before[1] < after[0]]
    score = -cost
    for start, end in gaps:
        score[start:end] += 1
    borders: list[float] = []
    while len(borders) < _MAX_COLUMNS and score.max() > 0.05:
        place = _middle_of_peak(score)
        borders.append(float(places[place]))
        for start, end in gaps:
            if start <= place < end:
                score[start:end] -= 1
        gaps = [(start, end) for start, end in gaps if not start <= place < end]
    return sorted(borders)


def _stretches(lines: list[TableLine]) -> Iterator[list[tuple[float, float]]]:
    """The left and right of each line's phrases, and of those half a line above: cells of two lines, set centred."""
    for index, line in enumerate(lines):
        boxes = [phrase.box for phrase in line.phrases]
        if index and line.baseline - lines[index - 1].baseline < 0.85 * line.size:
            staggered = (phrase.box for phrase in lines[index - 1].phrases)
            boxes += [box for box in staggered if all(overlap_across(box, own) < -line.size for own in boxes)]
        yield sorted((box.left, box.right) for box in boxes)


def _middle_of_peak(score: np.ndarray) -> int:
    start = int(score.argmax())
    lower = np.flatnonzero(score[start:] < score[start] - 0.01)
    return start + int(lower[0] if len(lower) else len(score) - start) // 2


def columns_covered(left: float, right: float, borders: list[float]) -> range:
    """The columns that a stretch reaches into by more than a little."""
    slack = min(3, (right - left) / 3)
    return range(bisect(borders, left + slack), bisect(borders, right - slack) + 1)


def cells_of(line: TableLine, borders: list[float]) -> list[str]:
    cells = [""] * (len(borders) + 1)
    for phrase in line.phrases:
        for part in _split_numbers(phrase, borders):
            column = columns_covered(part.box.left, part.box.right, borders).start
            cells[column] = f"{cells[column]} {part.text}".strip()
    return cells


def _split_numbers(phrase: TextLine, borders: list[float]) -> list[TextLine]:
    """A phrase that crosses a border is cut at a space there, if a number follows: tight cells look like words."""
    covered = columns_covered(phrase.box.left, phrase.box.right, borders)
    if len(covered) < 2:
        return [phrase]
    border = borders[covered.start]
    words = [part_of(span, *word.span()) for span in phrase.spans for word in re.finditer(r"\S+|\s+", span.text)]
    spaces = [index for index, word in enumerate(words) if word.text.isspace()]
    cut = min(spaces, key=lambda index: abs(words[index].box.left - border), default=0)
    before, after = words[:cut], words[cut + 1 :]
    if not all(any(word.text.strip() for word in side) for side in (before, after)):
        return [phrase]
    first, second = text_line(before, phrase.block), text_line(after, phrase.block)
    is_at_border = abs(words[cut].box.left - border) < phrase.size
    is_whole_cell = (is_number(first.text) or covered.start == 0) and not first.text.endswith("±")
    if not (is_at_border and is_whole_cell and is_number(second.text)) or second.text.startswith("("):
        return [phrase]
    return [first, *_split_numbers(second, borders[covered.start + 1 :])]
