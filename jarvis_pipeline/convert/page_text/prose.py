"""Reading a page of prose or references by rules, which is many times faster than the layout model."""

import re
from itertools import groupby, pairwise

import pymupdf

from jarvis_pipeline.convert.page_text.heading_rows import LONGEST_HEADING, BodyType, is_heading, is_heading_edge
from jarvis_pipeline.convert.page_text.passages import BULLET, Passage, Typist, as_list_item
from jarvis_pipeline.convert.page_text.pictures import FIGURE_CAPTION
from jarvis_pipeline.convert.printed.orientation import by_direction
from jarvis_pipeline.convert.printed.page import Box, PrintedPage
from jarvis_pipeline.convert.printed.paragraphs import CAPTION, is_finished, same_size, usual_leading
from jarvis_pipeline.convert.printed.rows import Row, rows_in_order

_TOP_MARGIN = 0.046
_MOST_RULES = 2
_LONGEST_LABEL = 7
_BITMAPS = ("fill-image", "fill-imgmask")
_MOST_ROWS_WITH_GAPS = 2
_LABEL = re.compile(r"\[\d{1,4}\] |\(?\d{1,3}[.)] |\([a-z]\) ")


def has_graphics(page: pymupdf.Page, printed: PrintedPage) -> bool:
    """Whether a picture or more than a few rules lie among the lines.

    Underlines and logos do not count. Nor does a bitmap with no text on or beside it, since it has no labels to drop.
    """
    top = min(line.box.top for line in printed.lines)
    bottom = max(line.box.bottom for line in printed.lines)
    rules = 0
    marks = 0
    for kind, corners in page.get_bboxlog():
        box = Box(*corners)
        if "text" in kind or box.bottom < top or box.top > bottom:
            continue
        if box.width > 0.9 * printed.width and box.height > 0.8 * printed.height and "path" in kind:
            continue
        if kind in _BITMAPS and not _has_labels(box, printed):
            continue
        if min(box.width, box.height) > 30:
            return True
        rules += max(box.width, box.height) > 100 and not _underlines(printed, box.left, box.top, box.right)
        marks += 1
    return rules > _MOST_RULES or marks > 2 * len(printed.lines)


def _has_labels(image: Box, printed: PrintedPage) -> bool:
    """Whether text lies on the image, or a scrap of text beside it."""
    for line in printed.lines:
        across = max(line.box.left - image.right, image.left - line.box.right)
        down = max(line.box.top - image.bottom, image.top - line.box.bottom)
        distance = max(across, down)
        if distance < -2 or (distance < 3 * line.size and len(line.text) <= _LONGEST_LABEL):
            return True
    return False


def _underlines(printed: PrintedPage, left: float, height: float, right: float) -> bool:
    return any(
        line.box.left - 3 < left and right < line.box.right + 3 and -2 < height - line.spans[0].baseline < 2.5
        for line in printed.lines
    )


def prose_passages(page: PrintedPage, typist: Typist) -> list[Passage] | None:
    """The page's headings and paragraphs, or None if it may have a table or a figure's labels."""
    main, *stamps = by_direction(page)
    rows = rows_in_order([main])
    if not rows or sum(len(stamp.lines) for stamp in stamps) > 2 or not _is_prose(rows):
        return None
    passages = flowed(rows, typist, top=_TOP_MARGIN * main.height)
    if _has_doubtful_caption(passages):
        return None
    return passages + [Passage("text", typist.rows(rows_in_order([stamp]))) for stamp in stamps]


def _is_prose(rows: list[Row]) -> bool:
    """A table without rules shows as wide gaps within rows, or as columns of short rows."""
    if sum(row.widest_gap > 3 * row.size for row in rows) > _MOST_ROWS_WITH_GAPS:
        return False
    columns = [list(column) for _, column in groupby(rows, key=lambda row: row.column)]
    narrow = [column for column in columns if max(len(row.text) for row in column) < 25]
    return sum(map(len, narrow)) <= 2 and len(columns) <= 8


def _has_doubtful_caption(passages: list[Passage]) -> bool:
    """Whether one is not a figure's, or is on a page with a heading, which may be a bold line of the legend."""
    texts = [passage.text for passage in passages]
    captions = [text for text in texts if CAPTION.match(text) and not _is_sentence_about(text)]
    has_heading = any(passage.kind == "section-header" for passage in passages)
    return any(has_heading or not FIGURE_CAPTION.match(caption) for caption in captions)


def _is_sentence_about(text: str) -> bool:
    """Whether the text goes on like `Table 2 shows`, and so is no caption."""
    return bool(re.match(r"\w?,? [a-z]", CAPTION.sub("", text, count=1)))


def flowed(rows: list[Row], typist: Typist, top: float = 0) -> list[Passage]:
    """The rows, which are in reading order, as headings, paragraphs and items of lists. No heading is above `top`."""
    if not rows:
        return []
    body = BodyType.of(rows)
    leading = usual_leading(rows)
    passages = []
    for _, grouped in groupby(rows, key=lambda row: row.column):
        column = list(grouped)
        right = max(row.right for row in column)
        runs = _runs(column, leading, body)
        for run, following in pairwise([*runs, []]):
            for paragraph in _paragraphs(run, right, body):
                text = typist.rows(paragraph)
                leads_in = len(run) == 1 and len(following) > 1 and following[0].text[0].isupper()
                if paragraph[0].baseline > top and is_heading(paragraph, text, body, leads_in=leads_in):
                    passages.append(Passage("section-header", text))
                elif BULLET.match(text):
                    passages.append(Passage("list-item", as_list_item(text)))
                else:
                    passages.append(Passage("text", text))
    return passages


def _runs(column: list[Row], leading: dict[int, float], body: BodyType) -> list[list[Row]]:
    """Cut a column at each gap, change of size and heading, unless a sentence runs on."""
    runs = [[column[0]]]
    for above, below in pairwise(column):
        usual = leading.get(round(below.size), 1.2 * below.size)
        is_gap = below.baseline - above.baseline > max(usual, below.size) + 0.3 * below.size
        is_resized = not same_size(above, below)
        runs_on = below.text[0].islower() and not is_finished(above) and not (is_gap and is_resized)
        if ((is_gap or is_resized) and not runs_on) or is_heading_edge(above, below, body):
            runs.append([])
        runs[-1].append(below)
    return runs


def _paragraphs(run: list[Row], right: float, body: BodyType) -> list[list[Row]]:
    """Cut a run at its indents, its bullets and its short rows. `right` is where the column ends."""
    if len(run) <= LONGEST_HEADING and all(body.differs(row) and not BULLET.match(row.text) for row in run):
        return [run]
    hangs = _hangs(run)
    paragraphs = [[run[0]]]
    for above, below in pairwise(run):
        if _opens_with_bullet(below):
            opens = True
        elif below.text[0].islower():
            opens = False
        elif hangs:
            ends_early = _is_short(above, below, right) and is_finished(above)
            opens = _shift(above, below) < 0 or (_shift(above, below) == 0 and ends_early)
        else:
            is_marked = _shift(above, below) > 0 or bool(_LABEL.match(below.text) or BULLET.match(below.text))
            opens = _is_short(above, below, right) or (is_marked and (is_finished(above) or above.text[-1] == ":"))
        if opens:
            paragraphs.append([])
        paragraphs[-1].append(below)
    return paragraphs


def _hangs(run: list[Row]) -> bool:
    """Whether the first row of each paragraph stands out to the left, as in a reference list."""
    margin = min(row.left for row in run)
    indented = sum(row.left - margin > 0.6 * row.size for row in run)
    after_full_stop = [is_finished(above) for above, below in pairwise(run) if _shift(above, below) > 0]
    return indented > 0.6 * len(run) or after_full_stop.count(False) > after_full_stop.count(True)


def _opens_with_bullet(row: Row) -> bool:
    """A dash or a dot may also be punctuation that the line's end has moved."""
    return bool(BULLET.match(row.text)) and (row.text[0] not in "-–*·∙" or row.text[2:3].isupper())


def _shift(above: Row, below: Row) -> int:
    """1 if the lower row is indented from the upper, -1 if it stands out to its left, and otherwise 0."""
    distance = below.left - above.left
    if abs(distance) < 0.6 * below.size:
        return 0
    return 1 if distance > 0 else -1


def _is_short(above: Row, below: Row, right: float) -> bool:
    """Whether the next word would easily have fitted on the row."""
    next_word = below.text.partition(" ")[0][:30]
    spare = 1 if is_finished(above) else 8
    return right - above.right > (0.6 * len(next_word) + spare) * above.size
