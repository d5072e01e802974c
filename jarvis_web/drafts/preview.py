"""A draft's file as it reads, while it is typed."""

import csv
import html
import io
import re

from jarvis_core.model.documents import Document
from jarvis_core.text.names import authors_of
from jarvis_query.evidence.keys import CITATION, keys_in
from jarvis_web.markdown_html import render

_MAX_TABLE_ROWS = 500


def preview(name: str, text: str, papers: dict[str, Document]) -> str:
    """The file's text as HTML. `papers` are the ones that it cites, by key."""

    def citation_html(found: re.Match[str]) -> str:
        labels = "; ".join(_label(key, papers.get(key)) for key in keys_in(found))
        return f'<span class="reference">({labels})</span>' if labels else found[0]

    if name.lower().endswith(".md"):
        return render(text, inline=lambda escaped: CITATION.sub(citation_html, escaped))
    if name.lower().endswith(".csv") and len(text) < csv.field_size_limit():
        rows = list(csv.reader(io.StringIO(text, newline="")))[:_MAX_TABLE_ROWS]
        return f"<table>{''.join(map(_table_row, rows))}</table>"
    return f'<pre class="plain">{html.escape(text)}</pre>'


def author_and_year(paper: Document) -> str:
    """Such as `van der Meer et al. 2020`. It is empty for a paper with no author."""
    people = authors_of(paper.authors, paper.people, [])
    if not people:
        return ""
    names = f"{people[0].surname} et al." if len(people) > 1 else people[0].surname
    return f"{names} {paper.year}" if paper.year else names


def _table_row(cells: list[str]) -> str:
    return "<tr>" + "".join(f"<td>{html.escape(cell)}</td>" for cell in cells) + "</tr>"


def _label(key: str, paper: Document | None) -> str:
    if not paper:
        return f'<span class="unknown">@{key}?</span>'
    label = html.escape(author_and_year(paper) or key)
    return f'<button class="link" data-cite="{paper.doc_id}">{label}</button>'
