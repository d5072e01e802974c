"""Telling the labels inside a picture from text that is worth finding."""

import re
from collections import defaultdict
from itertools import groupby

from jarvis_core.text.analyser import CJK
from jarvis_pipeline.convert.printed.page import Line
from jarvis_pipeline.convert.printed.paragraphs import CAPTION

_FIGURE_CAPTION = re.compile(r"(?:\w+ ){0,2}(?:fig(?:ure|ura)?|abb(?:ildung)?|f i g u r e)\.?[ -]*S?\d", re.I)
_TICK = re.compile(r"[-−–+]?[\d.,]+ ?%?")
_WORD = re.compile(rf"[{CJK}]{{2}}|[^\W\d_]{{2,}}")
_COUNT = re.compile(r"\b[Nn] ?= ?\d")
_FEWEST_TICKS = 4
_SHORTEST_PHRASE = 6
"""How many words make a statement, and not the title of an axis."""


def has_figure_caption(lines: list[Line]) -> bool:
    return any(_FIGURE_CAPTION.match(line.text) for line in lines)


def worth_keeping(lines: list[Line], *, is_figure: bool) -> list[Line]:
    """Those of a picture's lines that are prose, a caption, a flow chart's counts or the cells of a table.

    A picture with neither a figure's caption nor an axis may be a slide or a poster, and keeps all its lines.
    """
    ticks = sum(bool(_TICK.fullmatch(line.text)) for line in lines)
    if not is_figure and ticks < _FEWEST_TICKS:
        return lines
    cells = _table_cells(lines)
    kept = []
    for _, grouped in groupby(lines, key=lambda line: line.block):
        block = list(grouped)
        kept += block if _is_statement(block) else [line for line in block if id(line) in cells]
    return kept


def _is_statement(block: list[Line]) -> bool:
    text = " ".join(line.text for line in block)
    words = _WORD.findall(text)
    if CAPTION.match(text) or (_COUNT.search(text) and words):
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
        if _WORD.search(name.text) and any(character.isdigit() for value in values for character in value.text):
            by_shape[len(level)].append(level)
    cells: set[int] = set()
    for rows in by_shape.values():
        if len(rows) >= 3:
            top = min(row[0].box.top for row in rows) - 3 * rows[0][0].size
            bottom = max(row[0].box.bottom for row in rows)
            cells.update(id(line) for line in lines if top <= line.box.top <= bottom)
    return cells
