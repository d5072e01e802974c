"""Asking for literature notes."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from jarvis_core.errors import UsageError
from jarvis_core.model.literature_notes import notes_request, notes_summary
from jarvis_query.requests import file_request
from jarvis_web.workspace import LibraryDep, WorkspaceDep

router = APIRouter()


@router.post("/literature-notes")
def write_notes(workspace: WorkspaceDep, library: LibraryDep, doc_ids: Annotated[list[str], Body(embed=True)]) -> Any:
    """Documents that are not papers are passed over, since a selection may hold both."""
    if not workspace.settings.notes.output_dir:
        raise UsageError("Choose a folder for literature notes in Settings first.")
    papers = [document.doc_id for document in library.documents_with_ids(doc_ids) if document.kind == "paper"]
    if not papers:
        raise UsageError("Only papers get literature notes. Choose at least one.")
    return file_request(workspace.home, notes_request(papers))


@router.get("/literature-notes")
def notes_state(workspace: WorkspaceDep) -> Any:
    """Where new notes go, and why any note was left as it is."""
    return {"folder": workspace.settings.notes.output_dir, "problems": notes_summary(workspace.home).problems}
