"""Splitting a document's text into statements: sentences, and table rows that know their caption and columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from jarvis_core.lists import distinct
from jarvis_core.text.strings import one_line

_HEADING = r"#{1,6} .*"
_TABLE = r"\|.*(?:\n[ \t]*\|.*)*"
_PARAGRAPH = r"\S.*(?:\n(?![ \t]*(?:$|\||#{1,6} |[-*+•] |\d{1,3}[.)] )).*)*"
_BLOCK = re.compile(rf"^[ \t]*+(?:(?P<heading>{_HEADING})|(?P<table>{_TABLE})|(?P<paragraph>{_PARAGRAPH}))", re.M)
_ROW = re.compile(r"\|.*")
_RULE = re.compile(r"[|:\s-]+")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_LABEL = r"(?:(?:Supplementary|Extended Data) )?(?:Table|Fig(?:ure|\.)?) ?[A-Z]?[\dIVX]+"
_CAPTION = re.compile(rf"[*_ ]*{_LABEL}", re.I)
# A sentence keeps the raised or bracketed citation marks that follow its full stop.
_STOP = re.compile(
    r"[.!?][\"”’')*_]*+(?:\^[\d,–-]++|\[[\d,– -]++\]|(?<=[a-z)]\.)\d[\d,–-]*+)?"
    r"(?=\s+[\"“‘(\[*_]*(?:[^\W_a-z]|[a-z]+[A-Z\d]))|[。！？]"
)
_NO_END = re.compile(
    r"(?:\b(?i:al|e\.g|i\.e|cf|vs|figs?|eqs?|refs?|nos?|pp?|approx|ca|dr|prof|sp|spp|vol|st|inc|resp|suppl)"
    rf"|(?<![°\d] )(?<![^\s.(])[A-Z]|^[*_ ]*(?i:{_LABEL})|^\d{{1,3}})\.$"
)
_SPLIT_DECIMAL = re.compile(r"(?<=\d)\. \d|(?<=[\d ][_*])\.[_*] \d")
_VALUE = re.compile(r"[\s<>≤≥~±+−–(*_-]*\.?\d")
_LONGEST_CAPTION = 300


@dataclass(frozen=True)
class Statement:
    """A sentence or a table row. `text` is exactly what lies between `start` and `end` in the text that was split."""

    text: str
    start: int
    end: int
    caption: str = ""
    header: str = ""
    """A row's header lines as the text has them, Markdown's rule included."""
    columns: tuple[str, ...] = ()
    """The name of each of a row's columns, from all its header lines."""
    cells: tuple[str, ...] = ()
    group: str = ""
    """The nearest row above this one that has a label and no values, such as `Age, years`."""

    @property
    def is_row(self) -> bool:
        return bool(self.cells)

    @property
    def context(self) -> str:
        """What a row is about, beyond its own cells. A sentence has none."""
        return " ".join(filter(None, (self.caption, *distinct(self.columns), self.group)))

    @property
    def readable(self) -> str:
        """The statement on one line. A row reads `Age; Treated: 61; Control: 59`, without its caption."""
        if not self.is_row:
            return one_line(self.text)
        label, *values = self.cells
        parts = [", ".join(filter(None, (self.group, label)))]
        for column, value in zip_longest(self.columns[1:], values, fillvalue=""):
            if value:
                parts.append(f"{column}: {value}" if column else value)
        return "; ".join(filter(None, parts))


def split_statements(text: str) -> list[Statement]:
    """The sentences and table rows of Markdown or plain text, in order. Headings and header rows are left out."""
    statements: list[Statement] = []
    caption = ""
    for block in _BLOCK.finditer(text):
        if block["table"]:
            statements += _rows(text, *block.span("table"), caption)
        elif block["paragraph"]:
            statements += _sentences(text, *block.span("paragraph"))
        words = (block["paragraph"] or block["heading"] or "").lstrip("# ")
        caption = one_line(words)[:_LONGEST_CAPTION] if _CAPTION.match(words) else ""
    return statements


def _sentences(text: str, start: int, end: int) -> Iterator[Statement]:
    ends = []
    for stop in _STOP.finditer(text, start, end):
        before = text[max(stop.start() - 30, start) : stop.start() + 1]
        if not _NO_END.search(before) and not _SPLIT_DECIMAL.match(text, stop.start()):
            ends.append(stop.end())
    for first, last in zip([start, *ends], [*ends, end], strict=True):
        piece = text[first:last]
        sentence = piece.strip()
        if any(map(str.isalnum, sentence)):
            sentence_start = first + len(piece) - len(piece.lstrip())
            yield Statement(sentence, sentence_start, sentence_start + len(sentence))


def _rows(text: str, start: int, end: int, caption: str) -> Iterator[Statement]:
    lines = list(_ROW.finditer(text, start, end))
    header_length = _header_length([line[0] for line in lines])
    header = [line[0] for line in lines[:header_length]]
    columns = _columns([_cells(line) for line in header if not _RULE.fullmatch(line)])
    body = [line for line in lines[header_length:] if not _RULE.fullmatch(line[0])]
    group = ""
    for line in body:
        cells = _cells(line[0])
        is_label = len(cells) > 1 and not any(cells[1:])
        row = line[0].rstrip()
        span = (line.start(), line.start() + len(row))
        yield Statement(row, *span, caption, "\n".join(header), columns, cells, "" if is_label else group)
        if is_label:
            group = cells[0]


def _header_length(lines: list[str]) -> int:
    """How many lines are the header. Markdown's rule follows the first, and further ones look unlike the body."""
    if len(lines) < 3 or not _RULE.fullmatch(lines[1]):
        return 0
    corner = _cells(lines[0])[0]
    length = 2
    for line in lines[2:-1][:3]:
        label, *others = _cells(line)
        values = sum(bool(_VALUE.match(cell)) and not re.search(r"[^\W\d]{2}", cell) for cell in others)
        if label not in ("", corner) or values or any(len(cell) > 60 for cell in others):
            break
        length += 1
    return length


def _cells(line: str) -> tuple[str, ...]:
    inner = line.strip().removeprefix("|").removesuffix("|")
    return tuple(one_line(cell.replace("<br>", " ").replace("\\|", "|")) for cell in _CELL_EDGE.split(inner))


def _columns(header_rows: list[tuple[str, ...]]) -> tuple[str, ...]:
    """Each column's name. In any header row but the last, a name also stands over the empty cells to its right."""
    filled = [_spread(row) for row in header_rows[:-1]] + header_rows[-1:]
    return tuple(" ".join(distinct(filter(None, names))) for names in zip_longest(*filled, fillvalue=""))


def _spread(row: tuple[str, ...]) -> tuple[str, ...]:
    names = list(row[:2])
    for name in row[2:]:
        names.append(name or names[-1])
    return tuple(names)
