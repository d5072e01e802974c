"""A page's own lines, without what is stamped on it or printed around it."""

from dataclasses import dataclass, replace
from statistics import median

from jarvis_core.text.strings import squash
from jarvis_pipeline.convert.printed.line_numbers import with_numbers_apart, without_own_line_numbers
from jarvis_pipeline.convert.printed.page import Line, PrintedPage
from jarvis_pipeline.convert.printed.watermarks import is_slanted, without_watermarks

_MARGIN = 0.085
"""Repeated text this near an edge, as a share of the page, is a running head."""
_EDGE = 0.16
"""Repeated text this near an edge is a running head if it stands apart from the rest."""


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
    kept = set(map(id, unstamped.lines))
    apart = with_numbers_apart(unstamped)
    unnumbered = without_own_line_numbers(apart)
    has_line_numbers = len(unnumbered.lines) < len(apart.lines)
    return CleanPage(
        page=_without_running_text(unnumbered if has_line_numbers else unstamped, margins),
        has_line_numbers=has_line_numbers,
        watermarks=[line for line in legible.lines if id(line) not in kept],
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
    repeated = {squash(line) for line in margins.splitlines()}
    near_edge = [line for line in page.lines if _inset(line, page) < _EDGE]
    suspects = {id(line) for line in near_edge if squash(line.text) in repeated or _is_page_number(line)}
    body = [line for line in page.lines if id(line) not in suspects]
    if not body:
        return page
    body_size = median(line.spans[0].size for line in body)
    upright = [line for line in body if line.direction[0] > 0.9] or body
    top = min(line.spans[0].baseline for line in upright)
    bottom = max(line.spans[0].baseline for line in upright)

    def is_running(line: Line) -> bool:
        baseline = line.spans[0].baseline
        is_outside = not top - 1.8 * body_size < baseline < bottom + 1.8 * body_size
        if _inset(line, page) < _MARGIN and squash(line.text) in repeated:
            return is_outside or len(line.text) > 3 or line.text.isdecimal()
        # Each chapter of a book may open a page with the same heading.
        return is_outside and line.size <= 1.05 * body_size

    return replace(page, lines=[line for line in page.lines if not (id(line) in suspects and is_running(line))])


def _is_page_number(line: Line) -> bool:
    return len(line.text) <= 4 and line.text.isdecimal()


def _inset(line: Line, page: PrintedPage) -> float:
    """How far into the page the line reaches from the nearest edge, as a share of the page."""
    height = max(page.height, 1)
    width = max(page.width, 1)
    sideways = 1.4 * min(line.box.right, width - line.box.left) / width
    return min(line.box.bottom / height, 1 - line.box.top / height, sideways)
