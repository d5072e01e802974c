"""What became of the notes that were asked for."""

from dataclasses import dataclass

from jarvis_core.home.paths import Home
from jarvis_core.model.documents import Document
from jarvis_core.model.literature_notes import notes_summary
from jarvis_pipeline.store.literature_notes import load_notes, recorded_id


@dataclass(frozen=True)
class NoteOutcome:
    doc_id: str
    title: str
    path: str | None
    problem: str | None
    """Why the note is not up to date."""


def note_outcomes(home: Home, papers: list[Document]) -> list[NoteOutcome]:
    notes = load_notes(home)
    problems = notes_summary(home).problems
    outcomes = []
    for paper in papers:
        doc_id = recorded_id(notes, paper)
        note = notes.get(doc_id)
        path = note.path if note and not note.gone else None
        unwritten = None if path else f"{paper.title} has no note, since it has just left the library."
        outcomes.append(NoteOutcome(paper.doc_id, paper.title, path, problems.get(doc_id, unwritten)))
    return outcomes
