"""The evidence table. The page asks for one row or answer at a time, so that it can stop, and nothing is kept here."""

import json
import re
from dataclasses import asdict, replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query, Response

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.llm.gateway import Gateway
from jarvis_core.model.documents import Document
from jarvis_core.text.analyser import content_terms
from jarvis_query.library import Library
from jarvis_query.table.answers import Answerer
from jarvis_query.table.formats import as_csv, as_markdown
from jarvis_query.table.rows import Cell, Row, checked_questions, find_cell, find_row
from jarvis_web.routes.documents import ListingDep
from jarvis_web.workspace import LibraryDep, WorkspaceDep

MAX_PAPERS = 500
_WORD = re.compile(r"[^\W_]+")

Text = Annotated[str, Body()]
Questions = Annotated[list[str], Body()]
router = APIRouter(prefix="/evidence")


@router.get("/papers")
def papers(library: LibraryDep, listing: ListingDep, paper: Annotated[list[str] | None, Query()] = None) -> Any:
    """The documents with the ids in `paper`, or else the papers that pass the filters. Either way they are by title."""
    if not library.exists():
        return {"total": 0, "papers": []}
    if paper:
        found = library.documents_with_ids(paper)
        total = len(found)
    else:
        only_papers = replace(listing, filters=replace(listing.filters, kind="paper"))
        listed = library.browse(only_papers, slice(0, MAX_PAPERS))
        found = listed.documents
        total = listed.total
    return {"total": total, "papers": [_paper_json(document) for document in found[:MAX_PAPERS]]}


@router.post("/cells")
def cells(library: LibraryDep, doc_id: Text, questions: Questions) -> Any:
    row = find_row(library, _find(library, doc_id), checked_questions(questions))
    return [_cell_json(cell) for cell in row.cells]


@router.post("/answer")
def answer(workspace: WorkspaceDep, library: LibraryDep, doc_id: Text, question: Text, model: Text) -> Any:
    """One cell with its answer. The passage is found again, since only the library's own text may go to a model."""
    document = _find(library, doc_id)
    cell = find_cell(library, document, checked_questions([question])[0])
    answerer = Answerer(Gateway(workspace.home, workspace.settings), model)
    return _cell_json(answerer.answered(document, cell))


@router.post("/export")
def export(
    library: LibraryDep,
    form: Annotated[Literal["csv", "markdown", "json"], Body()],
    questions: Questions,
    rows: Annotated[list[Row], Body()],
) -> Response:
    """The page's table, as `jarvis table` prints it."""
    if any(len(row.cells) != len(questions) for row in rows):
        raise UsageError("Each row needs one cell for each question.")
    if form == "csv":
        return Response(as_csv(questions, rows), media_type="text/csv")
    if form == "json":
        return Response(json.dumps([asdict(row) for row in rows], indent=2), media_type="application/json")
    documents = library.documents_with_ids([row.doc_id for row in rows])
    text = as_markdown(questions, rows, {document.doc_id: document for document in documents})
    return Response(text, media_type="text/markdown")


def _find(library: Library, doc_id: str) -> Document:
    found = library.documents_with_ids([doc_id])
    if not found:
        raise JarvisError("That paper is no longer in the library.")
    return found[0]


def _paper_json(document: Document) -> dict[str, Any]:
    """A row with no cells yet, and a stamp that changes when its cells may."""
    stamp = f"{document.content_hash[:12]} {document.state} {document.waiting}"
    return vars(Row.of(document, [])) | {"stamp": stamp}


def _cell_json(cell: Cell) -> dict[str, Any]:
    """The cell, and the words of its passage that are forms of the question's, for the page to mark."""
    wanted = set(content_terms(cell.question))
    words = set(_WORD.findall(cell.text))
    return vars(cell) | {"marked": sorted(word for word in words if not wanted.isdisjoint(content_terms(word)))}
