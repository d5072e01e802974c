"""Highlights and comments made in the app. Each change is a request, and is shown before a sync has applied it."""

import hashlib
import os
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from jarvis_core.errors import JarvisError, StaleError, UsageError
from jarvis_core.home.files import stamp_of
from jarvis_core.home.locks import lock
from jarvis_core.model.documents import Document
from jarvis_core.model.marks import YELLOW, Box, Mark, Marks, deleting_request, saving_request
from jarvis_core.model.pages import page_label
from jarvis_core.process.workers import Crash
from jarvis_core.text.strings import composed, printable
from jarvis_query.library import Library
from jarvis_query.requests import file_request
from jarvis_web.marks.anchoring import NewMark, anchored
from jarvis_web.marks.placement import LOST, OldMarks, Placement, placements
from jarvis_web.workspace import LibraryDep, Workspace, WorkspaceDep

_MARKS = "/documents/{doc_id}/marks"
_Text = Annotated[str, Field(max_length=100_000)]
_Color = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]
_Share = Annotated[float, Field(ge=-1, le=2, allow_inf_nan=False)]
_PLACEMENTS_KEPT = 10_000
_placed: dict[tuple[str, str], Placement] = {}
"""Where marks were found in changed PDFs, by the PDF's hash and the mark's id."""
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
    boxes: Annotated[list[DrawnBox], Field(min_length=1, max_length=2000)]
    text: _Text = ""
    comment: _Text = ""
    color: _Color = YELLOW


class MarkEdit(BaseModel):
    comment: _Text | None = None
    color: _Color | None = None


@router.get(_MARKS)
def list_marks(workspace: WorkspaceDep, library: LibraryDep, doc_id: str, source: str | None = None) -> Any:
    document = _document(library, doc_id)
    marks = sorted(Marks(workspace.home).current(document.doc_id), key=lambda mark: (mark.order, mark.made))
    shown = _shown(workspace, document, source, marks)
    return {"marks": sorted(shown, key=lambda mark: mark["page"])}


@router.post(_MARKS)
def make_mark(
    workspace: WorkspaceDep, library: LibraryDep, doc_id: str, drawn: DrawnMark, source: str | None = None
) -> Any:
    document = _document(library, doc_id)
    path = _pdf_path(document, source)
    if not path:
        raise UsageError("Only a PDF can be marked, and this document's is not to hand.")
    # A mark that could not be stored is refused now, while the person still has its text.
    Marks(workspace.home).stored(document.doc_id)
    mark = workspace.page_renderer.run(anchored, NewMark(path, _unanchored(document, path, drawn)))
    if isinstance(mark, Crash):
        raise JarvisError("The PDF could not be read, so the mark was not saved. Check that the file still opens.")
    if mark is None:
        raise StaleError("The PDF has changed since it was opened, so the mark was not saved. Reload, and mark again.")
    file_request(workspace.home, saving_request(document.doc_id, mark))
    return _mark_json(document, path, mark, Placement("placed", mark.boxes))


@router.patch(f"{_MARKS}/{{mark_id}}")
def edit_mark(
    workspace: WorkspaceDep, library: LibraryDep, doc_id: str, mark_id: str, edit: MarkEdit, source: str | None = None
) -> Any:
    document = _document(library, doc_id)
    with lock(workspace.home, "mark-requests"):
        mark = _mark(workspace, document, mark_id)
        comment = mark.comment if edit.comment is None else _clean(edit.comment)
        mark = replace(mark, comment=comment, color=(edit.color or mark.color).lower())
        file_request(workspace.home, saving_request(document.doc_id, mark))
    return _shown(workspace, document, source, [mark])[0]


@router.delete(f"{_MARKS}/{{mark_id}}")
def delete_mark(workspace: WorkspaceDep, library: LibraryDep, doc_id: str, mark_id: str) -> None:
    document = _document(library, doc_id)
    with lock(workspace.home, "mark-requests"):
        file_request(workspace.home, deleting_request(document.doc_id, _mark(workspace, document, mark_id)))


def _document(library: Library, doc_id: str) -> Document:
    found = library.documents_with_ids([doc_id])
    if not found:
        raise JarvisError("That document is no longer in the library.")
    return found[0]


def _mark(workspace: Workspace, document: Document, mark_id: str) -> Mark:
    for mark in Marks(workspace.home).current(document.doc_id):
        if mark.id == mark_id:
            return mark
    raise JarvisError("That mark has been deleted.")


def _pdf_path(document: Document, preferred: str | None) -> str | None:
    paths = sorted(document.files, key=lambda path: (path != preferred, path != document.source))
    return next((path for path in paths if path.lower().endswith(".pdf") and os.path.isfile(path)), None)


def _unanchored(document: Document, path: str, drawn: DrawnMark) -> Mark:
    file_hash = _file_hash(path)
    is_indexed = any(file.key == document.source and file.value == file_hash for file in document.read_from)
    return Mark(
        text=_clean(drawn.text),
        comment=_clean(drawn.comment),
        color=drawn.color.lower(),
        boxes=sorted((box.within_page() for box in drawn.boxes), key=lambda box: box.page),
        file_hash=file_hash,
        content_hash=document.content_hash if is_indexed else "",
    )


def _clean(typed: str) -> str:
    return composed(printable("\n".join(typed.splitlines()))).strip()


def _shown(workspace: Workspace, document: Document, source: str | None, marks: list[Mark]) -> list[dict[str, Any]]:
    """The marks at their places in the PDF as it is now. Without a PDF that can be read, none has a place."""
    path = _pdf_path(document, source)
    found = _placements(workspace, path, marks) if path and marks else {}
    return [_mark_json(document, path, mark, found.get(mark.id, LOST)) for mark in marks]


def _placements(workspace: Workspace, path: str, marks: list[Mark]) -> dict[str, Placement]:
    file_hash = _file_hash(path)
    found = {}
    for mark in marks:
        if mark.file_hash == file_hash:
            found[mark.id] = Placement("placed", mark.boxes)
        elif known := _placed.get((file_hash, mark.id)):
            found[mark.id] = known
    unplaced = [mark for mark in marks if mark.id not in found]
    searched = workspace.page_renderer.run(placements, OldMarks(path, unplaced)) if unplaced else []
    if isinstance(searched, Crash):
        return found
    if len(_placed) > _PLACEMENTS_KEPT:
        _placed.clear()
    for mark, placement in zip(unplaced, searched, strict=True):
        found[mark.id] = _placed[file_hash, mark.id] = placement
    return found


def _file_hash(path: str) -> str:
    return _hash_at(path, stamp_of(os.stat(path)))


@lru_cache(maxsize=64)
def _hash_at(path: str, stamp: str) -> str:
    """The file's SHA-256. `stamp` only keys the cache."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _mark_json(document: Document, path: str | None, mark: Mark, placement: Placement) -> dict[str, Any]:
    page = placement.boxes[0].page if placement.boxes else mark.page
    return {
        "id": mark.id,
        "page": page,
        "page_label": page_label(document, page, path),
        "boxes": placement.boxes,
        "text": mark.text,
        "comment": mark.comment,
        "color": mark.color,
        "made": mark.made,
        "state": placement.state,
    }
