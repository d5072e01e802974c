"""Printing a table in each of its formats."""

import sys

from jarvis_core.model.documents import Document
from jarvis_core.model.pages import page_name
from jarvis_core.process.commands import print_json, say
from jarvis_query.cli.styles import bold, dim
from jarvis_query.cli.wrapping import wrapped
from jarvis_query.table.formats import about, as_csv, as_markdown, remark
from jarvis_query.table.rows import Row


def print_table(questions: list[str], rows: list[Row], documents: list[Document], form: str) -> None:
    """`form` is `text`, `markdown`, `csv` or `json`."""
    if form == "json":
        print_json(rows)
    elif form == "csv":
        sys.stdout.write(as_csv(questions, rows))
    elif form == "markdown":
        sys.stdout.write(as_markdown(questions, rows, {document.doc_id: document for document in documents}))
    else:
        for row in rows:
            _print_row(row)


def _print_row(row: Row) -> None:
    """A row as a block of lines, since passages side by side do not fit a terminal."""
    print(bold(row.title))
    print(dim(" · ".join(filter(None, (about(row), row.citation_key, row.doc_id)))))
    for cell in row.cells:
        print(f"\n  {bold(cell.question)}  {dim(page_name(cell.page, cell.page_label))}".rstrip())
        if cell.answer:
            say(f"    Answer: {cell.answer}")
        if remark(cell):
            print(f"    {dim(f'[{remark(cell)}]')}")
        if cell.text:
            print(wrapped(cell.text))
    print()
