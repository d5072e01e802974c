"""Reading a paper's tables, with the parts of them that are on later pages."""

from dataclasses import dataclass

from jarvis_core.text.strings import squash
from jarvis_pipeline.convert.printed.page import Box
from jarvis_pipeline.figures.captions import Caption
from jarvis_pipeline.figures.geometry import overlap_across
from jarvis_pipeline.figures.labels import after_continued
from jarvis_pipeline.figures.layout import Layout, Paper
from jarvis_pipeline.figures.table_regions import TableRegion, region_from, table_region
from jarvis_pipeline.figures.table_rows import Cells, read_cells


@dataclass(frozen=True)
class Table:
    regions: list[TableRegion]
    """One for each page that it is on."""
    cells: Cells


def read_tables(paper: Paper, captions: list[Caption]) -> dict[Caption, Table]:
    """The table of each caption that has one. A caption that says `continued` adds to the table before it."""
    tables: dict[Caption, Table] = {}
    latest: dict[str, Caption] = {}
    for caption, region in _regions(paper, captions).items():
        first = latest.get(caption.label.name)
        if first and (caption.is_continuation or caption.text in ("", first.text)):
            tables[first] = _extended(paper, tables[first], region)
        else:
            first = latest[caption.label.name] = caption
            tables[first] = Table([region], read_cells(region, paper.joiner))
        tables[first] = _with_uncaptioned_pages(paper, tables[first], captions)
    return tables


def _regions(paper: Paper, captions: list[Caption]) -> dict[Caption, TableRegion]:
    """A paper sets all its captions on one side of their tables, so each caption is first tried as the last one was."""
    regions: dict[Caption, TableRegion] = {}
    prefer_above = False
    for caption in captions:
        if caption.label.kind != "table":
            continue
        barriers = [other.box for other in captions if other.layout is caption.layout and other is not caption]
        barriers += [region.box for region in regions.values() if region.layout is caption.layout]
        region = table_region(caption, barriers, prefer_above=prefer_above)
        if region:
            prefer_above = region.box.bottom < caption.box.bottom
        elif not prefer_above:
            region = _region_overleaf(paper, caption, captions)
        if region:
            regions[caption] = region
    return regions


def _region_overleaf(paper: Paper, caption: Caption, captions: list[Caption]) -> TableRegion | None:
    """The table that begins the next page, where its caption is the last thing on this one."""
    layout, box = caption.layout, caption.box
    others = [line.box for line in layout.lines if not line.text.isdigit()]
    others += [picture for picture in layout.pictures if picture.height > 15]
    is_last = not any(other.top > box.bottom and overlap_across(other, box) > 0 for other in others)
    if not is_last or caption.is_continuation or layout.number + 1 not in paper.pages:
        return None
    return _uncaptioned_region(paper.layout(layout.number + 1, layout.direction), box.width, captions)


def _extended(paper: Paper, table: Table, region: TableRegion) -> Table:
    """The table with the rows of one more part, less any header that the part repeats."""
    part = read_cells(region, paper.joiner)
    if _repeats_header(table.cells, part):
        added = part.rows[part.header_rows :]
    else:
        added = read_cells(region, paper.joiner, has_header=False).rows
    rows = table.cells.rows + added
    width = max(map(len, rows))
    padded = [row + [""] * (width - len(row)) for row in rows]
    return Table([*table.regions, region], Cells(padded, table.cells.header_rows))


def _repeats_header(cells: Cells, part: Cells) -> bool:
    def letters(table: Cells) -> list[str]:
        return sorted(squash("".join(cell for row in table.rows[: table.header_rows] for cell in row)))

    return letters(cells) == letters(part)


def _with_uncaptioned_pages(paper: Paper, table: Table, captions: list[Caption]) -> Table:
    """Follow a table that ends a page onto pages that begin with its header, or with as many columns."""
    while _ends_page(last := table.regions[-1]) and last.layout.number + 1 in paper.pages:
        layout = paper.layout(last.layout.number + 1, last.layout.direction)
        region = _uncaptioned_region(layout, last.box.width, captions)
        if region is None:
            break
        part = read_cells(region, paper.joiner)
        is_as_wide = abs(region.box.width - last.box.width) < 0.15 * last.box.width
        has_same_columns = is_as_wide and len(part.rows[0]) == len(table.cells.rows[0])
        if not has_same_columns and not _repeats_header(table.cells, part):
            break
        table = _extended(paper, table, region)
    return table


def _ends_page(region: TableRegion) -> bool:
    layout, box = region.layout, region.box
    has_text_below = any(
        line.box.top > box.bottom and overlap_across(line.box, box) > 0 for line in layout.paragraph_lines
    )
    return not has_text_below and layout.area.bottom - box.bottom < 0.22 * layout.area.height


def _uncaptioned_region(layout: Layout, width: float, captions: list[Caption]) -> TableRegion | None:
    """The table with which a page begins, unless one of the page's own captions may be for it."""
    on_page = [caption for caption in captions if caption.layout is layout]
    region = _region_at_top(layout, width, [caption.box for caption in on_page])
    return None if region is None or any(_may_own(caption, region) for caption in on_page) else region


def _region_at_top(layout: Layout, width: float, barriers: list[Box]) -> TableRegion | None:
    if not layout.lines:
        return None
    first = layout.lines[0]
    top = first.box.bottom if after_continued(first.text) is not None else first.box.top - 1.5 * first.size
    if any(box.top <= first.box.top for box in barriers):
        return None
    # In two columns, a table that ends the right one goes on in the left one.
    left = min(line.box.left for line in layout.lines[:20])
    return region_from(layout, Box(left, top - 1, left + 0.9 * width, top), barriers, downwards=True)


def _may_own(caption: Caption, region: TableRegion) -> bool:
    """Whether a caption stands right under the region, and so may be the caption of another table."""
    return 0 < caption.box.top - region.box.bottom < 14 and overlap_across(caption.box, region.box) > 0
