"""Lines of text that are turned upright, and their words with exponents and line breaks mended."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from jarvis_pipeline.convert.printed.page import Box, Line, PrintedPage, Span
from jarvis_pipeline.figures.geometry import UPRIGHT, Direction, turned
from jarvis_pipeline.figures.symbols import with_true_signs

_EXPONENT = re.compile(r"[-+−–\ufffd]? ?\d|[-−–]$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"([^\W\d_]{2,40})[-‐]$")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]|\u00ad(?=.)")


@dataclass(frozen=True, eq=False)
class TextLine:
    """Spans that follow each other on one baseline."""

    spans: list[Span]
    text: str
    box: Box
    """From the size and the baseline, since the heights that fonts declare are often far too large."""
    baseline: float
    size: float
    font: str
    block: int


def text_line(spans: list[Span], block: int) -> TextLine:
    """The line of these spans, of which at least one is not blank."""
    inked = [span for span in spans if span.text.strip()]
    largest = max(span.size for span in inked)
    main = max((span for span in inked if span.size >= 0.8 * largest), key=lambda span: len(span.text))
    left, right = min(span.box.left for span in inked), max(span.box.right for span in inked)
    box = Box(left, main.baseline - 0.75 * main.size, right, main.baseline + 0.2 * main.size)
    return TextLine(spans, _text_of(spans), box, main.baseline, main.size, main.font, block)


def direction_of(line: Line) -> Direction | None:
    """The direction of a line, or None for a slanted one such as a watermark."""
    cosine, sine = line.direction
    return (round(cosine), round(sine)) if min(abs(cosine), abs(sine)) < 0.05 else None


def upright_lines(lines: Iterable[Line], direction: Direction) -> list[TextLine]:
    """The lines that run in one direction. PyMuPDF ends a line at any wide space, and such parts are joined."""
    joined: list[TextLine] = []
    for line in lines:
        if direction_of(line) != direction:
            continue
        part = text_line([with_true_signs(span) for span in _upright_spans(line, direction)], line.block)
        if joined and _follows(joined[-1], part):
            joined[-1] = text_line(joined[-1].spans + part.spans, joined[-1].block)
        else:
            joined.append(part)
    return [line for line in joined if line.text and line.size > 1]


def _follows(line: TextLine, part: TextLine) -> bool:
    size = max(line.size, part.size)
    gap = part.box.left - line.box.right
    widest_gap = 1.5 * size if line.block == part.block else 0.5 * size
    return abs(line.baseline - part.baseline) < 0.5 * size and -size < gap < widest_gap and len(line.spans) < 200


def _upright_spans(line: Line, direction: Direction) -> list[Span]:
    if direction == UPRIGHT:
        return line.spans
    # A span records the height of its origin, which is not the baseline of turned text. Its box gives that.
    boxes = [turned(span.box, direction) for span in line.spans]
    return [
        replace(span, box=box, baseline=box.bottom - 0.22 * box.height)
        for span, box in zip(line.spans, boxes, strict=True)
    ]


def _text_of(spans: list[Span]) -> str:
    parts = [spans[0].text]
    for index, (before, span) in enumerate(pairwise(spans), 1):
        if _is_raised_after_number(before, span) and _EXPONENT.match(
            "".join(part.text for part in spans[index : index + 2])
        ):
            parts.append("^")
        elif span.box.left - before.box.right > 0.2 * max(before.size, span.size):
            parts.append(" ")
        parts.append(span.text)
    return _INVISIBLE.sub("", " ".join("".join(parts).split()))


def _is_raised_after_number(before: Span, span: Span) -> bool:
    is_raised = before.baseline - span.baseline > 0.15 * before.size and span.size < 0.9 * before.size
    return is_raised and before.text[-1:].isdigit()


class LineJoiner:
    """Joins lines into one text. The paper's own spelling tells whether a hyphen at a line's end is kept."""

    def __init__(self, pages: list[PrintedPage]) -> None:
        self._pages = pages

    @cached_property
    def _words(self) -> set[str]:
        tokens = {token for page in self._pages for line in page.lines for token in line.text.lower().split()}
        return set(_WORD.findall(" ".join(tokens)))

    def join(self, lines: Iterable[str]) -> str:
        text = ""
        for line in filter(None, lines):
            text = self._join_two(text, line) if text else line
        return text.replace("\u00ad", "")

    def _join_two(self, text: str, line: str) -> str:
        broken, rest = _BROKEN_WORD.search(text[-41:]), _WORD.match(line)
        if broken and rest and line[0].islower() and not self._is_compound(broken[1].lower(), rest[0].lower()):
            return text[:-1] + line
        is_tied = text[-1] in "-‐–/\u00ad" and text[-2:-1].strip()
        return text + line if is_tied else f"{text} {line}"

    def _is_compound(self, start: str, end: str) -> bool:
        return start + end not in self._words and f"{start}-{end}" in self._words
