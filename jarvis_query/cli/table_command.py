"""`table`. Its modules load on use, so that a search does not wait for them."""

from typing import Annotated

import typer

from jarvis_core.errors import UsageError
from jarvis_core.process.commands import AsJson, warn
from jarvis_core.process.filter_options import with_filters
from jarvis_core.snapshot.filters import Filters
from jarvis_query.library import Library

CALLS_WITHOUT_ASKING = 25
_INTERRUPTED = 130

Questions = Annotated[list[str], typer.Argument(metavar="QUESTION", help="One for each column, each in quotes.")]
Names = Annotated[
    list[str] | None,
    typer.Option("--document", "--doc", help="A paper, given as DOC. Repeat it for several.", show_default=False),
]
Spec = Annotated[
    str | None, typer.Option("--model", metavar="SPEC", help="Add a short checked answer from this model.")
]
Agreed = Annotated[
    bool, typer.Option("--yes", help=f"Make more than {CALLS_WITHOUT_ASKING} calls to a cloud model without asking.")
]


@with_filters
def table(
    questions: Questions,
    document: Names = None,
    model: Spec = None,
    yes: Agreed = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a Markdown table.")] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
    as_json: AsJson = False,
    *,
    filters: Filters,
) -> None:
    """Ask several questions of many papers: a row for each paper, with a passage and its page in each cell."""
    from jarvis_query.cli.table_output import print_table
    from jarvis_query.cli.table_run import TableRun
    from jarvis_query.table.rows import checked_questions, chosen_documents

    formats = [name for name, given in (("markdown", markdown), ("csv", csv), ("json", as_json)) if given]
    if len(formats) > 1:
        raise UsageError("Give only one of --markdown, --csv and --json.")
    questions = checked_questions(questions)
    library = Library.open().pinned()
    documents = chosen_documents(library, filters, [library.find(name) for name in document or ()])
    if not documents:
        warn("No papers match. `jarvis list` shows what the library holds.")
    run = TableRun(library, documents, questions)
    run.fill(model, calls_allowed=None if yes else CALLS_WITHOUT_ASKING)
    print_table(questions, run.rows, documents, formats[0] if formats else "text")
    if run.was_interrupted:
        raise typer.Exit(_INTERRUPTED)
