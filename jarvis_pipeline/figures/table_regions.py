"""Finding the lines that make up a table, which lies below, above or beside its caption."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from jarvis_pipeline.convert.printed.page import Box
from jarvis_pipeline.figures.captions import Caption
from jarvis_pipeline.figures.geometry import middle_across, overlap_across, overlap_down, union
from jarvis_pipeline.figures.layout import Layout, is_prose
from jarvis_pipeline.figures.table_columns import column_borders, columns_covered
from jarvis_pipeline.figures.table_lines import TableLine, is_number, table_lines

_NOTE = re.compile(r"(?i)[*∗†‡§¶#]|(?:notes?|abbreviations?|sources?|key)\b ?[:.]|https?://|doi:")
_MORE_FOLLOWS = re.compile(
    r"(?i)\(?(?:table \S+ )?\(?(?:to be )?continue[sd](?: on (?:the )?\w+ page| overleaf)?\)?\.?$"
)


@dataclass(frozen=True, eq=False)
class TableRegion:
    layout: Layout
    lines: list[TableLine]
    rules: list[Box]
    """The level rules in and around it, from the top down."""

    @cached_property
    def box(self) -> Box:
        return union([*(line.box for line in self.lines), *self.rules])


def table_region(caption: Caption, barriers: list[Box], *, prefer_above: bool) -> TableRegion | None:
    """The table of a caption. `barriers` are the page's other captions, and the tables that are found already."""
    layout = caption.layout
    beside = _region_beside(caption, barriers)
    if beside:
        return beside
    below = region_from(layout, caption.box, barriers, downwards=True)
    above = region_from(layout, caption.box, barriers, downwards=False)
    if below and above:
        gap_below, gap_above = below.box.top - caption.box.bottom, caption.box.top - above.box.bottom
        return above if gap_above + (0 if prefer_above else 20) < gap_below + (20 if prefer_above else 0) else below
    return below or above


def _region_beside(caption: Caption, barriers: list[Box]) -> TableRegion | None:
    """The table whose top rule is level with a narrow caption in the margin."""
    box = caption.box
    if len(caption.lines) < 2 or box.width > 0.3 * caption.layout.area.width:
        return None
    near = [rule for rule in caption.layout.level_rules if box.top - 10 < rule.top < box.bottom + 25]
    if any(overlap_across(rule, box) > 0 for rule in near):
        return None
    for rule in near:
        if rule.top < box.top + 10 and overlap_across(rule, box) > -60 and rule.width > box.width:
            start = Box(rule.left, rule.top - 2, rule.right, rule.top - 1)
            return region_from(caption.layout, start, barriers, downwards=True)
    return None


def region_from(layout: Layout, start: Box, barriers: list[Box], *, downwards: bool) -> TableRegion | None:
    """The table that begins just below the box `start`, or ends just above it."""
    area = _search_area(layout, start, barriers, downwards)
    inside = [
        line
        for line in layout.lines
        if area.top < line.baseline - 0.3 * line.size < area.bottom and area.left < middle_across(line.box) < area.right
    ]
    rules = [
        rule
        for rule in layout.level_rules
        if area.top - 1 <= rule.top <= area.bottom + 1 and overlap_across(rule, area) > 0.8 * rule.width
    ]
    candidates = table_lines(inside, layout.plumb_rules)
    if downwards:
        lines = _run_of_lines(layout, candidates, rules, area.top)
    else:
        lines = _run_of_lines(layout, candidates[::-1], rules, area.bottom)[::-1]
        lines = _without_text_above(lines, rules)
    lines = _without_notes(lines, rules)
    if len(lines) < 2 or not any(len(line.phrases) > 1 for line in lines):
        return None
    text, reach = union(line.box for line in lines), 1.6 * lines[0].size
    return TableRegion(layout, lines, [rule for rule in rules if text.top - reach < rule.top < text.bottom + reach])


def _search_area(layout: Layout, start: Box, barriers: list[Box], downwards: bool) -> Box:
    """As wide as the table's nearest rules or else the free space, and as far as the next barrier."""
    top, bottom = (start.bottom, start.bottom + 45) if downwards else (start.top - 45, start.top)
    strip = Box(start.left, top, start.right, bottom)
    levels = [rule for rule in layout.level_rules if top - 1 < rule.top < bottom + 1]
    rules = [rule for rule in levels if overlap_across(rule, start) > 0.3 * min(rule.width, start.width)]
    left, right = _free_width(layout, strip, barriers)
    widest = max(rules, key=lambda rule: rule.width, default=None)
    if widest and _encloses_its_text(layout, widest, Box(left, top, right, bottom), start):
        left, right = widest.left - 4, widest.right + 4
    ahead = [box for box in barriers if min(box.right, right) - max(box.left, left) > 10]
    if downwards:
        end = min((box.top for box in ahead if box.top > start.bottom), default=layout.area.bottom)
        return Box(left, start.bottom, right, end)
    end = max((box.bottom for box in ahead if box.bottom < start.top), default=layout.area.top)
    return Box(left, end, right, start.top)


def _encloses_its_text(layout: Layout, rule: Box, strip: Box, start: Box) -> bool:
    """Whether a rule is as wide as its table, rather than under one heading."""
    in_line = [other for other in layout.level_rules if abs(other.top - rule.top) < 1 and other is not rule]
    if any(overlap_across(other, rule) > -9 for other in in_line):
        return False
    if rule.width > 0.8 * layout.body.width and rule.left < start.left + 15:
        return True
    text = [line.box for line in layout.lines if overlap_down(line.box, strip) > 0]
    return not any(overlap_across(box, start) > 0 > overlap_across(box, rule) for box in text)


def _free_width(layout: Layout, strip: Box, barriers: list[Box]) -> tuple[float, float]:
    """The left and right limits that the text of a neighbouring column sets."""
    others = [*barriers, *(line.box for line in layout.paragraph_lines)]
    taller = Box(strip.left, strip.top - 15, strip.right, strip.bottom + 15)
    beside = [box for box in others if overlap_down(box, taller) > 0]
    left = max((box.right for box in beside if box.right < strip.left), default=layout.area.left)
    right = min((box.left for box in beside if box.left > strip.right), default=layout.area.right)
    return left, right


def _run_of_lines(layout: Layout, lines: list[TableLine], rules: list[Box], edge: float) -> list[TableLine]:
    """The lines, taken in order from `edge`, up to a wide gap or a paragraph."""
    widest_step = 0.0
    for index, line in enumerate(lines):
        low, high = sorted((edge, line.baseline))
        stops = [low, *(rule.top for rule in rules if low < rule.top < high), high]
        gap = max(lower - upper for upper, lower in pairwise(stops))
        allowed = max(4.5 * max(line.size, 8) if index < 3 else 3.2 * line.size, 1.5 * widest_step)
        if gap > allowed and not _is_boxed(layout, line, low, high):
            return lines[:index]
        if _begins_paragraph(layout, lines[index : index + 4], lines[:index]):
            return lines[:index]
        widest_step = max(widest_step, gap) if index else 0
        edge = line.baseline
    return lines


def _is_boxed(layout: Layout, line: TableLine, top: float, bottom: float) -> bool:
    return any(
        rule.top < top and rule.bottom > bottom and overlap_across(rule, line.box) > -20 for rule in layout.plumb_rules
    )


def _begins_paragraph(layout: Layout, lines: list[TableLine], earlier: list[TableLine]) -> bool:
    """Whether the first of these lines is running text, and not a heading within the table."""
    line = lines[0]
    if _MORE_FOLLOWS.match(line.text):
        return bool(earlier)
    if all(map(layout.is_paragraph_line, line.phrases)) and len(line.phrases) > 1:
        return True
    if earlier and line.size > 1.08 * max(other.size for other in earlier) and len(earlier) > 2:
        return any(map(layout.is_paragraph_line, (phrase for other in lines for phrase in other.phrases)))
    table = union(other.box for other in [line, *earlier[:5]])
    if line.box.left > table.left + 4 * line.size and not any(map(layout.is_paragraph_line, line.phrases)):
        return False
    if not any(is_prose(phrase) and phrase.box.width > 0.7 * table.width for phrase in line.phrases):
        return False
    return not any(_is_tabular(layout, other) for other in lines[:2])


def _is_tabular(layout: Layout, line: TableLine) -> bool:
    pairs = pairwise(line.phrases)
    is_spaced = any(right.box.left - left.box.right > line.size or is_number(right.text) for left, right in pairs)
    return is_spaced and not any(map(layout.is_paragraph_line, line.phrases))


def _without_text_above(lines: list[TableLine], rules: list[Box]) -> list[TableLine]:
    """Leave out the end of a paragraph or a heading that stands over the table's top rule."""
    top = min((rule.top for rule in _full_rules(lines, rules)), default=None)
    over = [line for line in lines if top is not None and line.baseline < top]
    return lines[len(over) :] if all(len(line.phrases) == 1 for line in over) else lines


def _full_rules(lines: list[TableLine], rules: list[Box]) -> list[Box]:
    if not lines:
        return []
    text = union(line.box for line in lines)
    near = [rule for rule in rules if text.top - 20 < rule.top < text.bottom + 20]
    return [rule for rule in near if rule.width > 0.8 * text.width]


def _without_notes(lines: list[TableLine], rules: list[Box]) -> list[TableLine]:
    """Leave out what follows the closing rule or, in a table that has none, the last line with columns."""
    full = _full_rules(lines, rules)
    for rule in full:
        above = [line for line in lines if line.baseline < rule.top]
        later = (other for other in full if other.top > rule.top + 4)
        is_last = not any(abs(other.width - rule.width) < 0.1 * rule.width for other in later)
        has_body = sum(len(line.phrases) > 1 for line in above) >= 2 or (is_last and len(above) > 4)
        if has_body and not _goes_on_below(rule, above, lines[len(above) :], is_last=is_last):
            return above
    last = max((index for index, line in enumerate(lines) if _is_row(line)), default=0)
    end = last + 1
    while end < len(lines) and _is_last_wrap(lines[end], lines[end - 1], lines[last]):
        end += 1
    return lines[:end]


def _is_row(line: TableLine) -> bool:
    first = line.phrases[0].text
    is_marked = len(line.phrases) == 2 and len(first) == 1 and not first.isdigit() and is_prose(line.phrases[1])
    return len(line.phrases) > 1 and not is_marked and not _NOTE.match(first)


def _goes_on_below(rule: Box, above: list[TableLine], below: list[TableLine], *, is_last: bool) -> bool:
    """Whether the lines below a rule are more rows of the table."""
    if not below or (_NOTE.match(below[0].text) and len(below[0].phrases) < 3):
        return False
    if not is_last:
        return any(map(_is_row, below))
    if below[0].box.top - rule.top > 1.6 * below[0].size:
        return False
    borders = column_borders(above)
    return any(_is_row(line) and _fits_columns(line, borders) for line in below[:3])


def _fits_columns(line: TableLine, borders: list[float]) -> bool:
    covered = [columns_covered(phrase.box.left, phrase.box.right, borders) for phrase in line.phrases]
    single = {columns.start for columns in covered if len(columns) == 1}
    return len(single) >= max(0.7 * len(covered), len(borders) / 2, 2)


def _is_last_wrap(line: TableLine, before: TableLine, row: TableLine) -> bool:
    """Whether a line under the last row ends a cell of it."""
    if _NOTE.match(line.text) or line.size < row.size - 0.3 or line.baseline - before.baseline > 1.45 * line.size:
        return False
    return sum(overlap_across(line.box, phrase.box) > 0 for phrase in row.phrases) == 1
