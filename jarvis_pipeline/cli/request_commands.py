"""`add`, `remove` and `set-meta`: each files a request, and runs the quick sync that applies it."""

from typing import Annotated

import typer

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.home.paths import Home
from jarvis_core.model.documents import Document
from jarvis_core.model.formats import SUFFIXES
from jarvis_core.model.requests import Request, Requests, checked_fields, privacy_field, target_to_add
from jarvis_core.process.commands import Doc, say, warn
from jarvis_core.settings.loading import load_settings
from jarvis_core.text.names import typed_names

Text = Annotated[str | None, typer.Option(show_default=False)]
_NAMES_HELP = "Repeat it, or separate by `;`. Write `Family, Given` or `{An Organisation}` where there is doubt."


def add(
    targets: Annotated[list[str], typer.Argument(metavar="ID|URL|FILE", help=f"Files: {', '.join(SUFFIXES)}.")],
    figures: Annotated[bool, typer.Option("--figures", help="Have a vision model describe its figures.")] = False,
    private: Annotated[bool, typer.Option("--private", help="Keep it from cloud models.")] = False,
) -> None:
    """Add an arXiv id, DOI, PMID or PMCID, the URL of a PDF or web page, a file, or a title that `missing` lists."""
    options = {"figures": ["yes"]} if figures else {}
    options |= privacy_field(private or None)
    made = [Request(action="add", target=target_to_add(typed), origin="person", fields=options) for typed in targets]
    apply_now(made, complete=figures)


def remove(doc: Doc, yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False) -> None:
    """Drop a document from the library for good. Its files are never touched; `add` brings it back."""
    document = document_named(doc)
    warn(f"This drops {document.title} ({document.doc_id}) and its highlights from the library.")
    for path in document.files:
        warn(f"  Left as it is: {path}")
    if not (yes or typer.confirm("Remove it?", err=True)):
        raise JarvisError("Nothing was removed.")
    apply_now([Request(action="remove", target=document.doc_id, origin="person")])


def set_meta(
    doc: Doc,
    title: Text = None,
    authors: Annotated[list[str] | None, typer.Option("--authors", "--author", help=_NAMES_HELP)] = None,
    editors: Annotated[list[str] | None, typer.Option("--editors", "--editor", help="As for --authors.")] = None,
    year: Text = None,
    doi: Text = None,
    arxiv_id: Text = None,
    abstract: Text = None,
    citation_key: Text = None,
    venue: Annotated[str | None, typer.Option(help="The journal, proceedings, book or school.")] = None,
    volume: Text = None,
    issue: Text = None,
    page_range: Annotated[str | None, typer.Option("--pages", "--page-range", help="Such as 41-66.")] = None,
    pmid: Text = None,
    entry_type: Annotated[str | None, typer.Option("--type", help="A BibTeX type, such as article.")] = None,
    clear: Annotated[list[str] | None, typer.Option(metavar="FIELD", help="Keep it empty, whatever is read.")] = None,
    private: Annotated[
        bool | None,
        typer.Option(
            "--private/--no-private",
            help="Keep it from cloud models, or take that back. A folder or a tag still counts.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Correct a document's metadata. Your value outranks every other source; an empty one takes your edit back."""
    given = {
        "title": title,
        "year": year,
        "doi": doi,
        "arxiv_id": arxiv_id,
        "abstract": abstract,
        "citation_key": citation_key,
        "venue": venue,
        "volume": volume,
        "issue": issue,
        "page_range": page_range,
        "pmid": pmid,
        "type": entry_type,
    }
    fields = {name: [value] for name, value in given.items() if value is not None} | privacy_field(private)
    for name, lists in {"authors": authors, "editors": editors}.items():
        if lists:
            fields[name] = [person for typed in lists for person in typed_names(typed)]
    if clear:
        fields["clear"] = clear
    if not fields:
        raise UsageError("Give at least one field to set, such as --title.")
    _apply_edit(doc, checked_fields(fields))


def _apply_edit(doc: str, fields: dict[str, list[str]]) -> None:
    doc_id = document_named(doc).doc_id
    request = Request(action="set-meta", target=doc_id, origin="person", fields=fields)
    apply_now([request])
    if request.private is False and (reason := document_named(doc_id).private_because):
        warn(f"It is still private, because {reason}.")


def document_named(doc: str) -> Document:
    from jarvis_core.snapshot.lookup import find_document
    from jarvis_core.snapshot.tables import Tables

    return find_document(Tables.current(Home.locate()), doc)


def apply_now(made: list[Request], *, complete: bool = False) -> None:
    from jarvis_pipeline.cli.sync_output import runner_with_progress

    home = Home.locate()
    load_settings(home)
    requests = Requests(home.create())
    for request in made:
        requests.submit(request)
    with runner_with_progress(home) as runner:
        manifest = runner.drain(runner.quick()) if complete else runner.quick()
    for problem in manifest.problems if complete else ():
        warn(problem)
    outcomes = [requests.outcome(request) for request in made]
    for outcome in outcomes:
        (say if outcome.state == "done" else warn)(outcome.message)
    if manifest.backlog and any(outcome.action == "add" and outcome.state == "done" for outcome in outcomes):
        say(f"Keyword search is ready. `jarvis sync` does the rest: {manifest.backlog}.")
    if any(outcome.state != "done" for outcome in outcomes):
        raise typer.Exit(1)
