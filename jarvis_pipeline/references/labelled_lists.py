"""Splitting a list whose entries have numbers or keys."""

from collections import Counter
from itertools import pairwise

from jarvis_pipeline.convert.printed.paragraphs import CAPTION, directly_below, same_size
from jarvis_pipeline.convert.printed.rows import Row
from jarvis_pipeline.references import cues
from jarvis_pipeline.references.cues import Label
from jarvis_pipeline.references.printed_list import PrintedEntry, PrintedList

_LONGEST_INTERRUPTION = 400
"""How many rows of figures and tables may lie between two entries."""
_LONGEST_ENTRY = 60
_MOST_SKIPPED = 3
"""How many numbers in a row may be missing, through a damaged page or a fault of the typesetter."""


def labelled_list(rows: list[Row], labels: list[Label | None], start: int) -> PrintedList:
    """The list whose first entry is at `rows[start]`. `labels` has the label of each row."""
    starts = [start]
    while (following := _next_start(rows, labels, starts[-1])) is not None:
        starts.append(following)
    leading = _leading(rows, starts)
    margins = {round(rows[index + shift].left) for index in starts[:-1] for shift in (0, 1)}
    entries = []
    end = start
    for first, limit in pairwise([*starts, min(starts[-1] + _LONGEST_ENTRY, len(rows))]):
        own = _own_rows(rows, range(first, limit), leading, margins, is_last=first == starts[-1])
        entries.append(PrintedEntry([rows[index] for index in own], labels[first]))
        end = own[-1] + 1
    return PrintedList(entries, start, end)


def _next_start(rows: list[Row], labels: list[Label | None], current: int) -> int | None:
    """The row of the next entry. A row that only happens to begin with the next number loses to one in line."""
    label = labels[current]
    assert label
    fallback = None
    for index in range(current + 1, min(current + _LONGEST_INTERRUPTION, len(rows))):
        other = labels[index]
        if other is None or other.style != label.style or not _is_like(rows[current], rows[index]):
            if cues.is_list_heading(rows[index]) and rows[index].size > rows[current].size:
                break
            continue
        rest = rows[index].marked_text[other.length :].strip()
        is_far = index - current > 15
        if is_far and not cues.starts_with_author(rest) and rows[index].page == rows[current].page:
            continue
        is_in_line = abs(rows[index].left - rows[current].left) < 0.9 * rows[current].size
        if label.style == "key":
            if cues.starts_with_author(rest) or (is_in_line and not is_far):
                return index
            continue
        step = int(other.value) - int(label.value)
        if step == 1 and rest and (cues.starts_with_author(rest) or (is_in_line and not is_far)):
            return index
        if step == 1 and fallback is None and _may_open_entry(rows, index, rest):
            fallback = index
        elif 1 < step <= _MOST_SKIPPED + 1 and cues.starts_with_author(rest) and (fallback or is_in_line or not is_far):
            return fallback or index
        elif int(other.value) == 1 and cues.starts_with_author(rest):
            break
    return fallback


def _is_like(one: Row, other: Row) -> bool:
    return abs(one.size - other.size) <= 0.12 * one.size


def _may_open_entry(rows: list[Row], index: int, rest: str) -> bool:
    opening = " ".join([rest, *(row.text for row in rows[index + 1 : index + 4])])
    return any(map(str.isalpha, rest)) and cues.is_dated(opening) and not cues.is_prose(opening)


def _leading(rows: list[Row], starts: list[int]) -> float:
    """The usual distance from an entry's first baseline to its second."""
    long_entries = [first for first, following in pairwise(starts) if following > first + 1]
    steps = Counter(round(rows[first + 1].baseline - rows[first].baseline) for first in long_entries)
    return steps.most_common(1)[0][0] if steps else 1.2 * rows[starts[0]].size


def _own_rows(rows: list[Row], span: range, leading: float, margins: set[int], is_last: bool) -> list[int]:
    """The rows in `span` that belong to the entry at its start, and not to a figure, a footer or a later section."""
    first = rows[span[0]]
    own = [span[0]]
    for index in span[1:]:
        row = rows[index]
        last = rows[own[-1]]
        if cues.is_other_heading(row) or cues.is_notice(row) or cues.is_list_heading(row):
            if is_last:
                break
        elif not _is_like(first, row) or CAPTION.match(row.text):
            continue
        elif directly_below(last, row, leading):
            if is_last and row.left < last.left - 2 and last is not first and last.left > first.left:
                break
            own.append(index)
        elif same_size(first, row) and _resumes(rows, own, index, span, leading, margins, is_last):
            own.append(index)
    return own


def _resumes(
    rows: list[Row], own: list[int], index: int, span: range, leading: float, margins: set[int], is_last: bool
) -> bool:
    """Whether the entry goes on at `rows[index]`, after a gap or in another column."""
    row = rows[index]
    above = rows[index - 1]
    if index - 1 != own[-1] and same_size(above, row) and directly_below(above, row, leading):
        return False
    if is_last:
        text = " ".join(rows[mine].text for mine in own)
        is_complete = cues.is_dated(text) and (text.endswith((".", "]")) or not row.text[0].islower())
        is_broken = text.endswith((",", "-", "–", "/", ":", ";"))
        return row.column != rows[own[-1]].column and not row.is_bold and (is_broken or not is_complete)
    rest = rows[index : span.stop + 1]
    leads_to_next = len(rest) < 15 and all(directly_below(one, other, 2 * leading) for one, other in pairwise(rest))
    return leads_to_next or (row.column != rows[own[-1]].column and round(row.left) in margins and not row.is_bold)
