"""Telling the labels inside a picture from text that is worth finding."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from math import isclose

from jarvis_core.text.analyser import CJK
from jarvis_pipeline.convert.printed.page import Line
from jarvis_pipeline.convert.printed.paragraphs import CAPTION

FIGURE_CAPTION = re.compile(r"(?:\w+ ){0,2}(?:fig(?:ure|ura)?|abb(?:ildung)?|f i g u r e)\.?[ -]*S?\d", re.I)
_TICK = re.compile(r"[-−–+]?[0-9][0-9,]{0,11}(?:\.[0-9]{1,9})? ?%?")
_ROW_OF_TICKS = re.compile(r"0(?: +[0-9.]+){4,}")
_WORD = re.compile(rf"[{CJK}]{{2}}|[^\W\d_]{{2,}}")
_WORD_OR_COUNT = re.compile(r"\w{2}")
_PANEL = re.compile(r"\([a-h]\) [^\W\d_]{3}")
_COUNT = re.compile(r"\b[Nn] ?= ?\d")
_SHORTEST_PHRASE = 6
"""How many words make a statement, and not the title of an axis."""


@dataclass(frozen=True)
class _Tick:
    place: float
    value: float


def has_figure_caption(lines: list[Line]) -> bool:
    return any(FIGURE_CAPTION.match(line.text) for line in lines)


def worth_keeping(lines: list[Line], *, is_figure: bool) -> list[Line]:
    """A picture's lines without its ticks, axis titles, legends and panel letters.

    Prose, captions, a flow chart's counts and a table's cells stay. A picture with no axis is a diagram, which keeps
    its words and counts, or if the page has no figure's caption a slide or a table, which keeps everything.
    """
    is_chart = _has_axis(lines)
    if not is_chart and not is_figure:
        return lines
    cells = _table_cells(lines)
    kept = []
    for _, grouped in groupby(lines, key=lambda line: line.block):
        block = list(grouped)
        is_readable = any(_WORD_OR_COUNT.search(line.text) for line in block)
        is_kept = _is_statement(block) if is_chart else is_readable
        kept += block if is_kept else [line for line in block if id(line) in cells]
    is_mostly_text = 2 * sum(len(line.text) for line in kept) > sum(len(line.text) for line in lines)
    return lines if is_mostly_text and not is_figure else kept


def _has_axis(lines: list[Line]) -> bool:
    """Whether three numbers in a row or a column are evenly spaced, in both place and value."""
    aligned: dict[tuple[str, int], list[_Tick]] = defaultdict(list)
    for line in lines:
        if _TICK.fullmatch(line.text):
            value = float(re.sub(r"[−–]", "-", line.text).replace(",", "").rstrip(" %"))
            aligned["row", round(line.box.top / 4)].append(_Tick((line.box.left + line.box.right) / 2, value))
            aligned["right", round(line.box.right / 4)].append(_Tick(line.box.top, value))
            aligned["left", round(line.box.left / 4)].append(_Tick(line.box.top, value))
        elif _ROW_OF_TICKS.fullmatch(line.text):
            return True
    for ticks in aligned.values():
        ticks.sort(key=lambda tick: tick.place)
        for first, second, third in zip(ticks, ticks[1:], ticks[2:], strict=False):
            is_even = abs(first.place + third.place - 2 * second.place) < 3
            is_linear = isclose(first.value + third.value, 2 * second.value, abs_tol=1e-9)
            is_logarithmic = isclose(first.value * third.value, second.value**2)
            if is_even and first.value != second.value and (is_linear or is_logarithmic):
                return True
    return False


def _is_statement(block: list[Line]) -> bool:
    text = " ".join(line.text for line in block)
    words = _WORD.findall(text)
    if CAPTION.match(text) or _PANEL.match(text) or (_COUNT.search(text) and words):
        return True
    is_wrapped = len(words) >= 2.5 * len(block)
    return len(words) >= _SHORTEST_PHRASE and is_wrapped and len(words) >= 0.6 * len(text.split())


def _table_cells(lines: list[Line]) -> set[int]:
    """The identities of the lines in rows that have a name and values, if there are enough such rows for a table."""
    levels: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        if line.direction[0] > 0.9:
            levels[round(line.spans[0].baseline / 2)].append(line)
    by_shape: dict[int, list[list[Line]]] = defaultdict(list)
    for level in levels.values():
        name, *values = sorted(level, key=lambda line: line.box.left)
        if name.text.isdecimal() and len(values) >= 2:
            name, *values = values
        if _WORD.search(name.text) and any(character.isdigit() for value in values for character in value.text):
            by_shape[len(level)].append(level)
    cells: set[int] = set()
    for rows in by_shape.values():
        if len(rows) >= 3:
            top = min(row[0].box.top for row in rows) - 3 * rows[0][0].size
            bottom = max(row[0].box.bottom for row in rows)
            cells.update(id(line) for line in lines if top <= line.box.top <= bottom)
    return cells
