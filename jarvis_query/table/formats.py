"""The table as CSV and as Markdown. Whatever a paper, a person or a model wrote stays text in both."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

from jarvis_core.model.documents import Document
from jarvis_core.model.links import link_to
from jarvis_core.model.pages import page_name
from jarvis_core.text.markdown import PRIVATE_FRONTMATTER, escaped, linked
from jarvis_core.text.names import abridged
from jarvis_core.text.strings import one_line, printable
from jarvis_query.table.rows import Cell, Row

WEAK = "Weak match: this may not answer the question."
# Without this mark, Excel reads a CSV file in the system's own encoding.
_BYTE_ORDER_MARK = "\ufeff"
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_PLAIN_NUMBER = re.compile(r"(?:0|[1-9]\d{0,14})(?:\.\d*[1-9])?")
# A spreadsheet turns `3-12` and `1/2` into dates, and drops the zeros of `007` and `0.50`.
_NUMBER_LIKE = re.compile(r"\d[\d\s.,:/eE+-]*")


def remark(cell: Cell) -> str:
    """What the reader must know about a cell, besides its passage and answer. Empty if there is nothing."""
    return cell.note or (WEAK if cell.weak else "")


def cautions(row: Row) -> list[str]:
    """What the reader must know about a row's paper."""
    found = []
    if row.retracted:
        found.append("RETRACTED")
    if row.visibility == "private":
        found.append("private")
    if row.holds != "full text":
        found.append(row.holds)
    return found


def about(row: Row) -> str:
    """The paper's authors, year and cautions, on one line."""
    byline = ", ".join(filter(None, (abridged(row.authors, 1), str(row.year or ""))))
    return " · ".join(filter(None, (byline, *cautions(row))))


def as_csv(questions: Sequence[str], rows: Sequence[Row]) -> str:
    """A line for each paper. Each question has columns for its answer, if any has one, passage, page and note."""
    has_answers = any(cell.answer for row in rows for cell in row.cells)
    parts = ["answer", "passage", "page", "note"] if has_answers else ["passage", "page", "note"]
    header = ["title", "authors", "year", "citation_key", "flags"]
    for question in questions:
        header += [question if part == "passage" else f"{question} [{part}]" for part in parts]
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow([*map(_as_text, header), "doc_id"])
    for row in rows:
        values = [row.title, "; ".join(row.authors), row.year, row.citation_key, "; ".join(cautions(row))]
        for cell in row.cells:
            by_part = {"answer": cell.answer, "passage": cell.text, "page": cell.page, "note": remark(cell)}
            values += [by_part[part] for part in parts]
        writer.writerow([*map(_as_text, values), row.doc_id])
    return _BYTE_ORDER_MARK + output.getvalue()


def _as_text(value: str | int | None) -> str:
    """The value, after an apostrophe if a spreadsheet would run it or change it."""
    text = "" if value is None else printable(str(value)).strip()
    would_change = _NUMBER_LIKE.fullmatch(text) and not _PLAIN_NUMBER.fullmatch(text)
    return f"'{text}" if would_change or _FORMULA.match(text) else text


def as_markdown(questions: Sequence[str], rows: Sequence[Row], documents: Mapping[str, Document]) -> str:
    """A pipe table whose pages link to the files of `documents`. It is marked private if any of its papers is."""
    lines = [_line(["Paper", *map(_literal, questions)]), _line(["---"] * (len(questions) + 1))]
    for row in rows:
        paper = f"**{_literal(row.title)}** {_literal(about(row))}".strip()
        lines.append(_line([paper, *(_markdown_cell(cell, documents.get(row.doc_id)) for cell in row.cells)]))
    is_private = any(row.visibility == "private" for row in rows)
    is_private |= any(document.visibility == "private" for document in documents.values())
    return "\n".join([PRIVATE_FRONTMATTER, "", *lines] if is_private else lines) + "\n"


def _markdown_cell(cell: Cell, document: Document | None) -> str:
    parts = []
    if cell.answer:
        parts.append(f"**{_literal(cell.answer)}**")
    if remark(cell):
        parts.append(f"*{_literal(remark(cell))}*")
    if cell.text:
        parts.append(f"“{_literal(cell.text)}”")
    if cell.page:
        link = link_to(document, document.source, cell.page) if document else None
        parts.append(f"({linked(page_name(cell.page, cell.page_label), link)})")
    return " ".join(parts)


def _literal(text: str) -> str:
    return escaped(one_line(text))


def _line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"
