"""A page's own lines, without what is stamped on it or printed around it."""

import re
from dataclasses import dataclass, replace
from statistics import median

from jarvis_core.text.strings import one_line
from jarvis_pipeline.convert.printed.line_numbers import with_numbers_apart, without_own_line_numbers
from jarvis_pipeline.convert.printed.page import MARGIN, Line, PrintedPage
from jarvis_pipeline.convert.printed.paragraphs import CAPTION
from jarvis_pipeline.convert.printed.watermarks import is_slanted, without_watermarks

_PAGE_NUMBER_EDGE = 0.22
_END_OF_REFERENCE = re.compile(r"[\d ,:;()–-]+\)\.")
"""The quick read takes any block without letters for a page number."""


@dataclass(frozen=True)
class CleanPage:
    page: PrintedPage
    has_line_numbers: bool
    watermarks: list[Line]


def clean_page(printed: PrintedPage, margins: str) -> CleanPage:
    """`margins` is the text near the page's edges that other pages have too."""
    legible = replace(printed, lines=_distinct([line for line in printed.lines if _is_legible(line)]))
    # On a very crooked scan every line slants.
    is_crooked = 2 * sum(len(line.text) for line in legible.lines if is_slanted(line)) > _length(legible.lines)
    unstamped = legible if is_crooked and len(legible.lines) > 3 else without_watermarks(legible)
    apart = with_numbers_apart(unstamped)
    unnumbered = without_own_line_numbers(apart)
    has_line_numbers = len(unnumbered.lines) < len(apart.lines)
    return CleanPage(
        page=_without_running_text(unnumbered if has_line_numbers else unstamped, margins),
        has_line_numbers=has_line_numbers,
        watermarks=_without(legible.lines, unstamped.lines),
    )


def _length(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines)


def _is_legible(line: Line) -> bool:
    """A font with no character map gives nothing but U+FFFD."""
    text = line.text
    return "\ufffd" not in text or 2 * text.count("\ufffd") < len("".join(text.split()))


def _distinct(lines: list[Line]) -> list[Line]:
    """The lines without those that are printed over themselves, to look bold or to cast a shadow."""
    seen: dict[str, Line] = {}
    kept = []
    for line in lines:
        twin = seen.get(line.text)
        if not twin or abs(twin.box.left - line.box.left) > 1.5 or abs(twin.box.top - line.box.top) > 1.5:
            seen[line.text] = line
            kept.append(line)
    return kept


def _without_running_text(page: PrintedPage, margins: str) -> PrintedPage:
    repeated = {one_line(line) for line in margins.splitlines()}
    inner_blocks = {line.block for line in page.lines if _inset(line, page) >= MARGIN}
    outer = [line for line in page.lines if line.block not in inner_blocks and one_line(line.text) in repeated]
    lines = _without(page.lines, [line for line in outer if not _END_OF_REFERENCE.fullmatch(line.text)])
    if not lines:
        return page
    for edge in _first_and_last_rows(lines):
        if all(_is_running(line, page, repeated) for line in edge):
            lines = _without(lines, edge) or lines
    return replace(page, lines=lines)


def _without(lines: list[Line], unwanted: list[Line]) -> list[Line]:
    identities = set(map(id, unwanted))
    return [line for line in lines if id(line) not in identities]


def _first_and_last_rows(lines: list[Line]) -> list[list[Line]]:
    """The top row and the bottom row, if a gap parts them from the rest and they are in no larger type.

    Each chapter of a book may open a page with the same heading.
    """
    size = median(line.size for line in lines)
    ordered = sorted((line for line in lines if line.direction[0] > 0.9), key=lambda line: line.spans[0].baseline)
    rows = []
    for inwards in (ordered, ordered[::-1]):
        distances = [abs(line.spans[0].baseline - inwards[0].spans[0].baseline) for line in inwards]
        count = sum(distance < 0.5 * size for distance in distances)
        row = inwards[:count]
        if count < len(inwards) and distances[count] > 1.8 * size and all(line.size <= 1.1 * size for line in row):
            rows.append(row)
    return rows


def _is_running(line: Line, page: PrintedPage, repeated: set[str]) -> bool:
    if len(line.text) <= 4 and line.text.isdecimal():
        return _inset(line, page) < _PAGE_NUMBER_EDGE
    return one_line(line.text) in repeated and not CAPTION.match(line.text) and not line.text.endswith(".")


def _inset(line: Line, page: PrintedPage) -> float:
    """How far into the page the line reaches from the nearest edge, as a share of the page."""
    height = max(page.height, 1)
    width = max(page.width, 1)
    sideways = 1.4 * min(line.box.right, width - line.box.left) / width
    return min(line.box.bottom / height, 1 - line.box.top / height, sideways)
