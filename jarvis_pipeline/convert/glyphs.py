"""A page's characters, each with what tells the text apart from a watermark, an exponent or a line number."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile
from typing import Any

import pymupdf

_PROSE_LETTERS = 25
_SAME_EDGE_POINTS = 2
_FEWEST_LINE_NUMBERS = 3
_NEAREST_COLUMN_POINTS = 100


@dataclass(frozen=True, slots=True)
class Glyph:
    char: str
    x: float
    y: float
    """With `x`, the point that a mark must cover."""
    box: tuple[float, float, float, float]
    baseline: float
    size: float
    angle: int
    """The direction of writing in degrees, from 0 to 359."""
    is_faint: bool
    line: int

    @property
    def left(self) -> float:
        return self.box[0]

    @property
    def right(self) -> float:
        return self.box[2]


def glyphs_of(page: pymupdf.Page) -> list[Glyph]:
    blocks = page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]
    glyphs = []
    lines = (line for block in blocks for line in block["lines"])
    for number, line in enumerate(lines):
        cosine, sine = line["dir"]
        angle = round(math.degrees(math.atan2(sine, cosine))) % 360
        is_faint = all(map(_is_faint, line["spans"]))
        for span in line["spans"]:
            for char in span["chars"]:
                x0, y0, x1, y1 = box = char["bbox"]
                baseline = char["origin"][1]
                # Some fonts claim boxes several lines high; the baseline can be trusted.
                y = baseline - 0.3 * span["size"] if cosine > 0.9 else (y0 + y1) / 2
                glyphs.append(Glyph(char["c"], (x0 + x1) / 2, y, box, baseline, span["size"], angle, is_faint, number))
    return glyphs


def _is_faint(span: dict[str, Any]) -> bool:
    """Whether it is pale or translucent. The invisible text that OCR lays over a scan is neither."""
    darkest = min(pymupdf.sRGB_to_pdf(span["color"] & 0xFFFFFF))
    opacity = span["alpha"] / 255
    return bool(opacity > 0 and opacity * (1 - darkest) < 0.45)


def is_raised(glyph: Glyph, base: Glyph) -> bool:
    """Whether the glyph is set smaller and higher than the base, as an exponent is."""
    rise = (base.baseline - glyph.baseline) / (base.size or 1)
    return glyph.angle == base.angle == 0 and glyph.size < 0.9 * base.size and 0.15 < rise < 0.7


def line_number_indexes(glyphs: list[Glyph]) -> set[int]:
    """The indexes of the digits that number the page's lines: a column of counting numbers beside its prose."""
    numbers: list[list[int]] = []
    prose: list[list[Glyph]] = []
    level = (index for index, glyph in enumerate(glyphs) if glyph.angle == 0 and not glyph.char.isspace())
    for _, grouped in groupby(level, lambda index: glyphs[index].line):
        line = list(grouped)
        number = _number_at_start(line, glyphs) or _number_at_start(line[::-1], glyphs)[::-1]
        if number:
            numbers.append(number)
        if len(line) >= _PROSE_LETTERS:
            prose.append([glyphs[index] for index in line if index not in number])
    found = set()
    for column in _columns(numbers, glyphs):
        digits = [index for number in column for index in number]
        values = [int("".join(glyphs[index].char for index in number)) for number in column]
        if _counts_up(values) and _is_beside([glyphs[index] for index in digits], prose, max(values) - min(values)):
            found.update(digits)
    return found


def _number_at_start(line: list[int], glyphs: list[Glyph]) -> list[int]:
    """The digits that the line begins with, if they are all of it or more than a space parts them from the rest."""
    number: list[int] = []
    for index in takewhile(lambda index: glyphs[index].char.isdecimal(), line[:6]):
        if number and _are_apart(glyphs[number[-1]], glyphs[index]):
            break
        number.append(index)
    if not 0 < len(number) <= 5:
        return []
    return number if number == line or _are_apart(glyphs[number[-1]], glyphs[line[len(number)]]) else []


def _are_apart(one: Glyph, other: Glyph) -> bool:
    return max(other.left - one.right, one.left - other.right) > 0.5 * max(one.size, other.size)


def _columns(numbers: list[list[int]], glyphs: list[Glyph]) -> list[list[list[int]]]:
    """The numbers that stand above each other, each column from the top."""
    columns: defaultdict[float, list[list[int]]] = defaultdict(list)
    start = end = -math.inf
    for number in sorted(numbers, key=lambda number: glyphs[number[0]].left):
        if glyphs[number[0]].left > end + _SAME_EDGE_POINTS:
            start = glyphs[number[0]].left
        end = max(end, glyphs[number[-1]].right)
        columns[start].append(number)
    return [sorted(column, key=lambda number: glyphs[number[0]].y) for column in columns.values()]


def _counts_up(values: list[int]) -> bool:
    """Whether the numbers rise in ones, fives or tens. A page number above or below them may break the run."""
    steps = [after - before for before, after in pairwise(values)]
    regular = max(map(steps.count, (1, 5, 10)))
    return regular >= max(_FEWEST_LINE_NUMBERS - 1, 0.7 * len(steps))


def _is_beside(digits: list[Glyph], prose: list[list[Glyph]], counted: int) -> bool:
    """Whether the column stands beside the prose and has counted its lines.

    Prose runs through a table's column, and a numbered list has more lines than numbers.
    """
    left = min(digit.left for digit in digits)
    right = max(digit.right for digit in digits)
    crossing = sum(line[0].left < right and line[-1].right > left for line in prose)
    level = [line for line in prose if digits[0].y < line[0].y < digits[-1].y]
    gaps = [max(line[0].left - right, left - line[-1].right) for line in level]
    adjacent = sum(gap < _NEAREST_COLUMN_POINTS for gap in gaps)
    return len(prose) >= _FEWEST_LINE_NUMBERS and crossing <= 0.1 * len(prose) and adjacent <= 1.3 * counted + 1
