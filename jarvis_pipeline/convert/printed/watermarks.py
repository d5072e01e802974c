"""Removing the slanted or faint text that is stamped over a page."""

from dataclasses import replace
from statistics import median

from jarvis_pipeline.convert.printed.page import Box, Line, PrintedPage

_MOST_SLANT = 0.09
"""The sine of about five degrees. The lines of a crooked scan slant by less."""
_GREY = 0.45
_FAINT = 0.7
_WHITE = 0.99


def without_watermarks(page: PrintedPage) -> PrintedPage:
    straight = [line for line in page.lines if not is_slanted(line)]
    dark = [line for line in straight if line.spans[0].lightness < _GREY]
    # A page that is mostly pale is a slide, or a scan with an invisible text layer.
    if 2 * len(dark) < len(straight) or not dark:
        return replace(page, lines=straight)
    body_size = median(line.spans[0].size for line in dark)
    lines = [_without_hidden_spans(line, dark) for line in straight if not _is_faint_stamp(line, dark, body_size)]
    return replace(page, lines=[line for line in lines if line])


def is_slanted(line: Line) -> bool:
    return min(map(abs, line.direction)) > _MOST_SLANT


def _is_faint_stamp(line: Line, dark: list[Line], body_size: float) -> bool:
    """Pale text that is small and lies on no other text is a part of the page, such as a box on a dark ground.

    White text is always that.
    """
    if line.spans[0].lightness < _GREY:
        return False
    lightness = min(span.lightness for span in line.spans)
    is_large = line.size > 2 * body_size
    if not (_GREY if is_large else _FAINT) <= lightness < _WHITE:
        return False
    return (is_large and lightness >= _FAINT) or any(_lies_on(line.box, other) for other in dark)


def _without_hidden_spans(line: Line, dark: list[Line]) -> Line | None:
    """The line without the white or invisible text that lies on other text, as a typesetter's notes do."""
    if all(span.lightness < _WHITE for span in line.spans):
        return line
    others = [other for other in dark if other is not line]
    white = [span for span in line.spans if span.lightness >= _WHITE]
    if not any(_lies_on(span.box, other) for span in white for other in others):
        return line
    spans = [span for span in line.spans if span.lightness < _WHITE]
    if not any(span.text.strip() for span in spans):
        return None
    return replace(line, spans=spans, box=replace(line.box, left=spans[0].box.left, right=spans[-1].box.right))


def _lies_on(box: Box, other: Line) -> bool:
    middle = (other.box.top + other.box.bottom) / 2
    overlap = min(box.right, other.box.right) - max(box.left, other.box.left)
    return box.top < middle < box.bottom and overlap > other.spans[0].size
