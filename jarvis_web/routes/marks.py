"""Highlights and comments made in the app. Each change is a request, and is shown before a sync has applied it."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from jarvis_core.errors import JarvisError, StaleError, UsageError
from jarvis_core.home.locks import lock
from jarvis_core.model.documents import Document
from jarvis_core.model.marks import YELLOW, Box, Mark, Marks, deleting_request, new_mark_id, saving_request
from jarvis_core.model.pages import page_label
from jarvis_core.process.workers import Crash
from jarvis_core.text.strings import composed, printable
from jarvis_query.requests import file_request
from jarvis_web.marks.anchoring import NewMark, anchored
from jarvis_web.marks.marked_pdf import file_hash, places_in
from jarvis_web.marks.placement import LOST, Placement
from jarvis_web.reader.files import PdfFile, find_pdf
from jarvis_web.routes.reader import DocumentDep
from jarvis_web.workspace import Workspace, WorkspaceDep

_MARKS = "/documents/{doc_id}/marks"
_Text = Annotated[str, Field(max_length=100_000)]
_Color = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]
_Share = Annotated[float, Field(ge=-1, le=2, allow_inf_nan=False)]
router = APIRouter()


class DrawnBox(BaseModel):
    page: Annotated[int, Field(ge=1)]
    left: _Share
    top: _Share
    width: Annotated[_Share, Field(ge=0)]
    height: Annotated[_Share, Field(ge=0)]

    def within_page(self) -> Box:
        edges = (self.left, self.top, self.left + self.width, self.top + self.height)
        left, top, right, bottom = (min(max(edge, 0), 1) for edge in edges)
        return Box(self.page, *(round(share, 5) for share in (left, top, right - left, bottom - top)))


class DrawnMark(BaseModel):
    id: Annotated[str, Field(pattern="^[0-9a-f]{12}$", default_factory=new_mark_id)]
    boxes: Annotated[list[DrawnBox], Field(min_length=1, max_length=2000)]
    text: _Text = ""
    comment: _Text = ""
    color: _Color = YELLOW


class MarkEdit(BaseModel):
    comment: _Text | None = None
    color: _Color | None = None


@router.get(_MARKS)
def list_marks(workspace: WorkspaceDep, document: DocumentDep, source: str | None = None) -> Any:
    marks = sorted(Marks(workspace.home).current(document.doc_id), key=lambda mark: (mark.order, mark.made))
    shown = _shown(workspace, document, source, marks)
    return {"marks": sorted(shown, key=lambda mark: mark["page"])}


@router.post(_MARKS)
def make_mark(workspace: WorkspaceDep, document: DocumentDep, drawn: DrawnMark, source: str | None = None) -> Any:
    pdf = find_pdf(document, source)
    if not pdf:
        raise UsageError("Only a PDF can be marked, and this document's is not to hand.")
    # A mark that could not be stored is refused now, while the person still has its text.
    Marks(workspace.home).stored(document.doc_id)
    mark = workspace.page_renderer.run(anchored, NewMark(pdf.path, _unanchored(document, pdf, drawn)))
    if isinstance(mark, Crash):
        raise JarvisError("The PDF could not be read, so the mark was not saved. Check that the file still opens.")
    if mark is None:
        raise StaleError("The PDF has changed since it was opened, so the mark was not saved. Reload, and mark again.")
    file_request(workspace.home, saving_request(document.doc_id, mark))
    return _mark_json(document, pdf, mark, Placement("placed", mark.boxes))


@router.patch(f"{_MARKS}/{{mark_id}}")
def edit_mark(
    workspace: WorkspaceDep, document: DocumentDep, mark_id: str, edit: MarkEdit, source: str | None = None
) -> Any:
    with lock(workspace.home, "mark-requests"):
        mark = _mark(workspace, document, mark_id)
        comment = mark.comment if edit.comment is None else _clean(edit.comment)
        mark = replace(mark, comment=comment, color=(edit.color or mark.color).lower())
        file_request(workspace.home, saving_request(document.doc_id, mark))
    return _shown(workspace, document, source, [mark])[0]


@router.delete(f"{_MARKS}/{{mark_id}}")
def delete_mark(workspace: WorkspaceDep, document: DocumentDep, mark_id: str) -> None:
    with lock(workspace.home, "mark-requests"):
        file_request(workspace.home, deleting_request(document.doc_id, _mark(workspace, document, mark_id)))


def _mark(workspace: Workspace, document: Document, mark_id: str) -> Mark:
    for mark in Marks(workspace.home).current(document.doc_id):
        if mark.id == mark_id:
            return mark
    raise JarvisError("That mark has been deleted.")


def _unanchored(document: Document, pdf: PdfFile, drawn: DrawnMark) -> Mark:
    is_indexed = any(file.key == document.source and file.value == file_hash(pdf) for file in document.read_from)
    return Mark(
        id=drawn.id,
        text=_clean(drawn.text),
        comment=_clean(drawn.comment),
        color=drawn.color.lower(),
        boxes=sorted((box.within_page() for box in drawn.boxes), key=lambda box: box.page),
        file_hash=file_hash(pdf),
        content_hash=document.content_hash if is_indexed else "",
    )


def _clean(typed: str) -> str:
    return composed(printable("\n".join(typed.splitlines()))).strip()


def _shown(workspace: Workspace, document: Document, source: str | None, marks: list[Mark]) -> list[dict[str, Any]]:
    """The marks at their places in the PDF as it is now. Without a PDF that can be read, none has a place."""
    pdf = find_pdf(document, source)
    found = places_in(pdf, marks, workspace.page_renderer) if pdf else {}
    return [_mark_json(document, pdf, mark, found.get(mark.id, LOST)) for mark in marks]


def _mark_json(document: Document, pdf: PdfFile | None, mark: Mark, placement: Placement) -> dict[str, Any]:
    page = placement.boxes[0].page if placement.boxes else mark.page
    return {
        "id": mark.id,
        "page": page,
        "page_label": page_label(document, page, pdf.path if pdf else None),
        "boxes": placement.boxes,
        "text": mark.text,
        "comment": mark.comment,
        "color": mark.color,
        "made": mark.made,
        "state": placement.state,
    }
