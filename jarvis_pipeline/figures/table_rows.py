"""Turning a table's lines into rows of cells: which lines are the header, and which only wrap a cell."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from jarvis_pipeline.convert.printed.page import Box
from jarvis_pipeline.figures.geometry import middle_across, overlap_across
from jarvis_pipeline.figures.symbols import with_guessed_signs
from jarvis_pipeline.figures.table_columns import cells_of, column_borders, columns_covered
from jarvis_pipeline.figures.table_lines import TableLine, is_number
from jarvis_pipeline.figures.table_regions import TableRegion
from jarvis_pipeline.figures.text import LineJoiner

_MAX_HEADER_LINES = 8
_UNFINISHED = re.compile(r"(?:\S[-‐–/]|[,;±×(&\u00ad]|\b(?:and|of|or|to|the|with|in|for))$")


@dataclass(frozen=True)
class Cells:
    rows: list[list[str]]
    header_rows: int


@dataclass(frozen=True)
class _Strip:
    """One line of a table, in columns."""

    cells: list[str]
    step: float
    """The distance from the baseline above, as a multiple of the type's size."""
    is_ruled_off: bool
    ruled_columns: set[int]
    """The columns in which a rule parts it from the line above."""

    @property
    def filled(self) -> set[int]:
        return {column for column, cell in enumerate(self.cells) if cell}


def read_cells(region: TableRegion, joiner: LineJoiner, *, has_header: bool = True) -> Cells:
    borders = column_borders(region.lines)
    count = _header_lines(region) if has_header else 0
    header = _header_rows(region.lines[:count], region, borders)
    body = _body_rows(_strips(region.lines[count:], region.rules, borders))
    rows = [_joined([strip.cells for strip in row], joiner) for row in body]
    _raise_centred_cells(rows, [row[0].ruled_columns for row in body])
    rows = [[name, *map(with_guessed_signs, values)] for name, *values in rows]
    return Cells([_joined(row, joiner) for row in header] + rows, len(header))


def _joined(lines: list[list[str]], joiner: LineJoiner) -> list[str]:
    return [joiner.join(parts) for parts in zip(*lines, strict=True)]


def _raise_centred_cells(rows: list[list[str]], ruled_columns: list[set[int]]) -> None:
    """Move a cell that stands alone in the middle of several rows, between two rules, to the first of them."""
    for column in range(len(rows[0]) if rows else 0):
        starts = [index for index, ruled in enumerate(ruled_columns) if index == 0 or column in ruled]
        for start, end in pairwise([*starts, len(rows)] if len(starts) > 1 else []):
            filled = [index for index in range(start, end) if rows[index][column]]
            if len(filled) == 1 and start < filled[0] < end - 1 and abs(2 * filled[0] - start - end + 1) <= 1:
                rows[start][column], rows[filled[0]][column] = rows[filled[0]][column], ""


def _rules_between(upper: TableLine, lower: TableLine, rules: list[Box]) -> list[Box]:
    return [rule for rule in rules if upper.baseline < rule.top < lower.baseline - 0.3 * lower.size]


def _header_lines(region: TableRegion) -> int:
    """The header ends at the first rule across the table, or else before the first line of values."""
    lines = region.lines[: _MAX_HEADER_LINES + 1]
    first_values = next((index for index, line in enumerate(lines) if index and _has_values(line)), None)
    columns = max(len(line.phrases) for line in lines)
    for index, (upper, lower) in enumerate(pairwise(lines), 1):
        if sum(rule.width for rule in _rules_between(upper, lower, region.rules)) > 0.9 * region.box.width:
            is_first_row = index == first_values and not _is_inset(lower, region.box)
            if is_first_row or not _has_subheadings(upper, lower, columns, region.box):
                return index if first_values is None or index <= first_values + 2 else first_values
    count = 1
    while count < (first_values or len(lines) - 1) and _goes_on_with_header(lines[count], region.box):
        count += 1
    return count


def _has_subheadings(upper: TableLine, lower: TableLine, columns: int, table: Box) -> bool:
    if len(lower.phrases) <= len(upper.phrases):
        return False
    is_sparse = len(upper.phrases) <= columns / 2
    return _is_inset(lower, table) or (is_sparse and (_is_inset(upper, table) or len(upper.phrases) == 1))


def _is_inset(line: TableLine, table: Box) -> bool:
    return line.box.left > table.left + 3.5 * line.size


def _has_values(line: TableLine) -> bool:
    values = sum(is_number(phrase.text) and not phrase.text.startswith("(") for phrase in line.phrases[1:])
    return values > 0 and values >= (len(line.phrases) - 1) / 2


def _goes_on_with_header(line: TableLine, table: Box) -> bool:
    return _is_inset(line, table) or all(phrase.text.startswith("(") for phrase in line.phrases)


def _header_rows(lines: list[TableLine], region: TableRegion, borders: list[float]) -> list[list[list[str]]]:
    """A heading over several columns is put in the first of them, and the headings under it begin a row."""
    rows: list[list[list[str]]] = []
    spanned: list[range] = []
    for index, line in enumerate(lines):
        below = lines[index + 1 : index + 3]
        underlines = _rules_between(line, below[-1], region.rules) if below else []
        underlines += _ruled_cells(line, region) if below else []
        spans = [_columns_under(phrase.box, line, underlines, borders) for phrase in line.phrases]
        is_under_span = any(sum(span.start in wide for span in spans) > 1 for wide in spanned)
        is_ruled_off = index > 0 and _is_ruled_off(lines[index - 1], line, region.rules)
        if not rows or is_under_span or is_ruled_off:
            rows.append([])
            spanned = []
        cells = [""] * (len(borders) + 1)
        for phrase, span in zip(line.phrases, spans, strict=True):
            cells[span.start] = f"{cells[span.start]} {phrase.text}".strip()
        rows[-1].append(cells if below else cells_of(line, borders))
        spanned += [span for span in spans if len(span) > 1]
    return rows


def _ruled_cells(line: TableLine, region: TableRegion) -> list[Box]:
    """The stretches of a line between plumb rules."""
    height = line.baseline - 0.3 * line.size
    sides = sorted(rule.left for rule in region.layout.plumb_rules if rule.top < height < rule.bottom)
    return [Box(left, height, right, height) for left, right in pairwise(sides)] if len(sides) > 2 else []


def _columns_under(heading: Box, line: TableLine, underlines: list[Box], borders: list[float]) -> range:
    for rule in underlines:
        headings = [phrase.box for phrase in line.phrases if overlap_across(phrase.box, rule) > 0]
        if headings == [heading] and rule.left < middle_across(heading) < rule.right:
            return _columns_along(rule, line.size, borders)
    return columns_covered(heading.left, heading.right, borders)


def _columns_along(rule: Box, size: float, borders: list[float]) -> range:
    inset = min(1.5 * size, rule.width / 4)
    return columns_covered(rule.left + inset, rule.right - inset, borders)


def _is_ruled_off(upper: TableLine, lower: TableLine, rules: list[Box]) -> bool:
    between = _rules_between(upper, lower, rules)
    under_rule = [any(overlap_across(rule, phrase.box) > 0 for rule in between) for phrase in lower.phrases]
    return sum(under_rule) > len(under_rule) / 2


def _strips(lines: list[TableLine], rules: list[Box], borders: list[float]) -> list[_Strip]:
    strips = [_Strip(cells_of(line, borders), 0, is_ruled_off=True, ruled_columns=set()) for line in lines[:1]]
    for upper, line in pairwise(lines):
        step = (line.baseline - upper.baseline) / max(line.size, upper.size)
        between = _rules_between(upper, line, rules)
        ruled = {column for rule in between for column in _columns_along(rule, line.size, borders)}
        strips.append(_Strip(cells_of(line, borders), step, _is_ruled_off(upper, line, between), ruled))
    return strips


def _body_rows(strips: list[_Strip]) -> list[list[_Strip]]:
    """Each row as the lines that it is printed on."""
    row_step = _row_step(strips)
    is_grid = _is_grid(strips)
    rows: list[list[_Strip]] = []
    for strip in strips:
        if strip.is_ruled_off or _has_new_values(strip, rows[-1]) or not (is_grid or _wraps(strip, rows[-1], row_step)):
            rows.append([])
        rows[-1].append(strip)
    return rows


def _is_grid(strips: list[_Strip]) -> bool:
    """Whether rules, or bands of shading, part all the rows."""
    ruled = sum(strip.is_ruled_off for strip in strips)
    unruled = sum(not lower.is_ruled_off and _has_new_values(lower, [upper]) for upper, lower in pairwise(strips))
    return ruled >= 3 and unruled <= ruled / 4


def _row_step(strips: list[_Strip]) -> float | None:
    """The step at which rows begin, if the lines within a row are set closer than that."""
    steps = [strip.step for strip in strips[1:] if strip.step > 0.85]
    fullest = max((len(strip.filled) for strip in strips), default=0)
    starts = [strip.step for strip in strips[1:] if strip.step > 0.85 and len(strip.filled) == fullest]
    if not steps:
        return None
    usual = median(starts) if starts else 0
    if usual > 1.1 * min(steps):
        return (usual + min(steps)) / 2
    return None


def _last_cells(row: list[_Strip]) -> dict[int, str]:
    return {column: cell for strip in row for column, cell in enumerate(strip.cells) if cell}


def _has_new_values(strip: _Strip, row: list[_Strip]) -> bool:
    """Whether the line has a number under a complete number, and is no second line such as `(3.1–4.5)`."""
    above = _last_cells(row)
    return any(_is_new_value(above[column], strip.cells[column]) for column in strip.filled & above.keys())


def _is_new_value(above: str, cell: str) -> bool:
    is_aside = cell[0] in "([" and above[0] != cell[0]
    return is_number(cell) and is_number(above) and not is_aside and not _UNFINISHED.search(above)


def _wraps(strip: _Strip, row: list[_Strip], row_step: float | None) -> bool:
    """Whether a line goes on with the cells of the row above, judged by its spacing or else by its words."""
    if strip.step < 0.85:
        return True
    if row_step is not None and (strip.step < row_step or strip.step > 1.3):
        return strip.step < row_step
    above = _last_cells(row)
    if strip.step > 1.7 or not strip.filled <= above.keys():
        return False
    going_on = [_goes_on(above[column], strip.cells[column]) for column in sorted(strip.filled)]
    if strip.filled == above.keys():
        return len(above) > 1 and any(_UNFINISHED.search(cell) for cell in above.values()) and all(going_on)
    if strip.cells[0]:
        begins_unlike_row = not row[0].cells[0][:1].islower() or " " in above[0]
        return going_on[0] and begins_unlike_row
    return any(going_on) or len(strip.filled) <= len(above) / 2


def _goes_on(above: str, cell: str) -> bool:
    return cell[0].islower() or cell[0] in "([±" or bool(_UNFINISHED.search(above))
