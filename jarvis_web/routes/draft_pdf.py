"""Making a draft's PDF, and showing it."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body
from fastapi.responses import FileResponse

from jarvis_core.home.files import write_bytes
from jarvis_web.drafts.bibliography import library_entries, texts_of
from jarvis_web.drafts.pdf_compiler import DraftFiles, compile_pdf
from jarvis_web.routes.drafts import FILE
from jarvis_web.workspace import LibraryDep, WorkspaceDep

router = APIRouter()


@router.post(f"{FILE}/pdf")
def make_pdf(workspace: WorkspaceDep, library: LibraryDep, draft_id: str, name: str) -> Any:
    draft = workspace.drafts.get(draft_id)
    draft.read(name)  # Raises if the draft has no such file.
    images = {image: draft.image_path(image) for image in draft.image_names()}
    texts = texts_of(draft)
    unreadable = [other for other in draft.names() if other not in texts]
    files = DraftFiles(texts, images, lambda keys: library_entries(keys, library), unreadable)
    compiled = compile_pdf(files, name, workspace.settings.drafts.compile_seconds)
    if compiled.pdf:
        write_bytes(draft.safe_path(".pdf", f"{name}.pdf"), compiled.pdf)
    return {"made": bool(compiled.pdf), "problems": compiled.problems, "problem": compiled.problem, "log": compiled.log}


@router.get(f"{FILE}/pdf")
def download_pdf(workspace: WorkspaceDep, draft_id: str, name: str) -> FileResponse:
    path = _pdf_path(workspace, draft_id, name)
    path.stat()  # Raises if no PDF has been made.
    return FileResponse(path, filename=path.name)


@router.post(f"{FILE}/pdf/view")
def view_pdf(workspace: WorkspaceDep, draft_id: str, name: str, page: Annotated[int, Body(embed=True, ge=1)]) -> Any:
    """A page of the PDF as a picture, so that nothing in a PDF that a model's TeX has made can run."""
    path = _pdf_path(workspace, draft_id, name)
    return vars(workspace.page_renderer.page(str(path), page)) | {"page": page}


def _pdf_path(workspace: WorkspaceDep, draft_id: str, name: str) -> Path:
    draft = workspace.drafts.get(draft_id)
    return draft.safe_path(".pdf", f"{draft.path(name).name}.pdf")
