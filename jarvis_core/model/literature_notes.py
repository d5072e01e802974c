"""What both sides need to know of literature notes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from jarvis_core.errors import UsageError
from jarvis_core.home.files import read_cached
from jarvis_core.home.paths import Home
from jarvis_core.model.documents import Pair
from jarvis_core.model.requests import Request
from jarvis_core.settings.model import Settings
from jarvis_core.text.note_blocks import NAMED_KEY, PAPER_KEY


@dataclass(frozen=True)
class NotesSummary:
    """How the last pass over the literature notes left them."""

    basis: str = ""
    """A signature of what they were made from. While it stays the same, there is nothing to do."""
    version: str = ""
    """A signature of what Jarvis has written in them."""
    notes: int = 0
    problems: dict[str, str] = field(default_factory=dict)
    """Why a note was left as it is, by its paper's `doc_id`."""


def summary_file(home: Home) -> Path:
    return home.derived / "literature-notes.json"


def notes_summary(home: Home) -> NotesSummary:
    return read_cached(summary_file(home), NotesSummary, NotesSummary())


def notes_request(doc_ids: list[str]) -> Request:
    """One request for the notes of several papers, of which the first is its target."""
    return Request(action="write-note", target=doc_ids[0], origin="person", fields={"also": doc_ids[1:]})


def notes_folder(settings: Settings) -> Path:
    if not settings.notes.output_dir:
        raise UsageError("No folder is set for literature notes. Run `jarvis config set notes.output_dir FOLDER`.")
    return settings.notes.output_dir


def papers_behind(properties: Iterable[Pair]) -> list[str]:
    """The `doc_id` of each paper that a note was made from. The note is private if any of them is."""
    return [pair.value for pair in properties if pair.key in (PAPER_KEY, NAMED_KEY)]
