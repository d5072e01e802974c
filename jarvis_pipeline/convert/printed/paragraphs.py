"""Grouping rows into runs and paragraphs. A paragraph goes on past a figure, a footnote or the end of a page."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from jarvis_pipeline.convert.printed.raised import RAISED
from jarvis_pipeline.convert.printed.rows import Row

CAPTION = re.compile(
    r"(?:(?:Supplementa\w+|Extended Data) )?(?i:fig(?:ure)?\.?|table|scheme|box|F I G U R E|T A B L E)"
    r"[ -]?S?[\dIVX]+\b"
)
_SENTENCE_END = re.compile(r"(?<!\bal)[.!?][)”’\"]?$")
_MID_SENTENCE = re.compile(r"(?: [a-z]+|[,;&\u00ad-]|\bal\.|\([^()]*)$")


def same_size(one: Row, other: Row) -> bool:
    return abs(one.size - other.size) <= 0.055 * one.size


def usual_leading(rows: list[Row]) -> dict[int, float]:
    """For each rounded size of type, the commonest distance from one baseline to the next."""
    steps: dict[int, Counter[int]] = defaultdict(Counter)
    for above, below in pairwise(rows):
        step = below.baseline - above.baseline
        if above.column == below.column and same_size(above, below) and step < 3 * above.size:
            steps[round(above.size)][round(step)] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def directly_below(above: Row, below: Row, leading: float) -> bool:
    """Whether no gap and no change of column lies between two rows."""
    step = below.baseline - above.baseline
    overlap = below.left < above.right + 4 * above.size and above.left < below.right + 4 * above.size
    return above.page == below.page and overlap and 0 < step <= 1.3 * max(leading, 1.1 * above.size)


def paragraphs(rows: list[Row]) -> list[list[Row]]:
    found: list[list[Row]] = []
    last_of_size: dict[int, list[Row]] = {}
    for run in _runs(rows):
        size = round(run[0].size)
        earlier = last_of_size.get(size)
        if earlier and _resumes(earlier, run):
            earlier += run
            continue
        found.append(run)
        if not CAPTION.match(run[0].text) and not (earlier and _is_scrap(run)):
            last_of_size[size] = run
    return found


def _runs(rows: list[Row]) -> list[list[Row]]:
    leading = usual_leading(rows)
    runs: list[list[Row]] = []
    for row in rows:
        above = runs[-1][-1] if runs else None
        is_next = above and same_size(above, row) and directly_below(above, row, leading.get(round(row.size), 0))
        if above and is_next and not _is_heading_edge(above, row):
            runs[-1].append(row)
        else:
            runs.append([row])
    return runs


def _is_heading_edge(above: Row, below: Row) -> bool:
    """Whether one of two rows of the same size is a heading, which is bold or else short."""
    if not (below.text[0].isupper() or below.text[0].isdigit()):
        return False
    is_short = above.right - above.left < 0.7 * (below.right - below.left)
    return above.is_bold != below.is_bold or (is_short and above.text[-1] not in ",;&(-")


def _is_scrap(run: list[Row]) -> bool:
    """Whether a run is a formula, a label or a table's cell, which a paragraph may go on after."""
    return all(len(row.text) < 25 for row in run) and not is_finished(run[-1])


def is_finished(row: Row) -> bool:
    """Whether a sentence ends with the row."""
    return bool(_SENTENCE_END.search(RAISED.sub("", row.marked_text).rstrip()[-8:]))


def _resumes(earlier: list[Row], run: list[Row]) -> bool:
    last = earlier[-1]
    first = run[0]
    if is_finished(last) or first.page - last.page > 3 or first.is_bold != last.is_bold or _is_scrap(run):
        return False
    if CAPTION.match(first.text) or len(last.text) < 25:
        return False
    fills_column = last.right - last.left > 0.75 * (first.right - first.left)
    is_mid_sentence = bool(_MID_SENTENCE.search(last.text)) or not first.text[0].isupper()
    return first.text[0].islower() or (first.column != last.column and fills_column and is_mid_sentence)
