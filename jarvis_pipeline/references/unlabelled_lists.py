"""Splitting a list without numbers or keys, by its indents, its spacing or, failing both, its words."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import groupby, pairwise

from jarvis_pipeline.convert.printed.paragraphs import CAPTION, directly_below
from jarvis_pipeline.convert.printed.rows import Row
from jarvis_pipeline.references import cues
from jarvis_pipeline.references.printed_list import PrintedEntry, PrintedList

_SAMPLE = 40
"""How many rows at the start of a list show how it is laid out."""
_LONGEST_INTERRUPTION = 400
_LONGEST_UNDATED_STRETCH = 45
_ENDING = re.compile(r"(?:[^A-Z]\.|[\d)\]/])$|(?:https?:|doi)\S+$")

Splitter = Callable[[list[Row]], list[bool]]
"""Says of each row of a list whether it opens an entry."""


def unlabelled_list(rows: list[Row], start: int) -> PrintedList:
    """The list whose first entry is at `rows[start]`. It ends where its entries stop looking like references."""
    indexes = _candidate_rows(rows, start)
    own = [rows[index] for index in indexes]
    if not own:
        return PrintedList([], start, start)
    groups: list[list[Row]] = []
    for row, opens in zip(own, _splitter(own[:_SAMPLE])(own), strict=True):
        if opens or not groups:
            groups.append([])
        groups[-1].append(row)
    entries = _references_among([PrintedEntry(group) for group in groups])
    end = indexes[own.index(entries[-1].rows[-1])] + 1 if entries else start
    return PrintedList(entries, start, end)


def _candidate_rows(rows: list[Row], start: int) -> list[int]:
    """The rows in the list's size of type, up to the next section, without captions and publishers' notices."""
    size = sorted(row.size for row in rows[start : start + 3])[len(rows[start : start + 3]) // 2]
    indexes: list[int] = []
    undated = 0
    is_aside = False
    for index in range(start, len(rows)):
        row = rows[index]
        if index - (indexes[-1] if indexes else start) > _LONGEST_INTERRUPTION or undated > _LONGEST_UNDATED_STRETCH:
            break
        is_apart = not directly_below(rows[index - 1], row, 1.15 * row.size)
        stands_out = row.is_bold or row.size > 1.1 * size or row.text.isupper()
        if cues.is_other_heading(row) and (is_apart or stands_out):
            break
        if cues.is_list_heading(row):
            if stands_out:
                break
            continue
        opens_aside = cues.is_notice(row) or (is_apart and bool(CAPTION.match(row.text)))
        is_aside = opens_aside or (is_aside and not is_apart)
        if not is_aside and abs(row.size - size) <= 0.06 * size:
            indexes.append(index)
            undated = 0 if cues.YEAR.search(row.text) else undated + 1
    return indexes


def _splitter(sample: list[Row]) -> Splitter:
    """Choose the way of splitting under which the first rows give the most typical references."""
    splitters: list[Splitter] = [_by_hanging_indent, _by_spacing, _by_first_line_indent]
    best = max(splitters, key=lambda splitter: _merit(sample, splitter(sample)))
    is_layout_enough = _merit(sample, best(sample)) >= 0.6 * _merit(sample, _by_words(sample))
    return best if is_layout_enough else _by_words


def _merit(rows: list[Row], openings: list[bool]) -> int:
    starts = [index for index, opens in enumerate(openings) if opens]
    texts = [" ".join(row.text for row in rows[first:limit]) for first, limit in pairwise([*starts, len(rows)])]
    return sum(1 if cues.is_typical_reference(text) else -1 for text in texts)


def _by_hanging_indent(rows: list[Row]) -> list[bool]:
    openings = _by_indent(rows, first_line_is_indented=False)
    for index, (above, row) in enumerate(pairwise(rows), 1):
        # A drawn rule leaves the text after it indented.
        if above.text.endswith(".") and cues.SAME_AUTHORS.match(row.text):
            openings[index] = True
    return openings


def _by_first_line_indent(rows: list[Row]) -> list[bool]:
    return _by_indent(rows, first_line_is_indented=True)


def _by_indent(rows: list[Row], first_line_is_indented: bool) -> list[bool]:
    openings = []
    by_words = _by_words(rows)
    for _, members in groupby(range(len(rows)), key=lambda index: rows[index].column):
        indexes = list(members)
        margin = _margin([rows[index] for index in indexes])
        indented = [rows[index].left - margin > 0.4 * rows[index].size for index in indexes]
        if any(indented):
            openings += [is_indented == first_line_is_indented for is_indented in indented]
        else:
            # The column has only the end of an entry, or only entries of one line.
            openings += [by_words[index] for index in indexes]
    return openings


def _margin(column: list[Row]) -> float:
    """The left edge of a column, passing over a stray row that stands far outside it."""
    lefts = sorted(row.left for row in column)
    middle = lefts[len(lefts) // 2]
    counts = Counter(round(left) for left in lefts)
    near = [left for left in lefts if left >= middle - 5 * column[0].size]
    return next((left for left in near if counts[round(left)] > len(lefts) // 25), near[0])


def _by_spacing(rows: list[Row]) -> list[bool]:
    leading = _leading(rows)
    openings = _by_words(rows)
    for index, (above, below) in enumerate(pairwise(rows), 1):
        if above.column == below.column:
            openings[index] = below.baseline - above.baseline > leading + 0.15 * above.size
    return openings


def _leading(rows: list[Row]) -> float:
    """The distance between the baselines of one entry, which is among the shortest in the list."""
    steps = sorted(below.baseline - above.baseline for above, below in pairwise(rows) if above.column == below.column)
    return steps[len(steps) // 5] if steps else 0


def _by_words(rows: list[Row]) -> list[bool]:
    """An entry opens with authors, after a row that can end an entry which has its year, or else after a wide gap."""
    leading = _leading(rows)
    openings = [True]
    is_dated = cues.is_dated(rows[0].text)
    for index, (above, row) in enumerate(pairwise(rows), 1):
        can_end = is_dated and bool(_ENDING.search(above.text))
        opens = can_end and cues.starts_with_author(row.text) and _has_year_soon(rows, index)
        opens = opens or (above.column == row.column and row.baseline - above.baseline > leading + 0.5 * row.size)
        openings.append(opens)
        is_dated = (is_dated and not opens) or cues.is_dated(row.text)
    return openings


def _has_year_soon(rows: list[Row], index: int) -> bool:
    return any(cues.is_dated(row.text) for row in rows[index : index + 8])


def _references_among(candidates: list[PrintedEntry]) -> list[PrintedEntry]:
    """The candidates up to the point at which references most outweigh other text, without that other text."""
    kept: list[PrintedEntry] = []
    balance = best_balance = 0.0
    count = 0
    for candidate in candidates:
        text = candidate.rough_text
        has_author = cues.starts_with_author(text)
        if cues.is_typical_reference(text):
            balance += 1
        elif len(text) > 25 and (has_author or cues.is_dated(text)) and (len(text) < 500 or not cues.is_prose(text)):
            is_adjacent = bool(kept) and balance >= best_balance and not cues.is_prose(text) and cues.is_dated(text)
            balance += 0 if is_adjacent else -0.25
        else:
            balance -= 1
            continue
        kept.append(candidate)
        if balance >= best_balance:
            best_balance = balance
            count = len(kept)
    return kept[:count]
