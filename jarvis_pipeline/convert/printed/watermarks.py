"""Removing the slanted or faint text that is stamped over a page."""

from dataclasses import replace
from statistics import median

from jarvis_pipeline.convert.printed.page import Line, PrintedPage

_MOST_SLANT = 0.09
"""The sine of about five degrees. The lines of a crooked scan slant by less."""
_GREY = 0.45
_FAINT = 0.7
_WHITE = 0.99


def without_watermarks(page: PrintedPage) -> PrintedPage:
    straight = [line for line in page.lines if min(map(abs, line.direction)) <= _MOST_SLANT]
    dark_sizes = [line.spans[0].size for line in straight if line.spans[0].lightness < _GREY]
    # A page that is mostly pale is a slide, or a scan with an invisible text layer.
    if 2 * len(dark_sizes) <= len(straight):
        return replace(page, lines=straight)
    body_size = median(dark_sizes)
    return replace(page, lines=[line for line in straight if not _is_faint(line, body_size)])


def _is_faint(line: Line, body_size: float) -> bool:
    """White text does not count, since it is a heading or a table's header on a dark ground."""
    if line.spans[0].lightness < _GREY:
        return False
    lightness = min(span.lightness for span in line.spans)
    threshold = _GREY if line.size > 2.5 * body_size else _FAINT
    return threshold <= lightness < _WHITE
