"""Turning lines and rows into text."""

import re
from dataclasses import dataclass, replace

from jarvis_core.text.hyphens import unwrap
from jarvis_pipeline.convert.printed.orientation import by_direction
from jarvis_pipeline.convert.printed.page import Line, PrintedPage
from jarvis_pipeline.convert.printed.raised import typed
from jarvis_pipeline.convert.printed.rows import Row, rows_of

BULLET = re.compile("[•●▪■◦○‣·∙◆►➢\ufffd\ue000-\uf8ff] ?|[-–*] ")
_BROKEN_WORD = re.compile("[^\\W\\d_][-‐\u00ad]$")
_HYPHEN_AFTER_BRACKET = re.compile(r"(?<=[)\]]-)\n")
_STRAY_SPACE = re.compile(r" (?=[,.;:)\]](?:\s|$))|(?<=[(\[]) ")
_SPLIT_DECIMAL = re.compile(r"(?<=\d) \. ?(?=\d)|(?<=(?<![\w.,:/–-])0)\. (?=\d)")


@dataclass(frozen=True)
class Passage:
    kind: str
    """One of the layout model's classes, such as `text`, `section-header` or `table`."""
    text: str


@dataclass(frozen=True)
class Typist:
    """Types the text of one page, with exponents and citation marks after a `^` and with broken words joined."""

    known_words: set[str]

    def line(self, line: Line) -> str:
        is_simple = len(line.spans) == 1 and line.spans[0].raw_text is None and line.text.isascii()
        if is_simple or line.direction[0] < 0.9:
            return line.text
        return " ".join(typed(row.marked_text) for row in rows_of([line]))

    def rows(self, rows: list[Row]) -> str:
        lines = "\n".join(typed(row.marked_text) for row in rows)
        text = unwrap(_HYPHEN_AFTER_BRACKET.sub("", lines), self.known_words)
        # A word at the end of a column keeps its hyphen, for the next passage to join.
        ending = "\u00ad" if rows and rows[-1].text.endswith("\u00ad") else ""
        return _STRAY_SPACE.sub("", _SPLIT_DECIMAL.sub(".", text)) + ending


def rows_of_column(page: PrintedPage, lines: list[Line]) -> list[Row]:
    """The rows of one column's lines, whichever way each of them runs."""
    return [row for part in by_direction(replace(page, lines=lines)) for row in rows_of(part.lines)]


def as_list_item(text: str) -> str:
    """The text as an item of a Markdown list."""
    if re.match(r"\d+\.(?!\d)", text):
        return text
    bullet = BULLET.match(text)
    return f"- {text[bullet.end() :] if bullet else text}"


def with_broken_words_joined(passages: list[Passage], typist: Typist) -> list[Passage]:
    """Join two passages where the end of a column has broken a word between them."""
    joined: list[Passage] = []
    for passage in passages:
        last = joined[-1] if joined else None
        goes_on = passage.kind == "text" and passage.text[:1].islower()
        if last and goes_on and last.kind in ("text", "list-item") and _BROKEN_WORD.search(last.text[-2:]):
            joined[-1] = replace(last, text=unwrap(f"{last.text}\n{passage.text}", typist.known_words))
        else:
            joined.append(passage)
    return [replace(passage, text=passage.text.replace("\u00ad", "")) for passage in joined]
