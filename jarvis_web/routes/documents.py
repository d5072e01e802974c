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
from jarvis_core.snapshot.filters import Filters
from jarvis_core.text.strings import one_line
from jarvis_query.library import Library
from jarvis_query.search.hits import Hit
from jarvis_query.search.query import parse_query
from jarvis_query.search.snippets import snippet
from jarvis_web.markdown_html import render
from jarvis_web.workspace import LibraryDep, WorkspaceDep

PAGE_SIZE = 50
_HIGHLIGHTS_PAGE_SIZE = 200
_HITS = 20
_RELATED = 6
_SHOWN_CHARACTERS = 200_000
router = APIRouter()


async def _filters(request: Request) -> Filters:
    return Filters.of(
        {field.name: request.query_params.get(field.name, "").strip() or None for field in fields(Filters)}
    )


Filtered = Annotated[Filters, Depends(_filters)]
PageNumber = Annotated[int, Query(ge=1, le=10**6)]


@router.get("/search")
def search(library: LibraryDep, q: str, filters: Filtered, rerank: bool = False) -> Any:
    if not library.exists():
        return []
    query = library.complete(q)
    keywords = parse_query(query).keywords
    return [_hit(hit, keywords) for hit in library.search(query, _HITS, rerank, **vars(filters))]


@router.get("/documents")
def documents(library: LibraryDep, filters: Filtered, q: str = "", state: str = "", page: PageNumber = 1) -> Any:
    if not library.exists():
        return {"total": 0, "size": PAGE_SIZE, "documents": []}
    found = library.browse(filters, q, state, _part(page, PAGE_SIZE))
    return {"total": found.total, "size": PAGE_SIZE, "documents": [_document(document) for document in found.documents]}


@router.get("/documents/{doc_id}")
def document(library: LibraryDep, doc_id: str) -> Any:
    """The document, with the first page of its highlights and of its backlinks."""
    found = _find(library, doc_id)
    marked = _highlights(library, found, 1)
    linking = _backlinks(library, found, 1)
    return _document(found) | {
        "abstract": found.abstract,
        "summary": found.summary,
        "link": link_to(found, found.source),
        "has_pdf": bool(_pdf_of(found)),
        "highlights": marked["highlights"],
        "highlights_total": marked["total"],
        "related": [_hit(hit, []) for hit in library.related(found, Filters(), _RELATED)],
        "backlinks": linking["backlinks"],
        "backlinks_total": linking["total"],
    }


@router.get("/documents/{doc_id}/highlights")
def highlights(library: LibraryDep, doc_id: str, page: PageNumber = 1) -> Any:
    return _highlights(library, _find(library, doc_id), page)


@router.get("/documents/{doc_id}/backlinks")
def backlinks(library: LibraryDep, doc_id: str, page: PageNumber = 1) -> Any:
    return _backlinks(library, _find(library, doc_id), page)


@router.post("/documents/{doc_id}/view")
def view(
    workspace: WorkspaceDep,
    library: LibraryDep,
    doc_id: str,
    page: Annotated[int, Body(ge=1)] = 1,
    passage: Annotated[str, Body()] = "",
    source: Annotated[str | None, Body()] = None,
) -> Any:
    """A PDF's page with the passage marked or, where there is no PDF to hand, the text that the library holds."""
    found = _find(library, doc_id)
    page = min(page, found.page_count or 1)
    if path := _pdf_of(found, source):
        return vars(workspace.page_renderer.page(path, page, passage)) | {"page": page}
    wanted = range(page, page + 1) if found.page_count else None
    text = "\n\n".join(part.text for part in library.pages(found, wanted))
    return {"html": _text_html(text, passage.strip(), breaks=not wanted), "page": page, "pages": found.page_count}


@router.get("/documents/{doc_id}/pdf")
def pdf(library: LibraryDep, doc_id: str) -> FileResponse:
    path = _pdf_of(_find(library, doc_id))
    if not path:
        raise JarvisError("The library has no PDF of it.")
    return FileResponse(path, filename=os.path.basename(path))


def _find(library: Library, doc_id: str) -> Document:
    found = library.documents_with_ids([doc_id])
    if not found:
        raise JarvisError("That document is no longer in the library.")
    return found[0]


def _part(page: int, size: int) -> slice:
    return slice((page - 1) * size, page * size)


def _highlights(library: Library, document: Document, page: int) -> dict[str, Any]:
    found = library.highlights(document)
    return {"total": len(found), "size": _HIGHLIGHTS_PAGE_SIZE, "highlights": found[_part(page, _HIGHLIGHTS_PAGE_SIZE)]}


def _backlinks(library: Library, document: Document, page: int) -> dict[str, Any]:
    doc_ids = library.backlink_ids(document)
    notes = library.documents_with_ids(doc_ids[_part(page, PAGE_SIZE)])
    return {"total": len(doc_ids), "size": PAGE_SIZE, "backlinks": [_document(note) for note in notes]}


def _text_html(text: str, passage: str, *, breaks: bool) -> str:
    """The text as HTML with the passage marked. Of a very long text, only the part around the passage is shown."""
    at = text.find(passage) if passage else -1
    start = text.rfind("\n\n", 0, max(at - _SHOWN_CHARACTERS // 2, 0)) + 1
    shown = text[start : start + _SHOWN_CHARACTERS]
    if len(text) > start + len(shown):
        shown += "\n\n*The rest is too long to show here.*"
    first_line = text.count("\n", start, max(at, 0))
    marked = range(first_line, first_line + passage.count("\n") + 1) if at >= 0 else range(0)
    return render(shown, marked=marked, breaks=breaks)


def _pdf_of(found: Document, preferred: str | None = None) -> str | None:
    """The path of a PDF among the document's own files: `preferred` if that is one of them, and never another file."""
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
