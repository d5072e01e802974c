"""A document's text as rows in reading order, without watermarks, line numbers and running heads."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from jarvis_pipeline.convert.printed.accents import with_accents_attached
from jarvis_pipeline.convert.printed.bitmap_fonts import restored_text
from jarvis_pipeline.convert.printed.line_numbers import without_line_numbers
from jarvis_pipeline.convert.printed.orientation import upright
from jarvis_pipeline.convert.printed.page import Line, PrintedPage, Span
from jarvis_pipeline.convert.printed.raised import LOWER, RAISE, is_raised, unmarked, with_whole_marks
from jarvis_pipeline.convert.printed.reading_order import columns_in_order
from jarvis_pipeline.convert.printed.running_heads import without_running_heads
from jarvis_pipeline.convert.printed.watermarks import without_watermarks

_ZERO_WIDTH = dict.fromkeys(map(ord, "\u200b\u2060\ufeff"))


@dataclass(frozen=True, slots=True)
class Row:
    """All that stands on one baseline of one column. PyMuPDF may give that as several lines."""

    text: str
    marked_text: str
    """The text with its raised parts marked, as `raised.RAISED` finds them."""
    page: int
    column: int
    """Rows of one column of one page share this number, which rises through the document."""
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool
    """Whether all its words are bold."""
    fonts: frozenset[str]
    widest_gap: float
    """The widest space between two of its parts, in points, apart from that after a list's label."""


def clean_pages(pages: list[PrintedPage]) -> list[PrintedPage]:
    """The pages turned upright, without watermarks, line numbers, running heads and footers."""
    straight = [upright(without_watermarks(page)) for page in pages]
    return without_running_heads(without_line_numbers(straight))


def rows_in_order(pages: list[PrintedPage]) -> list[Row]:
    """The rows of pages that `clean_pages` gave."""
    rows = []
    column = 0
    for page in pages:
        for lines in columns_in_order(page.lines):
            column += 1
            rows += rows_of(lines, page.number, column)
    return rows


def rows_of(lines: list[Line], page: int = 0, column: int = 0) -> list[Row]:
    """The rows of one column's lines, from the top down."""
    rows = [_row(level, page, column) for level in _levels(lines)]
    return [row for row in rows if row.text]


def _levels(lines: list[Line]) -> list[list[Line]]:
    """Group a column's lines by baseline, from the top down, allowing for raised and lowered pieces."""
    anchored = [(max(line.spans, key=_weight), line) for line in lines]
    anchored.sort(key=lambda pair: pair[0].baseline)
    levels: list[list[Line]] = []
    anchor = None
    for span, line in anchored:
        if anchor and span.baseline - anchor.baseline < 0.7 * min(span.size, anchor.size):
            levels[-1].append(line)
            anchor = max(anchor, span, key=_weight)
        else:
            levels.append([line])
            anchor = span
    return [sorted(level, key=lambda line: line.box.left) for level in levels]


def _weight(span: Span) -> float:
    return len(span.text.strip()) * span.size


def _row(lines: list[Line], page: int, column: int) -> Row:
    spans = [span for line in lines for span in line.spans if span.text.strip()]
    main = _main_span(spans)
    marked_text = " ".join(with_whole_marks(_marked_text(lines, main)).split())
    return Row(
        text=unmarked(marked_text).strip(),
        marked_text=marked_text,
        page=page,
        column=column,
        left=_left_edge(spans[0]),
        right=max(line.box.right for line in lines),
        baseline=main.baseline,
        size=main.size,
        is_bold=all(span.is_bold for span in spans),
        fonts=frozenset(span.font for span in spans),
        widest_gap=_widest_gap(spans),
    )


def _widest_gap(spans: list[Span]) -> float:
    has_label = spans[0].box.width < 3 * spans[0].size
    after_label = spans[1:] if has_label else spans
    return max((after.box.left - before.box.right for before, after in pairwise(after_label)), default=0.0)


def _left_edge(span: Span) -> float:
    """Where the first letter is. Some writers indent with spaces."""
    spaces = len(span.text) - len(span.text.lstrip())
    return span.box.left + 0.25 * span.size * spaces


def _main_span(spans: list[Span]) -> Span:
    """The longest span of the largest size that is not rare, so that small capitals and raised text are passed over."""
    if len(spans) == 1:
        return spans[0]
    lengths: dict[float, int] = defaultdict(int)
    for span in spans:
        lengths[span.size] += len(span.text)
    commonest = max(lengths, key=lengths.__getitem__)
    sizes = [size for size in lengths if lengths[size] >= 0.2 * lengths[commonest] and size <= 2 * commonest]
    size = max(sizes, default=commonest)
    return max((span for span in spans if span.size == size), key=lambda span: len(span.text))


def _lacks_space(before: Span, span: Span) -> bool:
    """MuPDF sees no space after a Greek letter or a sign, however wide the gap."""
    return not before.text[-1:].isascii() and span.box.left - before.box.right > 0.17 * max(before.size, span.size)


def _marked_text(lines: list[Line], main: Span) -> str:
    pieces = []
    right = lines[0].box.left
    for line in lines:
        if line.box.left - right > 0.15 * main.size:
            pieces.append(" ")
        right = line.box.right
        for index, span in enumerate(line.spans):
            text = restored_text(span)
            if index and _lacks_space(line.spans[index - 1], span):
                pieces.append(" ")
            if is_raised(span, main.baseline, main.size) and text.strip():
                text = text.replace(text.strip(), RAISE + text.strip() + LOWER, 1)
            pieces.append(text)
    joined = "".join(pieces)
    return joined if joined.isascii() else with_accents_attached(joined.translate(_ZERO_WIDTH))
