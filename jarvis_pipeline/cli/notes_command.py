"""`notes`."""

from typing import TYPE_CHECKING, Annotated

import typer

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.model.documents import Document
from jarvis_core.model.literature_notes import notes_folder, notes_request
from jarvis_core.model.requests import Requests
from jarvis_core.process.commands import AsJson, print_json, say, warn
from jarvis_core.settings.loading import load_settings
from jarvis_core.text.strings import counted

if TYPE_CHECKING:
    from jarvis_pipeline.notes.outcomes import NoteOutcome

_PATHS_SHOWN = 10


def notes(
    docs: Annotated[list[str] | None, typer.Argument(metavar="DOC", help="Without one, every paper.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write a Markdown note for each paper into `notes.output_dir`. Later syncs keep our part of it current."""
    from jarvis_pipeline.cli.sync_output import runner_with_progress
    from jarvis_pipeline.notes.outcomes import note_outcomes

    home = Home.locate()
    notes_folder(load_settings(home))
    papers = _papers(home, docs or [])
    requests = Requests(home.create())
    request = requests.submit(notes_request([paper.doc_id for paper in papers]))
    with runner_with_progress(home) as runner:
        runner.quick()
    answered = requests.outcome(request)
    if answered.state != "done":
        raise JarvisError(answered.message)
    outcomes = note_outcomes(home, papers)
    for outcome in outcomes:
        if outcome.problem:
            warn(outcome.problem)
    if as_json:
        print_json(outcomes)
    else:
        _print_current([outcome for outcome in outcomes if not outcome.problem])
    if any(outcome.problem for outcome in outcomes):
        raise typer.Exit(1)


def _papers(home: Home, names: list[str]) -> list[Document]:
    from jarvis_core.snapshot.lookup import find_document
    from jarvis_core.snapshot.tables import Tables

    tables = Tables.current(home)
    if not names:
        papers = tables.documents("kind = 'paper' AND supplement_to IS NULL AND citation_key NOT NULL")
        if not papers:
            raise JarvisError("The library has no papers yet. Run `jarvis sync FOLDER`.")
        return papers
    found = [find_document(tables, name) for name in names]
    for document in found:
        if document.kind != "paper":
            raise JarvisError(f"{document.title} is a {document.kind}. Only papers get literature notes.")
    return list({paper.doc_id: paper for paper in found}.values())


def _print_current(outcomes: "list[NoteOutcome]") -> None:
    for outcome in outcomes[:_PATHS_SHOWN]:
        say(outcome.path or "")
    if len(outcomes) > _PATHS_SHOWN:
        say(f"… and {len(outcomes) - _PATHS_SHOWN:,} more. `--json` names them all.")
    if outcomes:
        say(f"Each sync now keeps {counted(len(outcomes), 'note')} current. Your own words stay as you type them.")
