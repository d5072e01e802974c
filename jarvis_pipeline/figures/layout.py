"""A page as captions and tables are looked for on it: turned upright, without running heads, its body text known."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

import pymupdf

from jarvis_pipeline.convert.printed.page import Box, Line, PrintedPage
from jarvis_pipeline.figures.geometry import Direction, holds_middle, turned
from jarvis_pipeline.figures.graphics import Graphics, level_rules
from jarvis_pipeline.figures.labels import read_label
from jarvis_pipeline.figures.text import LineJoiner, TextLine, direction_of, upright_lines

_MARGIN_SHARE = 0.085
_DIGITS = re.compile(r"[\d\s]+")
_TYPED_RULE = re.compile(r"[-._=—– ]{15,}")
_SAMPLED_PAGES = 12
_MAX_LINES = 5000


@dataclass(frozen=True)
class BodyStyle:
    """How a paper's paragraphs are set."""

    size: float = 10
    width: float = 230
    """Of a full line."""
    leading: float = 12
    """The distance between baselines."""


@dataclass(frozen=True, eq=False)
class Layout:
    """The part of a page whose text runs in one direction, in coordinates in which that text is upright."""

    number: int
    direction: Direction
    area: Box
    """The page between its running head and its running foot."""
    lines: list[TextLine]
    """From the top down."""
    typed_rules: list[Box]
    """The rules that are set as rows of dots or dashes."""
    turned_text: list[Box]
    """The lines that run in other directions."""
    body: BodyStyle
    graphics: Graphics

    @cached_property
    def _rules(self) -> list[Box]:
        return [turned(rule, self.direction) for rule in self.graphics.rules]

    @cached_property
    def level_rules(self) -> list[Box]:
        return [rule for rule in level_rules(self._rules + self.typed_rules) if holds_middle(self.area, rule)]

    @cached_property
    def plumb_rules(self) -> list[Box]:
        return [rule for rule in self._rules if rule.height > max(rule.width, 4)]

    @cached_property
    def pictures(self) -> list[Box]:
        boxes = (turned(picture, self.direction) for picture in self.graphics.pictures)
        return [box for box in boxes if holds_middle(self.area, box)]

    @cached_property
    def paragraph_lines(self) -> list[TextLine]:
        """The full lines of the body text."""
        return [line for line in self.lines if self.is_paragraph_line(line)]

    def is_paragraph_line(self, line: TextLine) -> bool:
        if abs(line.size - self.body.size) > 0.3 or line.box.width < 0.8 * self.body.width:
            return False
        return is_prose(line)


def is_prose(line: TextLine) -> bool:
    return len(line.text) >= 25 and sum(map(str.islower, line.text)) > 0.4 * len(line.text)


class Paper:
    """A paper's layouts, each made when it is first asked for."""

    def __init__(self, document: pymupdf.Document, pages: list[PrintedPage]) -> None:
        self.pages = {page.number: page for page in pages}
        self.joiner = LineJoiner(pages)
        self._graphics = {page.number: Graphics(document, page.number) for page in pages}
        self._layouts: dict[tuple[int, Direction], Layout] = {}

    def layout(self, number: int, direction: Direction) -> Layout:
        if (number, direction) not in self._layouts:
            page = self.pages[number]
            area = self._area(page)
            printed = [line for line in page.lines[:_MAX_LINES] if holds_middle(area, line.box)]
            lines = _without_line_numbers(upright_lines(printed, direction))
            typed = [line for line in lines if _TYPED_RULE.fullmatch(line.text)]
            lines = [line for line in lines if not _TYPED_RULE.fullmatch(line.text)]
            self._layouts[number, direction] = Layout(
                number=number,
                direction=direction,
                area=turned(area, direction),
                typed_rules=[_underline(line) for line in typed],
                lines=sorted(lines, key=lambda line: (line.baseline, line.box.left)),
                turned_text=[turned(line.box, direction) for line in printed if direction_of(line) != direction],
                body=self._body,
                graphics=self._graphics[number],
            )
        return self._layouts[number, direction]

    @cached_property
    def _body(self) -> BodyStyle:
        # The last third is left out, since a long reference list can outweigh the text.
        pages = list(self.pages.values())[: 2 * len(self.pages) // 3 + 1]
        sample = pages[:: len(pages) // _SAMPLED_PAGES + 1]
        lines = [line for page in sample for line in page.lines if len(line.text) > 30 and not read_label(line.text)]
        sizes = [round(line.size, 1) for line in lines]
        if len(lines) < 3:
            return BodyStyle()
        size = Counter(sizes).most_common(1)[0][0]
        boxes = [line.box for line, line_size in zip(lines, sizes, strict=True) if line_size == size]
        steps = [lower.top - upper.top for upper, lower in pairwise(boxes) if size < lower.top - upper.top < 3 * size]
        return BodyStyle(size, median(box.width for box in boxes), median(steps or [1.2 * size]))

    @cached_property
    def _running_lines(self) -> set[tuple[str, int]]:
        counts: Counter[tuple[str, int]] = Counter()
        for page in self.pages.values():
            counts.update({_signature(line) for line in _in_margins(page)})
        return {signature for signature, count in counts.items() if count >= max(2, len(self.pages) / 4)}

    def _area(self, page: PrintedPage) -> Box:
        outer = _in_margins(page)
        running = [line.box for line in outer if _signature(line) in self._running_lines]
        # A page number may be level with a caption, and the caption of a long table is repeated like a running head.
        for label in (line.box for line in outer if read_label(line.text)):
            running = [box for box in running if not label.top < box.bottom < page.height / 2]
        top = max((box.bottom for box in running if box.top < page.height / 2), default=0)
        bottom = min((box.top for box in running if box.top > page.height / 2), default=page.height)
        return Box(0, top, page.width, bottom)


def _underline(line: TextLine) -> Box:
    return Box(line.box.left, line.baseline, line.box.right, line.baseline)


def _in_margins(page: PrintedPage) -> list[Line]:
    margin = _MARGIN_SHARE * page.height
    outer = (line for line in page.lines if line.box.bottom < margin or line.box.top > page.height - margin)
    return [line for line in outer if line.direction[0] > 0.9]


def _signature(line: Line) -> tuple[str, int]:
    return _DIGITS.sub("", line.text), round(line.box.top / 3)


def _without_line_numbers(lines: list[TextLine]) -> list[TextLine]:
    """Line numbers stand to the left of all other text, and beside lines of prose."""
    margin = min((line.box.left for line in lines if not line.text.isdigit()), default=0)
    numbers = {line for line in lines if line.text.isdigit() and line.box.right < margin}
    baselines = {round(line.baseline) for line in numbers}
    numbered = sum(len(line.text) > 60 and round(line.baseline) in baselines for line in lines)
    return [line for line in lines if line not in numbers] if numbered >= 3 else lines
