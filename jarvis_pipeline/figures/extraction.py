"""Reading a paper's figures and tables from its printed pages, with no layout model."""

from dataclasses import replace

import pymupdf

from jarvis_core.model.figures import Figure
from jarvis_core.text.strings import squash
from jarvis_pipeline.convert.printed.page import Box, PrintedPage
from jarvis_pipeline.figures.captions import Caption, find_captions, title_of
from jarvis_pipeline.figures.geometry import turned_back
from jarvis_pipeline.figures.labels import after_continued
from jarvis_pipeline.figures.layout import Layout, Paper
from jarvis_pipeline.figures.pictures import figure_boxes
from jarvis_pipeline.figures.tables import Table, read_tables


def read_figures(document: pymupdf.Document, pages: list[PrintedPage]) -> list[Figure]:
    """The figures and tables that have a caption, by page. `pages` are those of `document`."""
    paper = Paper(document, pages)
    captions = find_captions(paper)
    tables = read_tables(paper, captions)
    boxes = _boxes(captions, tables)
    figures: list[Figure] = []
    for caption in captions:
        if caption.is_styled or caption.label.has_separator or caption in boxes or caption in tables:
            _add(figures, _figure(caption, boxes.get(caption), tables.get(caption)))
    return [figure for figure in figures if _is_printed_here(figure)]


def _is_printed_here(figure: Figure) -> bool:
    """Papers also list the captions of supplementary figures that are in other files."""
    is_supplementary = figure.label.split()[-1].startswith("S")
    return bool(figure.box or figure.rows or (figure.caption and not is_supplementary))


def _boxes(captions: list[Caption], tables: dict[Caption, Table]) -> dict[Caption, Box]:
    """The box for each caption. A table without cells may be a picture of one."""
    starts = {caption: table.regions[0] for caption, table in tables.items()}
    boxes = {caption: region.box for caption, region in starts.items() if region.layout is caption.layout}
    regions = [region for table in tables.values() for region in table.regions]
    by_layout: dict[Layout, list[Caption]] = {}
    for caption in captions:
        by_layout.setdefault(caption.layout, []).append(caption)
    for layout, on_page in by_layout.items():
        settled = [caption for caption in on_page if caption in tables or _is_later_part(caption)]
        taken = [caption.box for caption in settled] + [region.box for region in regions if region.layout is layout]
        if len(settled) < len(on_page):
            boxes |= figure_boxes(layout, [caption for caption in on_page if caption not in settled], taken)
    return boxes


def _is_later_part(caption: Caption) -> bool:
    return caption.label.kind == "table" and caption.is_continuation


def _figure(caption: Caption, box: Box | None, table: Table | None) -> Figure:
    edges = None
    if box:
        on_page = turned_back(box, caption.layout.direction)
        edges = [round(edge, 1) for edge in (on_page.left, on_page.top, on_page.right, on_page.bottom)]
    # Under a table, the notes are run into the caption, after its title.
    has_notes = table is not None and box is not None and box.bottom < caption.box.top + 2
    return Figure(
        kind=caption.label.kind,
        label=caption.label.name,
        caption=title_of(caption) if has_notes else caption.text,
        page=caption.layout.number,
        box=edges,
        rows=table.cells.rows if table else [],
        header_rows=table.cells.header_rows if table else 0,
    )


def _add(figures: list[Figure], figure: Figure) -> None:
    """Add a figure, unless it is another part or mention of an earlier one with its label, which then gains from it."""
    index = next((index for index in reversed(range(len(figures))) if figures[index].label == figure.label), None)
    if index is None:
        figures.append(figure)
        return
    earlier = figures[index]
    rest = after_continued(figure.caption)
    if rest is not None:
        is_more_caption = figure.kind == "figure" and not rest.lower().startswith("from")
        figures[index] = replace(earlier, caption=f"{earlier.caption} {rest}".strip()) if is_more_caption else earlier
    elif earlier.box and figure.box and _are_different(earlier.caption, figure.caption):
        figures.append(figure)
    elif figure.box and not earlier.box:
        # A manuscript lists its captions, and prints the figures later under their labels alone.
        del figures[index]
        figures.append(replace(figure, caption=figure.caption or earlier.caption))
    elif not _are_different(earlier.caption, figure.caption):
        figures[index] = replace(earlier, caption=max(earlier.caption, figure.caption, key=len))


def _are_different(first: str, second: str) -> bool:
    shorter, longer = sorted((squash(first), squash(second)), key=len)
    return not longer.startswith(shorter)
