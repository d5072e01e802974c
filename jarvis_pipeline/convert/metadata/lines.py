"""A page as lines of type, cleaned of line numbers and with accents put back on their letters."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import pymupdf

from jarvis_core.text.strings import one_line

_ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘˙˚˝¯¸˛", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u0307\u030a\u030b\u0304\u0327\u0328", strict=True)
)
_DETACHED_ACCENT = re.compile(rf"([^\W\d]?)( ?)([{''.join(_ACCENTS)}])( ?)([^\W\d]?)")


@dataclass(frozen=True)
class Span:
    text: str
    size: float
    font: str
    bold: bool
    left: float
    right: float
    baseline: float


@dataclass(frozen=True)
class Line:
    spans: tuple[Span, ...]

    @cached_property
    def main(self) -> Span:
        """The span that sets the line's style: the largest with letters, which suits small capitals too."""
        return max(self.spans, key=lambda span: (any(map(str.isalpha, span.text)), round(span.size), len(span.text)))

    @property
    def left(self) -> float:
        return self.spans[0].left

    @property
    def right(self) -> float:
        return self.spans[-1].right

    @cached_property
    def y(self) -> float:
        return self.main.baseline

    @cached_property
    def size(self) -> float:
        return self.main.size

    @cached_property
    def text(self) -> str:
        """The line's text, without a footnote mark at its end."""
        last = self.spans[-1]
        footnote = self._is_mark(last) and last.baseline < self.y and re.fullmatch(r"\W+|\d|[a-z]\)", last.text.strip())
        spans = self.spans[:-1] if footnote else self.spans
        return self._joined([span.text for span in spans])

    @cached_property
    def unmarked(self) -> str:
        """The line's text, with a comma in place of each affiliation mark."""
        return self._joined(["," if self._is_mark(span) else span.text for span in self.spans])

    def overlaps(self, left: float, right: float) -> bool:
        return self.left < right and self.right > left

    def _is_mark(self, span: Span) -> bool:
        """Whether the span marks a footnote or an affiliation: small, and raised, an ORCID logo or without letters."""
        text = span.text.strip()
        raised = self.y - span.baseline > 0.15 * self.size
        small = span.size < 0.85 * self.size
        if not text or text in _ACCENTS or not small:
            return False
        return raised or text == "ID" or not re.search(r"[^\W\d]", text)

    def _joined(self, texts: list[str]) -> str:
        gaps = [0.0, *(span.left - before.right for before, span in pairwise(self.spans))]
        spaced = (f" {text}" if gap > 0.15 * self.size else text for gap, text in zip(gaps, texts, strict=False))
        return with_accents(one_line("".join(spaced)))


def page_lines(page: pymupdf.Page) -> list[Line]:
    """Horizontal lines in the order they were drawn."""
    pieces = []
    for block in page.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        for line in block["lines"]:
            spans = [_span(raw) for raw in line["spans"]]
            is_horizontal = line["dir"][0] > 0.99
            if is_horizontal and any(span.text.strip() for span in spans):
                pieces.append(spans)
    lines: list[Line] = []
    for spans in _without_line_numbers(pieces):
        piece = Line(tuple(spans))
        if lines and _continues(lines[-1], piece):
            piece = Line(lines.pop().spans + piece.spans)
        lines.append(piece)
    return [line for line in lines if re.search(r"\w", line.text)]


def body_size(lines: list[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return sizes.most_common(1)[0][0] if sizes else 0


def with_accents(text: str) -> str:
    """Put detached accents back on their letters. TeX prints `M¨uller`, and some publishers `Mu¨ller`."""
    return unicodedata.normalize("NFC", _DETACHED_ACCENT.sub(_attach_accent, text))


def _attach_accent(match: re.Match[str]) -> str:
    before, space_before, accent, space_after, after = match.groups()
    fit_before = _accent_fit(before, accent)
    fit_after = _accent_fit(after, accent)
    if fit_after and fit_after >= fit_before and not (space_after and fit_before):
        starts_word = after.isupper() and not before.isupper()
        space = space_before if starts_word else ""
        return before + space + _accented(after, accent)
    if fit_before:
        return _accented(before, accent) + space_after + after
    return match[0]


def _accent_fit(letter: str, accent: str) -> int:
    """How common the letter is with this accent: 2 in Latin-1, 1 in Latin Extended-A, and 0 otherwise."""
    combined = unicodedata.normalize("NFC", _accented(letter, accent))
    if not letter or len(combined) != 1:
        return 0
    if combined < "\u0100":
        return 2
    return 1 if combined < "\u0180" else 0


def _accented(letter: str, accent: str) -> str:
    return letter.replace("ı", "i") + _ACCENTS[accent]


def _span(raw: dict[str, Any]) -> Span:
    left, _, right, _ = raw["bbox"]
    bold = bool(raw["flags"] & pymupdf.TEXT_FONT_BOLD)
    return Span(raw["text"], raw["size"], raw["font"], bold, left, right, baseline=raw["origin"][1])


def _continues(line: Line, piece: Line) -> bool:
    """Whether the piece belongs to the line. A logo or a superscript breaks one line of type into pieces."""
    size = max(line.size, piece.size)
    alike = min(line.size, piece.size) > 0.5 * size
    return alike and abs(line.y - piece.y) < 0.5 * size and -size < piece.left - line.right < 1.6 * size


def _without_line_numbers(pieces: list[list[Span]]) -> list[list[Span]]:
    """A manuscript's line numbers are a column of bare numbers, beside the text, that count up."""
    numbers = [span for spans in pieces for span in {spans[0], spans[-1]} if span.text.strip().isdecimal()]
    unwanted: set[Span] = set()
    for anchor in numbers[:200]:
        column = [span for span in numbers if abs(span.right - anchor.right) < 12]
        column.sort(key=lambda span: span.baseline)
        digits = [span.text[:9].strip() for span in column]
        steps = [int(lower) - int(upper) for upper, lower in pairwise(digits) if upper and lower]
        if steps.count(1) >= 6 or steps.count(5) >= 3:
            unwanted.update(column)
    kept = []
    for spans in pieces:
        if remaining := [span for span in spans if span not in unwanted]:
            kept.append(remaining)
    return kept
