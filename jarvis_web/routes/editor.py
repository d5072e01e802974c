"""Writing with the library: preview, keys, the bibliography, the check and the PDF."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body
from fastapi.responses import FileResponse

from jarvis_core.home.files import write_bytes
from jarvis_core.privacy.sources import Source
from jarvis_core.text.strings import fold
from jarvis_query.evidence.draft_check import check_draft
from jarvis_web.drafts.bibliography import cited_papers, completed_bibliography, texts_of
from jarvis_web.drafts.pdf_compiler import compile_pdf
from jarvis_web.drafts.preview import preview
from jarvis_web.routes.documents import DOCUMENT_WORDS
from jarvis_web.routes.drafts import FILE, Text
from jarvis_web.workspace import WorkspaceDep

_KEYS = 8
router = APIRouter()


@router.post("/preview")
def live_preview(workspace: WorkspaceDep, name: Text, text: Text) -> str:
    return preview(name, text, cited_papers({name: text}, workspace.snapshot))


@router.get("/keys")
def keys(workspace: WorkspaceDep, q: str = "") -> Any:
    where = f"""
        citation_key NOT NULL AND kind = 'paper' AND contains({DOCUMENT_WORDS}, $1)
        ORDER BY NOT starts_with(lower(citation_key), $1), citation_key LIMIT {_KEYS}
    """
    found = workspace.snapshot.tables.placed_documents(where, [fold(q)]) if workspace.snapshot else []
    return [{"key": paper.citation_key, "title": paper.title, "retracted": paper.retracted} for _, paper in found]


@router.post("/check")
def check(workspace: WorkspaceDep, name: Text, text: Text) -> Any:
    return check_draft(workspace.searcher, text, latex=name.lower().endswith(".tex"))


@router.post("/drafts/{draft_id}/bibliography")
def update_bibliography(workspace: WorkspaceDep, draft_id: str) -> Any:
    draft = workspace.drafts.get(draft_id)
    before = {name: draft.read(name).hash for name in draft.names() if name.lower().endswith(".bib")}
    name, text, added = completed_bibliography(texts_of(draft), workspace.snapshot)
    if added:
        with draft.changing() as about:
            about.sources += [source for source in map(Source.of, added) if source not in about.sources]
        draft.save(name, text, before[name]) if name in before else draft.create(name, text)
    return {"name": name, "added": len(added)}


@router.post(f"{FILE}/pdf")
def make_pdf(workspace: WorkspaceDep, draft_id: str, name: str) -> Any:
    (draft := workspace.drafts.get(draft_id)).read(name)
    bibliography, entries, _ = completed_bibliography(texts := texts_of(draft), workspace.snapshot)
    compiled = compile_pdf(texts | {bibliography: entries}, name, workspace.settings.drafts.compile_seconds)
    if compiled.pdf:
        write_bytes(draft.inside(".pdf", f"{name}.pdf"), compiled.pdf)
    return {"problem": compiled.problem, "log": compiled.log}


@router.get(f"{FILE}/pdf")
def download_pdf(workspace: WorkspaceDep, draft_id: str, name: str) -> FileResponse:
    (path := _pdf(workspace, draft_id, name)).stat()
    return FileResponse(path, filename=path.name)


@router.post(f"{FILE}/pdf/view")
def view_pdf(workspace: WorkspaceDep, draft_id: str, name: str, page: Annotated[int, Body(embed=True, ge=1)]) -> Any:
    """As pictures, so that nothing in a PDF that a model's TeX has made can run."""
    return vars(workspace.painter.page(str(_pdf(workspace, draft_id, name)), page)) | {"page": page}


def _pdf(workspace: WorkspaceDep, draft_id: str, name: str) -> Path:
    draft = workspace.drafts.get(draft_id)
    return draft.inside(".pdf", f"{draft.path(name).name}.pdf")
