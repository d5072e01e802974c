"""Searching, listing and reading the library."""

import html
import os
from dataclasses import fields
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query, Request
from fastapi.responses import FileResponse

from jarvis_core.errors import JarvisError
from jarvis_core.model.documents import Document
from jarvis_core.model.links import link_to
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import fold, one_line
from jarvis_query.cli.highlights_note import highlights_of
from jarvis_query.documents import backlink_ids, documents_with_ids, pages_of
from jarvis_query.search.completion import completed
from jarvis_query.search.hits import Hit
from jarvis_query.search.query import parse_query
from jarvis_query.search.related import related
from jarvis_query.search.selection import Filters, document_condition, select
from jarvis_query.search.snippets import snippet
from jarvis_query.searcher import as_hits
from jarvis_web.markdown_html import render
from jarvis_web.workspace import Workspace, WorkspaceDep

PAGE_SIZE = 50
_HIGHLIGHTS_PAGE_SIZE = 200
_HITS = 20
_RELATED = 6
_SHOWN_CHARACTERS = 200_000
DOCUMENT_WORDS = "strip_accents(lower(concat_ws(' ', title, authors::VARCHAR, doi, arxiv_id, citation_key, source)))"
router = APIRouter()


async def _filters(request: Request) -> Filters:
    return Filters.of({one.name: request.query_params.get(one.name, "").strip() or None for one in fields(Filters)})


Filtered = Annotated[Filters, Depends(_filters)]
PageNumber = Annotated[int, Query(ge=1, le=10**6)]


@router.get("/search")
def search(workspace: WorkspaceDep, q: str, filters: Filtered, rerank: bool = False) -> Any:
    if not (snapshot := workspace.snapshot):
        return []
    query = completed(snapshot, q)
    keywords = parse_query(query).keywords
    return [_hit(hit, keywords) for hit in workspace.searcher.search(query, _HITS, filters, rerank=rerank)]


@router.get("/documents")
def documents(workspace: WorkspaceDep, filters: Filtered, q: str = "", state: str = "", page: PageNumber = 1) -> Any:
    if not (snapshot := workspace.snapshot):
        return {"total": 0, "size": PAGE_SIZE, "documents": []}
    where, values = document_condition(snapshot, filters)
    wanted = fold(q).split()[:20]
    where += f" AND contains({DOCUMENT_WORDS}, ?)" * len(wanted) + " AND state = ?" * bool(state)
    values += wanted + [state] * bool(state)
    ((total,),) = snapshot.tables.rows(f"SELECT count(*) FROM delta.documents WHERE {where}", values)
    order = f"ORDER BY lower(title), source LIMIT {PAGE_SIZE} OFFSET {(page - 1) * PAGE_SIZE}"
    found = snapshot.tables.placed_documents(f"{where} {order}", values)
    return {"total": total, "size": PAGE_SIZE, "documents": [_document(document) for _, document in found]}


@router.get("/documents/{doc_id}")
def document(workspace: WorkspaceDep, doc_id: str) -> Any:
    """The document, with the first page of its highlights and of its backlinks."""
    snapshot, found = workspace.searcher.snapshot(), _find(workspace, doc_id)
    near = related(snapshot, found, select(snapshot, Filters()), _RELATED)
    marked, linking = _highlights(snapshot, found, 1), _backlinks(snapshot, found, 1)
    return _document(found) | {
        "abstract": found.abstract,
        "summary": found.summary,
        "link": link_to(found, found.source),
        "has_pdf": bool(_pdf_of(found)),
        "highlights": marked["highlights"],
        "highlights_total": marked["total"],
        "related": [_hit(hit, []) for hit in as_hits(snapshot, near)],
        "backlinks": linking["backlinks"],
        "backlinks_total": linking["total"],
    }


@router.get("/documents/{doc_id}/highlights")
def highlights(workspace: WorkspaceDep, doc_id: str, page: PageNumber = 1) -> Any:
    return _highlights(workspace.searcher.snapshot(), _find(workspace, doc_id), page)


@router.get("/documents/{doc_id}/backlinks")
def backlinks(workspace: WorkspaceDep, doc_id: str, page: PageNumber = 1) -> Any:
    return _backlinks(workspace.searcher.snapshot(), _find(workspace, doc_id), page)


@router.post("/documents/{doc_id}/view")
def view(
    workspace: WorkspaceDep,
    doc_id: str,
    page: Annotated[int, Body(ge=1)] = 1,
    passage: Annotated[str, Body()] = "",
    source: Annotated[str | None, Body()] = None,
) -> Any:
    """A PDF's page with the passage marked or, where there is no PDF to hand, the text that the library holds."""
    found = _find(workspace, doc_id)
    page = min(page, found.page_count or 1)
    if path := _pdf_of(found, source):
        return vars(workspace.painter.page(path, page, passage)) | {"page": page}
    wanted = range(page, page + 1) if found.page_count else None
    text = "\n\n".join(one.text for one in pages_of(workspace.searcher.snapshot(), found, wanted))
    at = text.find(passage.strip()) if passage.strip() else -1
    start = text.rfind("\n\n", 0, max(at - _SHOWN_CHARACTERS // 2, 0)) + 1
    shown, first = text[start : start + _SHOWN_CHARACTERS], text.count("\n", start, max(at, 0))
    marked = range(first, first + passage.strip().count("\n") + 1) if at >= 0 else range(0)
    more = "\n\n*The rest is too long to show here.*" * (len(text) > start + len(shown))
    return {"html": render(shown + more, marked=marked, breaks=not wanted), "page": page, "pages": found.page_count}


@router.get("/documents/{doc_id}/pdf")
def pdf(workspace: WorkspaceDep, doc_id: str) -> FileResponse:
    if not (path := _pdf_of(_find(workspace, doc_id))):
        raise JarvisError("The library has no PDF of it.")
    return FileResponse(path, filename=os.path.basename(path))


def _find(workspace: Workspace, doc_id: str) -> Document:
    if not (found := workspace.searcher.snapshot().tables.documents("doc_id = ?", [doc_id])):
        raise JarvisError("That document is no longer in the library.")
    return found[0]


def _highlights(snapshot: Snapshot, found: Document, page: int) -> dict[str, Any]:
    marked, size = highlights_of(snapshot, found), _HIGHLIGHTS_PAGE_SIZE
    return {"total": len(marked), "size": size, "highlights": marked[(page - 1) * size : page * size]}


def _backlinks(snapshot: Snapshot, found: Document, page: int) -> dict[str, Any]:
    doc_ids = backlink_ids(snapshot, found)
    notes = documents_with_ids(snapshot, doc_ids[(page - 1) * PAGE_SIZE : page * PAGE_SIZE])
    return {"total": len(doc_ids), "size": PAGE_SIZE, "backlinks": [_document(note) for note in notes]}


def _pdf_of(found: Document, preferred: str | None = None) -> str | None:
    """Only ever one of the document's own files."""
    own = sorted(found.files, key=lambda path: (path != preferred, path != found.source))
    return next(
        (path for path in own if found.page_count and path.lower().endswith(".pdf") and os.path.isfile(path)), None
    )


def _document(found: Document) -> dict[str, Any]:
    long = ("abstract", "summary", "links", "bibliography")
    internal = ("read_from", "content_hash", "stamps", "sketch", "bib_entries", "missing_files", "former_ids")
    return {name: value for name, value in vars(found).items() if name not in (*long, *internal)}


def _hit(hit: Hit, keywords: list[str]) -> dict[str, Any]:
    marked = html.escape(snippet(one_line(hit.text), keywords, "\x01{}\x02".format))
    return vars(hit) | {"snippet": marked.replace("\x01", "<mark>").replace("\x02", "</mark>")}
