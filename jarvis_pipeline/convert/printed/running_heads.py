"""Removing running heads, footers and page numbers."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from statistics import median

from jarvis_pipeline.convert.printed.page import Line, PrintedPage

_MARGIN_SHARE = 0.14
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_PAGE_NUMBER = re.compile(r"[-–—|· ]*(\d{1,6})[-–—|· ]*")


@dataclass(frozen=True, slots=True)
class _Signature:
    """What stays the same from page to page: a line's letters, or how far its number is from the page's own."""

    content: str | int
    height: int
    """In steps of four points."""


def without_running_heads(pages: list[PrintedPage]) -> list[PrintedPage]:
    repeats: Counter[_Signature] = Counter()
    for page in pages:
        repeats.update({_signature(line, page) for margin in _margins(page) for line in margin})
    many = max(3, len(pages) // 3)
    cleaned = []
    for page in pages:
        unwanted = {id(line) for margin in _margins(page) for line in _running_lines(margin, page, repeats, many)}
        cleaned.append(replace(page, lines=[line for line in page.lines if id(line) not in unwanted]))
    return cleaned


def _margins(page: PrintedPage) -> list[list[Line]]:
    """The lines near the top and those near the bottom, each from the edge inwards."""
    top = [line for line in page.lines if line.box.top < _MARGIN_SHARE * page.height]
    bottom = [line for line in page.lines if line.box.bottom > (1 - _MARGIN_SHARE) * page.height]
    return [sorted(top, key=lambda line: line.box.top), sorted(bottom, key=lambda line: -line.box.bottom)]


def _signature(line: Line, page: PrintedPage) -> _Signature:
    text = line.text
    number = _PAGE_NUMBER.fullmatch(text)
    content = int(number[1]) - page.number if number else _NOT_LETTERS.sub("", text) or text
    return _Signature(content, round(line.spans[0].baseline / 4))


def _running_lines(margin: list[Line], page: PrintedPage, repeats: Counter[_Signature], many: int) -> list[Line]:
    """A line that is on many pages counts anywhere in the margin. One on few must stand apart, at the very edge."""
    counts = [_count(_signature(line, page), repeats) for line in margin]
    frequent = [line for line, count in zip(margin, counts, strict=True) if count >= many and len(line.text) > 12]
    others = [line for line, count in zip(margin, counts, strict=True) if count < many]
    frequent = [line for line in frequent if not any(_are_in_one_paragraph(line, other) for other in others)]
    outermost = 0
    for end in _band_ends(margin):
        band = list(zip(margin[outermost:end], counts[outermost:end], strict=True))
        if not _is_running_band(band, page, many):
            break
        outermost = end
    return frequent + margin[:outermost]


def _are_in_one_paragraph(line: Line, other: Line) -> bool:
    """Entries of a list may differ in nothing but their numbers, and stand at the same height on many pages."""
    distance = abs(line.spans[0].baseline - other.spans[0].baseline)
    overlap = line.box.left < other.box.right and other.box.left < line.box.right
    return overlap and abs(line.size - other.size) < 0.1 and 0.5 * line.size < distance < 1.5 * line.size


def _count(signature: _Signature, repeats: Counter[_Signature]) -> int:
    return sum(repeats[_Signature(signature.content, signature.height + shift)] for shift in (-1, 0, 1))


def _band_ends(margin: list[Line]) -> list[int]:
    """The indexes before which the margin has a gap wider than that between a paragraph's lines."""
    ends = []
    for index in range(1, len(margin)):
        distance = abs(margin[index].spans[0].baseline - margin[index - 1].spans[0].baseline)
        if distance > 1.5 * margin[index - 1].size:
            ends.append(index)
    return [*ends, len(margin)] if margin else []


def _is_running_band(band: list[tuple[Line, int]], page: PrintedPage, many: int) -> bool:
    """Whether the lines, each given with the number of pages that have it, are a head or a footer."""
    if all(count >= many for _, count in band):
        return True
    repeated = [line for line, count in band if count >= 2]
    if not repeated:
        return False
    # Each chapter of a thesis may open a page with the same heading.
    if min(line.size for line in repeated) > 1.25 * median(line.spans[0].size for line in page.lines):
        return False
    baselines = [line.spans[0].baseline for line, _ in band]
    is_one_line = max(baselines) - min(baselines) < 4
    has_page_number = any(_PAGE_NUMBER.fullmatch(line.text) for line in repeated)
    return len(repeated) == len(band) or (is_one_line and (has_page_number or 2 * len(repeated) >= len(band)))
