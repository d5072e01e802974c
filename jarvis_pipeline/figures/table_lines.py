"""Cutting the lines of a table into phrases, which are its cells or their parts."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise

from jarvis_pipeline.convert.printed.page import Box, Span
from jarvis_pipeline.figures.geometry import union
from jarvis_pipeline.figures.text import TextLine, text_line

_WIDEST_SPACE = 0.55
"""As a share of the type's size. A wider gap may be one between columns."""
_PADDED_PART = re.compile(r"\S+(?:\s\S+)*")
_NUMBER = re.compile(r"[<>≤≥~=$€£(\[ ]*[-+−–\ufffd]? ?[.·]?\d")
_LONG_WORD = re.compile(r"[^\W\d_]{4}")
_TIES = ("±", "×")


@dataclass(frozen=True, eq=False)
class TableLine:
    """The phrases on one baseline of a table, from left to right."""

    phrases: list[TextLine]

    @cached_property
    def box(self) -> Box:
        return union(phrase.box for phrase in self.phrases)

    @cached_property
    def _main(self) -> TextLine:
        return max(self.phrases, key=lambda phrase: phrase.size)

    @property
    def baseline(self) -> float:
        return self._main.baseline

    @property
    def size(self) -> float:
        return self._main.size

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)


def is_number(text: str) -> bool:
    """Whether a cell holds a value, such as `−3.2`, `<0.001` or `12 (4–19)`."""
    return bool(_NUMBER.match(text)) and not _LONG_WORD.search(text)


def table_lines(lines: list[TextLine], plumb_rules: list[Box]) -> list[TableLine]:
    """Group lines, which come from the top down, by their baselines."""
    groups: list[list[TextLine]] = []
    for line in lines:
        if groups and line.baseline - groups[-1][0].baseline < 0.42 * max(line.size, groups[-1][0].size):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [TableLine(phrases) for group in groups if (phrases := _phrases(group, plumb_rules))]


def _phrases(lines: list[TextLine], plumb_rules: list[Box]) -> list[TextLine]:
    height = lines[0].baseline - 0.3 * lines[0].size
    borders = [rule.left for rule in plumb_rules if rule.top < height < rule.bottom]
    runs: list[list[Span]] = []
    last = None
    for line in sorted(lines, key=lambda line: line.box.left):
        for span in chain.from_iterable(map(_unpadded, line.spans)):
            if span.text.strip():
                if last is None or _is_gap(last, span, line.size, borders):
                    runs.append([])
                last = span
            if runs:
                runs[-1].append(span)
    phrases = (text_line(run, lines[0].block) for run in runs)
    return [phrase for phrase in phrases if phrase.text]


def _is_gap(left: Span, right: Span, size: float, borders: list[float]) -> bool:
    gap = right.box.left - left.box.right
    if gap > 0.1 * size and any(left.box.right - 1 < border < right.box.left + 1 for border in borders):
        return True
    is_tied = left.text.endswith(_TIES) or right.text.startswith(_TIES)
    return gap > (1.2 if is_tied else _WIDEST_SPACE) * size


def _unpadded(span: Span) -> list[Span]:
    """The span cut at its ends and at runs of spaces, with the spaces as spans of their own."""
    text = span.text
    if not text.strip() or (text == text.strip() and "  " not in text):
        return [span]
    cuts = sorted({0, len(text), *(edge for part in _PADDED_PART.finditer(text) for edge in part.span())})
    return [part_of(span, start, end) for start, end in pairwise(cuts)]


def part_of(span: Span, start: int, end: int) -> Span:
    """Some characters of a span. Their place is estimated, with a space half as wide as any other character."""

    def width(text: str) -> float:
        return len(text) - text.count(" ") / 2

    scale = span.box.width / width(span.text)
    left, right = (span.box.left + scale * width(span.text[:edge]) for edge in (start, end))
    return replace(span, text=span.text[start:end], box=Box(left, span.box.top, right, span.box.bottom))
