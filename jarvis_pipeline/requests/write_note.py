"""Asking for papers' literature notes. The asset `literature_notes` writes them, later in the same sync."""

import os
from dataclasses import replace
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.model.literature_notes import notes_folder
from jarvis_core.model.requests import Request
from jarvis_core.text.strings import counted
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.requests.outcome import Outcome
from jarvis_pipeline.requests.targets import target_entry
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.literature_notes import LiteratureNote, changing_notes, recorded_id


def write_note(stage: StageContext, request: Request) -> Outcome:
    folder = notes_folder(stage.settings)
    doc_ids = [request.target, *request.fields.get("also", [])]
    known = {entry.doc_id: entry for entry in Catalog(stage.home).entries_among(doc_ids)}
    entries = [known.get(doc_id) or target_entry(stage, replace(request, target=doc_id)) for doc_id in doc_ids]
    papers = {entry.doc_id: entry for entry in entries if entry.kind == "paper"}
    if not papers:
        raise JarvisError(f"{entries[0].title} is not a paper. Only papers get literature notes.")
    _make_folder(folder)
    with changing_notes(stage.home) as notes:
        for paper in papers.values():
            doc_id = recorded_id(notes, paper)
            notes[doc_id] = replace(notes.get(doc_id, LiteratureNote()), asked=True)
    return Outcome(f"Keeping {counted(len(papers), 'literature note')} up to date. New ones go into {folder}.")


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise JarvisError(f"{folder} cannot be made: {error.strerror}. Correct `notes.output_dir`.") from None
    if not os.access(folder, os.W_OK):
        raise JarvisError(f"Notes cannot be written in {folder}. Correct its permissions, or `notes.output_dir`.")
