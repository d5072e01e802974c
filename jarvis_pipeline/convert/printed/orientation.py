"""Turning a page so that most of its text runs from left to right."""

from collections import Counter, defaultdict
from dataclasses import replace

from jarvis_pipeline.convert.printed.page import Box, Line, PrintedPage

_ACROSS = (1, 0)
_DESCENT = 0.22
"""How far below its baseline a span's box ends, as a share of its size."""


def upright(page: PrintedPage) -> PrintedPage:
    """The page without the lines that run another way than most, such as a stamp up the margin or an axis label."""
    lengths: Counter[tuple[int, int]] = Counter()
    for line in page.lines:
        lengths[_direction(line)] += round(max(line.box.width, line.box.height))
    direction = max(lengths, key=lengths.__getitem__, default=_ACROSS)
    lines = [line for line in page.lines if _direction(line) == direction]
    if direction == _ACROSS:
        return replace(page, lines=lines)
    sheet = _turned_box(Box(0, 0, page.width, page.height), direction, page)
    return PrintedPage(page.number, sheet.width, sheet.height, [_turned_line(line, page) for line in lines])


def by_direction(page: PrintedPage) -> list[PrintedPage]:
    """The page once for each direction of writing, turned upright and with only those lines. The fullest is first."""
    groups: dict[tuple[int, int], list[Line]] = defaultdict(list)
    for line in page.lines:
        groups[_direction(line)].append(line)
    ordered = sorted(groups.values(), key=lambda lines: -sum(len(line.text) for line in lines))
    return [upright(replace(page, lines=lines)) for lines in ordered]


def _direction(line: Line) -> tuple[int, int]:
    return round(line.direction[0]), round(line.direction[1])


def _turned_line(line: Line, page: PrintedPage) -> Line:
    direction = _direction(line)
    spans = []
    for span in line.spans:
        box = _turned_box(span.box, direction, page)
        spans.append(replace(span, box=box, baseline=box.bottom - _DESCENT * span.size))
    return Line(spans, _turned_box(line.box, direction, page), _ACROSS, line.block)


def _turned_box(box: Box, direction: tuple[int, int], page: PrintedPage) -> Box:
    if direction == (0, -1):
        return Box(page.height - box.bottom, box.left, page.height - box.top, box.right)
    if direction == (0, 1):
        return Box(box.top, page.width - box.right, box.bottom, page.width - box.left)
    return Box(page.width - box.right, page.height - box.bottom, page.width - box.left, page.height - box.top)
