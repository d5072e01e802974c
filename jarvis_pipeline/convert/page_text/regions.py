"""Filling the layout model's regions with the page's own lines."""

from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from statistics import median

from jarvis_pipeline.convert.layout import Region
from jarvis_pipeline.convert.page_text.cleaning import CleanPage
from jarvis_pipeline.convert.page_text.passages import Passage, Typist, as_list_item, rows_of_column
from jarvis_pipeline.convert.page_text.pictures import has_figure_caption, worth_keeping
from jarvis_pipeline.convert.page_text.prose import flowed
from jarvis_pipeline.convert.page_text.tables import mended_table
from jarvis_pipeline.convert.printed.orientation import by_direction
from jarvis_pipeline.convert.printed.page import MARGIN, Box, Line, PrintedPage
from jarvis_pipeline.convert.printed.paragraphs import CAPTION
from jarvis_pipeline.convert.printed.raised import RAISE
from jarvis_pipeline.convert.printed.reading_order import columns_in_order
from jarvis_pipeline.convert.printed.rows import Row, rows_in_order

_RUNNING_TEXT = ("text", "list-item")


@dataclass(frozen=True)
class RegionReading:
    passages: list[Passage]
    lines: list[Line]
    """The page's lines without the labels inside its pictures, in the order in which the PDF draws them."""


@dataclass
class _Filled:
    kind: str
    box: Box
    markdown: str = ""
    lines: list[Line] = field(default_factory=list)


def read_regions(regions: list[Region], clean: CleanPage, typist: Typist) -> RegionReading:
    page = clean.page
    filled = _in_reading_order(_filled(regions, page.lines), page)
    # A stamp before the title would be the paper's first chunk.
    filled.sort(key=lambda region: _is_stamp(region, page))
    is_figure_page = has_figure_caption(page.lines)
    labels = set()
    for region in filled:
        if region.kind == "picture":
            kept = worth_keeping(region.lines, is_figure=is_figure_page)
            labels.update(set(map(id, region.lines)) - set(map(id, kept)))
            region.lines = kept
    if clean.has_line_numbers:
        filled = _with_lines_rejoined(filled)
    passages = [passage for region in filled for passage in _passages(region, clean, typist) if passage.text]
    return RegionReading(passages, [line for line in page.lines if id(line) not in labels])


def _filled(regions: list[Region], lines: list[Line]) -> list[_Filled]:
    """Give each line to the region that covers most of it. Lines in none get regions of their own, at the end."""
    filled = [_Filled(region.kind, region.box, region.markdown) for region in regions]
    # A table or a caption may lie within a picture, and then has the first claim.
    smallest_first = sorted(filled, key=lambda region: region.box.width * region.box.height)
    strays: dict[int, _Filled] = {}
    for line in lines:
        core = _core(line)
        shares = [min(_covered_share(core, region.box), 0.8) for region in smallest_first]
        if max(shares, default=0) > 0.2:
            smallest_first[shares.index(max(shares))].lines.append(line)
        else:
            strays.setdefault(line.block, _Filled("text", line.box)).lines.append(line)
    return [region for region in [*filled, *strays.values()] if region.lines]


def _is_stamp(region: _Filled, page: PrintedPage) -> bool:
    """Whether it is one line that runs along a side margin, as arXiv's does."""
    first, *others = region.lines
    inset = min(first.box.right, page.width - first.box.left)
    return not others and abs(first.direction[1]) > 0.9 and inset < MARGIN * page.width


def _core(line: Line) -> Box:
    """The line's box, only as high as its small letters. Some fonts claim boxes several lines high."""
    if line.direction[0] < 0.9:
        return line.box
    span = max(line.spans, key=lambda span: len(span.text.strip()))
    return Box(line.box.left, span.baseline - 0.5 * span.size, line.box.right, span.baseline)


def _covered_share(box: Box, cover: Box) -> float:
    width = min(box.right, cover.right) - max(box.left, cover.left)
    height = min(box.bottom, cover.bottom) - max(box.top, cover.top)
    return width * height / (box.width * box.height) if width > 0 and height > 0 else 0


def _in_reading_order(filled: list[_Filled], page: PrintedPage) -> list[_Filled]:
    """The model's order, unless the columns and the order in which the PDF draws its paragraphs agree on another."""
    drawn = {id(line): index for index, line in enumerate(page.lines)}
    paragraphs = [region for region in filled if region.kind in _RUNNING_TEXT and len(region.lines) > 1]
    as_drawn = sorted(paragraphs, key=lambda region: drawn[id(region.lines[0])])
    if list(map(id, as_drawn)) == list(map(id, paragraphs)):
        return filled
    column_of = {id(line): index for index, lines in enumerate(columns_in_order(page.lines)) for line in lines}

    def place(region: _Filled) -> tuple[float, float]:
        return median(column_of[id(line)] for line in region.lines), region.box.top

    return sorted(filled, key=place) if as_drawn == sorted(paragraphs, key=place) else filled


def _with_lines_rejoined(filled: list[_Filled]) -> list[_Filled]:
    """The model takes numbered lines for a list or a table, so their paragraphs are found again by rules."""
    rejoined = []
    for is_text, regions in groupby(filled, key=_holds_numbered_text):
        group = list(regions)
        lines = [line for region in group for line in region.lines]
        rejoined += [_Filled("lines", group[0].box, lines=lines)] if is_text else group
    return rejoined


def _holds_numbered_text(region: _Filled) -> bool:
    if region.kind == "table":
        return 2 * sum(line.box.width > 0.6 * region.box.width for line in region.lines) > len(region.lines)
    return region.kind in _RUNNING_TEXT


def _passages(region: _Filled, clean: CleanPage, typist: Typist) -> list[Passage]:
    page = replace(clean.page, lines=region.lines)
    if region.kind == "table":
        return [Passage("table", mended_table(region.markdown, region.lines, clean.watermarks, typist))]
    if region.kind == "lines":
        return flowed(rows_in_order(by_direction(page)), typist)
    if region.kind == "picture":
        blocks = [list(lines) for _, lines in groupby(region.lines, key=lambda line: line.block)]
        captions = [lines for lines in blocks if CAPTION.match(lines[0].text)]
        rest = [line for lines in blocks if not CAPTION.match(lines[0].text) for line in lines]
        return [Passage("picture", typist.rows(rows_of_column(page, lines))) for lines in (rest, *captions)]
    texts = map(typist.rows, _items(rows_of_column(page, region.lines), region.kind))
    return [Passage(region.kind, as_list_item(text) if region.kind == "list-item" else text) for text in texts]


def _items(rows: list[Row], kind: str) -> list[list[Row]]:
    """One region may hold several footnotes, or several items of a list."""
    items = [rows[:1]]
    has_notes = kind == "footnote" or any(row.marked_text.startswith(RAISE) for row in rows[:1])
    for above, below in pairwise(rows):
        is_next_item = kind == "list-item" and below.left < above.left - 2 and not below.text[0].islower()
        if is_next_item or (has_notes and below.marked_text.startswith(RAISE)):
            items.append([])
        items[-1].append(below)
    return items if rows else []
