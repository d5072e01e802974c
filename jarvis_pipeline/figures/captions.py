"""Finding captions: which labelled lines begin one, and which lines belong to it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from jarvis_core.text.strings import squash
from jarvis_pipeline.convert.printed.page import Box, PrintedPage
from jarvis_pipeline.figures.geometry import Direction, middle_across, overlap_across, union
from jarvis_pipeline.figures.labels import Label, after_continued, read_label
from jarvis_pipeline.figures.layout import Layout, Paper, is_prose
from jarvis_pipeline.figures.text import TextLine, direction_of

_MAX_CAPTIONS_ON_PAGE = 24
_MAX_LINES = 60
_MAY_BE_LABEL = re.compile(r"F ?[Ii] ?[Gg]|T ?[Aa] ?[Bb]|S ?[Cc] ?[Hh]|Chart|CHART|Plate|PLATE|[—– ](?:fig|tab)")
_BARE_WORD = re.compile(r"(?i)(?:fig\.?|figure|table)$")
_SENTENCE_GOES_ON = re.compile(r"[,;)\]]|[a-zA-Z](?:[,)–-]| |$)|[a-z]| (?:[a-z]{2,}\b(?!-)|[&,)])")
_SENTENCE_AFTER_ASIDE = re.compile(r" ?\([^)]{1,25}\)(?:[.,]| (?:shows|presents|illustrates|depicts|and|is)\b)")
_SENTENCE_END = re.compile(r"\.(?= )")
_DOT_LEADER = re.compile(r"(?:\. ?){5}|…{2}")
_LIST_HEADING = re.compile(r"(?i)(?:list|index|table) of (?:figures|tables|illustrations)(?: and \w+)?$")
_TRAILER = re.compile(
    r"(?i)(?:doi: ?)?https?://(?:dx\.)?doi\.org/\S+$|doi: ?10\.\S+$|full-size\b|the online version of this article"
    r"|\(?(?:legend )?continued on (?:the )?(?:next|following) page|\(?continue[sd]\)?$"
)


@dataclass(frozen=True, eq=False)
class Caption:
    label: Label
    text: str
    lines: list[TextLine]
    layout: Layout
    is_styled: bool
    """Whether its type sets it apart from a sentence of the body text."""

    @cached_property
    def box(self) -> Box:
        return union(line.box for line in self.lines)

    @property
    def is_continuation(self) -> bool:
        return after_continued(self.text) is not None


def find_captions(paper: Paper) -> list[Caption]:
    """Where one caption with a label is styled, a plain one with that label is a sentence of the text."""
    captions = [caption for page in paper.pages.values() for caption in _captions_on(paper, page)]
    styled = {caption.label.name for caption in captions if caption.is_styled and caption.text}
    return [
        caption
        for caption in captions
        if caption.is_styled or caption.is_continuation or not caption.text or caption.label.name not in styled
    ]


def _captions_on(paper: Paper, page: PrintedPage) -> list[Caption]:
    captions: list[Caption] = []
    for direction in _label_directions(page):
        layout = paper.layout(page.number, direction)
        if any(_LIST_HEADING.match(line.text) for line in layout.lines):
            continue
        labelled = [(line, label) for line in layout.lines if (label := read_label(line.text))]
        for line, label in labelled[:_MAX_CAPTIONS_ON_PAGE]:
            is_taken = any(line in caption.lines for caption in captions)
            if not is_taken and not _is_mention(layout, line, label):
                captions.append(_caption(paper, layout, line, label))
    return [caption for caption in captions if not _DOT_LEADER.search(caption.text)]


def title_of(caption: Caption) -> str:
    """The caption's opening in bold type, if that is a whole sentence, or else all of it."""
    spans = [span for line in caption.lines for span in line.spans]
    plain = [index for index, span in enumerate(spans) if not span.is_bold and len(span.text.strip()) > 12]
    bold = (
        [index for index, span in enumerate(spans[: plain[0]]) if span.is_bold and span.text.strip()] if plain else []
    )
    if not bold:
        return caption.text
    rest_length = len(squash("".join(span.text for span in spans[bold[-1] + 1 :])))
    for end in _SENTENCE_END.finditer(caption.text):
        if len(squash(caption.text[end.end() :])) == rest_length:
            return caption.text[: end.end()]
    return caption.text


def _label_directions(page: PrintedPage) -> list[Direction]:
    """The directions of the lines that may be labels. Most pages have none, and are passed over."""
    lines = (line for line in page.lines if _MAY_BE_LABEL.search(line.text, 0, 24))
    labelled = (line for line in lines if read_label(line.text) or _BARE_WORD.match(line.text))
    return sorted({direction for line in labelled if (direction := direction_of(line))})


def _caption(paper: Paper, layout: Layout, first: TextLine, label: Label) -> Caption:
    lines = [first, *_rest_of_row(layout, first, label)]
    has_text = bool(label.rest.strip()) or len(lines) > 1
    is_table_continued = label.kind == "table" and after_continued(label.rest) is not None
    if not is_table_continued:
        lines += _lines_below(layout, lines, label, has_text=has_text)
    lines += _second_column(layout, lines, label)
    text = paper.joiner.join([label.rest.strip(), *(line.text for line in lines[1:])]).lstrip("|:. ")
    is_styled = _is_label_styled(first) or abs(first.size - layout.body.size) > 0.3
    return Caption(label, text, lines, layout, is_styled)


def _is_label_styled(line: TextLine) -> bool:
    first = next(span for span in line.spans if span.text.strip())
    return first.is_bold or first.font != line.font or line.text[:3].isupper()


def _is_mention(layout: Layout, line: TextLine, label: Label) -> bool:
    """Whether a line that begins with a label is part of a sentence, as in `Table 2 shows`."""
    if after_continued(label.rest) is not None:
        return "next page" in label.rest
    if not label.has_separator and (_SENTENCE_GOES_ON.match(label.rest) or _SENTENCE_AFTER_ASIDE.match(label.rest)):
        is_small = line.size < layout.body.size - 0.3
        if not (is_small and _is_label_styled(line) and re.match(r" [a-z]+\b", label.rest) and _is_plain(label.rest)):
            return True
    above = _line_above(layout, line)
    if above is None or abs(above.size - line.size) > 0.3 or not is_prose(above):
        return False
    if above.text.endswith((".", ":")) or read_label(above.text):
        return not label.has_separator and not _is_label_styled(line) and above.block == line.block
    is_set_apart = label.has_separator and _is_label_styled(line) and above.block != line.block
    return not is_set_apart and above.box.width > 0.8 * min(line.box.width, layout.body.width)


def _is_plain(rest: str) -> bool:
    return not re.match(r" (?:\w+(?:s|ed)|and|in|for|of|to|also|we|was)\b", rest)


def _line_above(layout: Layout, line: TextLine) -> TextLine | None:
    """The line before this one in its paragraph, if the spacing allows that there is one."""
    leading = layout.body.leading if abs(line.size - layout.body.size) < 0.3 else 1.25 * line.size
    above = [
        other
        for other in layout.lines
        if 0.6 * line.size < line.baseline - other.baseline < 1.15 * leading
        and abs(other.box.left - line.box.left) < 3 * line.size
    ]
    return above[-1] if above else None


def _rest_of_row(layout: Layout, first: TextLine, label: Label) -> list[TextLine]:
    """The parts of the caption's first line that wide spaces set off from the label."""
    row = [other for other in layout.lines if abs(other.baseline - first.baseline) < 0.4 * first.size]
    parts = [first]
    for other in sorted(row, key=lambda line: line.box.left):
        gap = other.box.left - parts[-1].box.right
        is_bare = len(parts) == 1 and not label.rest.strip()
        widest_gap = 5 if is_bare else 3 if other.block == first.block else 0.6
        if other is not first and -1 < gap < widest_gap * first.size and not read_label(other.text):
            parts.append(other)
    return parts[1:]


def _lines_below(layout: Layout, start: list[TextLine], label: Label, *, has_text: bool) -> list[TextLine]:
    lines = list(start)
    leading = None
    while len(lines) < _MAX_LINES:
        last, box = lines[-1], union(line.box for line in lines)
        row = _row_below(layout, last, box)
        if not row or _ends_caption(layout, row[0]):
            break
        step = row[0].baseline - last.baseline
        if has_text and not _is_same_paragraph(layout, lines, row[0], leading):
            break
        if not has_text and step > 3 * max(last.size, row[0].size):
            break
        if _is_table_row(row) or (label.kind == "table" and _begins_table(layout, last, row[0], has_text=has_text)):
            break
        leading = leading or (step if has_text else None)
        lines += row
        has_text = True
    return lines[len(start) :]


def _ends_caption(layout: Layout, line: TextLine) -> bool:
    label = read_label(line.text)
    if label:
        return after_continued(label.rest) is not None or not _is_mention(layout, line, label)
    return bool(_TRAILER.match(line.text))


def _row_below(layout: Layout, last: TextLine, box: Box) -> list[TextLine]:
    """The lines on the next baseline under a caption, from left to right."""
    lowest = last.baseline + 4 * last.size
    below = [line for line in layout.lines if last.baseline + 0.6 * last.size < line.baseline < lowest]
    under = [line for line in below if overlap_across(line.box, box) > 0]
    if not under:
        return []
    nearest = max(under[:3], key=lambda line: (line.baseline - under[0].baseline < 0.5 * last.size, line.size))
    row = [line for line in under if abs(line.baseline - nearest.baseline) < 0.5 * last.size]
    return sorted(row, key=lambda line: line.box.left)


def _is_same_paragraph(layout: Layout, lines: list[TextLine], line: TextLine, leading: float | None) -> bool:
    last, box = lines[-1], union(earlier.box for earlier in lines)
    step = line.baseline - last.baseline
    is_same_size = min(abs(line.size - earlier.size) for earlier in (last, lines[0])) < 0.35
    if not is_same_size and (
        layout.is_paragraph_line(line) or abs(line.size - last.size) > 1.6 or step > 1.6 * last.size
    ):
        return False
    has_ended = last.text.endswith(".") and last.block != line.block and step > 1.1 * layout.body.leading
    if has_ended and layout.is_paragraph_line(line):
        return False
    is_aligned = (
        line.box.left < max(box.left, lines[0].box.left) + 7 * line.size
        or abs(middle_across(line.box) - middle_across(box)) < 2 * line.size
    )
    usual = (
        1.2 * leading if leading else max(1.65 * line.size, 1.08 * layout.body.leading * line.size / layout.body.size)
    )
    is_unlike_body = is_same_size and abs(line.size - layout.body.size) > 0.3 and is_prose(line)
    return is_aligned and step < (max(usual, 1.9 * line.size) if is_unlike_body else usual)


def _is_table_row(row: list[TextLine]) -> bool:
    gaps = [right.box.left - left.box.right for left, right in pairwise(row)]
    return any(gap > 2.5 * row[0].size for gap in gaps) or (bool(gaps) and not any(map(is_prose, row)))


def _begins_table(layout: Layout, last: TextLine, line: TextLine, *, has_text: bool) -> bool:
    """Whether a line is the table's own: it is under a rule, or has other cells beyond the end of a short caption."""
    level = (other for other in layout.lines if abs(other.baseline - line.baseline) < 0.3 * line.size)
    row = sorted((other for other in level if other.block == line.block), key=lambda other: other.box.left)
    return _is_table_row(row) or ((has_text or not is_prose(line)) and _is_ruled_off(layout, last, line))


def _is_ruled_off(layout: Layout, upper: TextLine, lower: TextLine) -> bool:
    between = (rule for rule in layout.level_rules if upper.baseline < rule.top < lower.baseline - 0.4 * lower.size)
    return any(overlap_across(rule, lower.box) > 0.9 * lower.box.width for rule in between)


def _second_column(layout: Layout, lines: list[TextLine], label: Label) -> list[TextLine]:
    """The rest of a caption that is set in two columns under a wide figure."""
    first, last, box = lines[0], lines[-1], union(line.box for line in lines)
    if label.kind == "table" or abs(last.size - layout.body.size) < 0.3:
        return []
    for line in layout.lines:
        is_beside = abs(line.baseline - first.baseline) < 0.4 * last.size and 0 < line.box.left - box.right < 40
        if is_beside and abs(line.size - last.size) < 0.2 and is_prose(line) and not read_label(line.text):
            column = [line, *_lines_below(layout, [line], label, has_text=True)]
            if _line_above(layout, line) is None and column[-1].baseline < last.baseline + 1.5 * last.size:
                return column
    return []
