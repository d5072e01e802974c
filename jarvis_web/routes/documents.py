"""Searching, listing and reading the library."""

import os
from dataclasses import fields
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query, Request
from fastapi.responses import FileResponse

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.model.documents import Document
from jarvis_core.model.links import link_to
from jarvis_core.model.requests import ENTRY_TYPES
from jarvis_core.snapshot.filters import Filters
from jarvis_core.snapshot.listing import Listing
from jarvis_core.text.names import authors_of, typed_list
from jarvis_query.library import Library
from jarvis_web.hit_json import hit_json
from jarvis_web.markdown_html import render
from jarvis_web.notes.note_html import note_html
from jarvis_web.request_status import without_own_paths
from jarvis_web.workspace import LibraryDep, WorkspaceDep

PAGE_SIZE = 50
_HIGHLIGHTS_PAGE_SIZE = 200
_RELATED_SHOWN = 6
_SHOWN_CHARACTERS = 200_000
_LONG_FIELDS = {"abstract", "summary", "links", "bibliography", "people", "editors", "latex"}
_INTERNAL_FIELDS = {"read_from", "content_hash", "stamps", "sketch", "bib_entries", "missing_files", "former_ids"}
_OMITTED_FIELDS = _LONG_FIELDS | _INTERNAL_FIELDS
router = APIRouter()


async def _filters(request: Request) -> Filters:
    given = {field.name: request.query_params.get(field.name, "").strip() or None for field in fields(Filters)}
    tags = [tag for tag in request.query_params.getlist("tag") if tag.strip()]
    return Filters.of(given | {"tag": tags or None})


FiltersDep = Annotated[Filters, Depends(_filters)]


async def _listing(
    filters: FiltersDep, q: str = "", state: str = "", sort: str = "title", descending: bool = False
) -> Listing:
    return Listing(filters=filters, words=q, state=state, sort=sort, descending=descending)


ListingDep = Annotated[Listing, Depends(_listing)]
PageNumber = Annotated[int, Query(ge=1, le=10**6)]


@router.get("/documents")
def documents(library: LibraryDep, listing: ListingDep, page: PageNumber = 1) -> Any:
    if not library.exists():
        return {"total": 0, "size": PAGE_SIZE, "documents": []}
    found = library.browse(listing, _page_slice(page, PAGE_SIZE))
    listed = [row_json(library.home, document) for document in found.documents]
    return {"total": found.total, "size": PAGE_SIZE, "documents": listed}


@router.get("/documents/{doc_id}")
def document(library: LibraryDep, doc_id: str) -> Any:
    """The document, with the first page of its highlights and of its backlinks."""
    found = _find(library, doc_id)
    first_highlights = _highlights_page(library, found, 1)
    first_backlinks = _backlinks_page(library, found, 1)
    return _record_json(found) | {
        "highlights": first_highlights["highlights"],
        "highlights_total": first_highlights["total"],
        "related": [hit_json(hit, []) for hit in library.related(found, Filters(), _RELATED_SHOWN)],
        "backlinks": first_backlinks["backlinks"],
        "backlinks_total": first_backlinks["total"],
    }


@router.get("/documents/{doc_id}/record")
def record(library: LibraryDep, doc_id: str) -> Any:
    """What the record's dialog shows and edits."""
    found = _find(library, doc_id)
    files = [without_own_paths(library.home, path) for path in distinct([found.source, *found.files])]
    return _record_json(found) | row_json(library.home, found) | {"shown_files": files, "entry_types": ENTRY_TYPES}


@router.get("/documents/{doc_id}/highlights")
def highlights(library: LibraryDep, doc_id: str, page: PageNumber = 1) -> Any:
    return _highlights_page(library, _find(library, doc_id), page)


@router.get("/documents/{doc_id}/backlinks")
def backlinks(library: LibraryDep, doc_id: str, page: PageNumber = 1) -> Any:
    return _backlinks_page(library, _find(library, doc_id), page)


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
    if note := note_html(library, found, passage):
        return {"html": note, "page": page, "pages": found.page_count}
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
    found = library.documents_with_ids([doc_id]) or merged_into(library, doc_id)
    if not found:
        raise JarvisError("That document is no longer in the library.")
    return found[0]


def merged_into(library: Library, doc_id: str) -> list[Document]:
    """The document that has taken over this id, if one has. Old links and conversations still name the id."""
    return [document for document in library.matching(doc_id) if doc_id in document.former_ids]


def _page_slice(page: int, size: int) -> slice:
    return slice((page - 1) * size, page * size)


def _highlights_page(library: Library, document: Document, page: int) -> dict[str, Any]:
    found = library.highlights(document)
    shown = found[_page_slice(page, _HIGHLIGHTS_PAGE_SIZE)]
    return {"total": len(found), "size": _HIGHLIGHTS_PAGE_SIZE, "highlights": shown}


def _backlinks_page(library: Library, document: Document, page: int) -> dict[str, Any]:
    doc_ids = library.backlink_ids(document)
    notes = library.documents_with_ids(doc_ids[_page_slice(page, PAGE_SIZE)])
    return {"total": len(doc_ids), "size": PAGE_SIZE, "backlinks": [_document_json(note) for note in notes]}


def _text_html(text: str, passage: str, *, breaks: bool) -> str:
    """The text as HTML with the passage marked. Of a very long text, only the part around the passage is shown."""
    position = text.find(passage) if passage else -1
    latest_start = max(position - _SHOWN_CHARACTERS // 2, 0)
    # The shown part starts at a paragraph break, or at 0 if there is none before.
    start = text.rfind("\n\n", 0, latest_start) + 1
    shown = text[start : start + _SHOWN_CHARACTERS]
    if len(text) > start + len(shown):
        shown += "\n\n*The rest is too long to show here.*"
    if position < 0:
        return render(shown, breaks=breaks)
    first_line = text.count("\n", start, position)
    last_line = first_line + passage.count("\n")
    return render(shown, marked=range(first_line, last_line + 1), breaks=breaks)


def _pdf_of(found: Document, preferred: str | None = None) -> str | None:
    """The path of a PDF among the document's own files: `preferred` if that is one of them, and never another file."""
    if not found.page_count:
        return None
    for path in sorted(found.files, key=lambda path: (path != preferred, path != found.source)):
        if path.lower().endswith(".pdf") and os.path.isfile(path):
            return path
    return None


def _document_json(document: Document) -> dict[str, Any]:
    return {name: value for name, value in vars(document).items() if name not in _OMITTED_FIELDS}


def row_json(home: Home, document: Document) -> dict[str, Any]:
    error = document.error and without_own_paths(home, document.error)
    return _document_json(document) | {"error": error, "shown_source": without_own_paths(home, document.source)}


def _record_json(document: Document) -> dict[str, Any]:
    return _document_json(document) | {
        "abstract": document.abstract,
        "summary": document.summary,
        "typed_authors": typed_list(authors_of(document.authors, document.people, document.editors)),
        "typed_editors": typed_list(document.editors),
        "link": link_to(document, document.source),
        "has_pdf": bool(_pdf_of(document)),
    }
