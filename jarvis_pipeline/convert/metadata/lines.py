"""A page as lines of type, cleaned of line numbers and with accents put back on their letters."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import pymupdf

from jarvis_core.text.strings import one_line

_ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘˙˚˝¯¸˛", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u0307\u030a\u030b\u0304\u0327\u0328", strict=True)
)
_DETACHED = re.compile(rf"([^\W\d]?)( ?)([{''.join(_ACCENTS)}])( ?)([^\W\d]?)")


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

    @property
    def y(self) -> float:
        return self.main.baseline

    @property
    def size(self) -> float:
        return self.main.size

    @cached_property
    def text(self) -> str:
        """Without a footnote mark at its end."""
        last = self.spans[-1]
        footnote = self._is_mark(last) and last.baseline < self.y and re.fullmatch(r"\W+|\d|[a-z]\)", last.text.strip())
        return self._joined([span.text for span in self.spans[: -1 if footnote else None]])

    @cached_property
    def unmarked(self) -> str:
        """With commas for affiliation marks."""
        return self._joined(["," if self._is_mark(span) else span.text for span in self.spans])

    def overlaps(self, left: float, right: float) -> bool:
        return self.left < right and self.right > left

    def _is_mark(self, span: Span) -> bool:
        text = span.text.strip()
        raised = self.y - span.baseline > 0.15 * self.size
        small = span.size < 0.85 * self.size
        return (
            bool(text)
            and text not in _ACCENTS
            and small
            and (raised or text == "ID" or not re.search(r"[^\W\d]", text))
        )

    def _joined(self, texts: list[str]) -> str:
        gaps = [0.0, *(b.left - a.right for a, b in pairwise(self.spans))]
        spaced = (" " * (gap > 0.15 * self.size) + text for gap, text in zip(gaps, texts, strict=False))
        return with_accents(one_line("".join(spaced)))


def page_lines(page: pymupdf.Page) -> list[Line]:
    """Horizontal lines in the order they were drawn."""
    pieces = []
    for block in page.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        for line in block["lines"]:
            spans = [
                Span(s["text"], s["size"], s["font"], bool(s["flags"] & 16), s["bbox"][0], s["bbox"][2], s["origin"][1])
                for s in line["spans"]
            ]
            if line["dir"][0] > 0.99 and any(span.text.strip() for span in spans):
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
    """TeX prints `M¨uller`, and some publishers `Mu¨ller`."""

    def attach(match: re.Match[str]) -> str:
        before, space_before, accent, space_after, after = match.groups()

        def fit(letter: str) -> int:
            combined = unicodedata.normalize("NFC", letter.replace("ı", "i") + _ACCENTS[accent])
            return (
                0 if len(combined) != 1 or not letter else 2 if combined < "\u0100" else 1 if combined < "\u0180" else 0
            )

        if fit(after) and fit(after) >= fit(before) and not (space_after and fit(before)):
            return (
                before
                + space_before * (after.isupper() and not before.isupper())
                + after.replace("ı", "i")
                + _ACCENTS[accent]
            )
        if fit(before):
            return before.replace("ı", "i") + _ACCENTS[accent] + space_after + after
        return match[0]

    return unicodedata.normalize("NFC", _DETACHED.sub(attach, text))


def _continues(line: Line, piece: Line) -> bool:
    """A logo or a superscript breaks one line of type into pieces."""
    size = max(line.size, piece.size)
    alike = min(line.size, piece.size) > 0.5 * size
    return alike and abs(line.y - piece.y) < 0.5 * size and -size < piece.left - line.right < 1.6 * size


def _without_line_numbers(pieces: list[list[Span]]) -> list[list[Span]]:
    """A manuscript's line numbers are a column of bare numbers, beside the text, that count up."""
    numbers = [span for spans in pieces for span in {spans[0], spans[-1]} if span.text.strip().isdecimal()]
    unwanted: set[Span] = set()
    for anchor in numbers[:200]:
        column = sorted((s for s in numbers if abs(s.right - anchor.right) < 12), key=lambda span: span.baseline)
        steps = [
            int(b.text[:9]) - int(a.text[:9]) for a, b in pairwise(column) if a.text[:9].strip() and b.text[:9].strip()
        ]
        if steps.count(1) >= 6 or steps.count(5) >= 3:
            unwanted.update(column)
    kept = ([span for span in spans if span not in unwanted] for spans in pieces)
    return [spans for spans in kept if spans]
