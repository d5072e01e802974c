"""What the reader shows: a paper's file, and beside it its references, figures and citing papers."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from jarvis_core.errors import JarvisError, StaleError
from jarvis_core.model.documents import Document, Heading
from jarvis_core.model.pages import page_label
from jarvis_core.snapshot.filters import Filters
from jarvis_query.search.hits import Hit
from jarvis_web.markdown_html import render
from jarvis_web.reader.files import PdfFile, find_pdf, why_no_pdf
from jarvis_web.reader.markers import find_markers, printed_numbers
from jarvis_web.reader.quotations import Quotation, quotation
from jarvis_web.routes.documents import merged_into
from jarvis_web.workspace import LibraryDep

_TEXT_PAGES_AT_ONCE = 20
_SENT_BYTES_AT_ONCE = 2**20
_SIMILAR_SHOWN = 6
_CONTEXT_PAGES = 15
router = APIRouter()


def _document(library: LibraryDep, doc_id: str) -> Document:
    found = (library.documents_with_ids([doc_id]) or merged_into(library, doc_id)) if library.exists() else []
    if not found:
        raise JarvisError("That document is no longer in the library.")
    return found[0]


DocumentDep = Annotated[Document, Depends(_document)]


@dataclass(frozen=True)
class Opening:
    """What the reader needs before it can show the first page."""

    doc_id: str
    kind: str
    title: str
    authors: list[str]
    year: int | None
    venue: str | None
    visibility: str
    retracted: bool
    holds: str
    error: str | None
    page_count: int | None
    page_labels: list[str]
    outline: list[Heading]
    citation_key: str | None
    read_status: str | None
    pdf: PdfFile | None
    why_no_pdf: str | None


@router.get("/reader/{doc_id}")
def opening(document: DocumentDep, source: str | None = None) -> Opening:
    pdf = find_pdf(document, source)
    is_main_copy = _is_main_copy(document, pdf)
    return Opening(
        doc_id=document.doc_id,
        kind=document.kind,
        title=document.title,
        authors=document.authors,
        year=document.year,
        venue=document.venue,
        visibility=document.visibility,
        retracted=document.retracted,
        holds=document.holds,
        error=document.error,
        page_count=document.page_count,
        page_labels=document.page_labels if is_main_copy else [],
        outline=document.outline if is_main_copy else [],
        citation_key=document.citation_key,
        read_status=document.read_status,
        pdf=pdf,
        why_no_pdf=None if pdf else why_no_pdf(document),
    )


@router.get("/reader/{doc_id}/file")
def file(document: DocumentDep, source: str | None = None, version: str | None = None) -> FileResponse:
    """The PDF, or the range of its bytes that is asked for."""
    pdf = find_pdf(document, source)
    if not pdf:
        raise JarvisError(why_no_pdf(document) or "The library has no PDF of it.")
    if version not in (None, pdf.version):
        raise StaleError("The file has changed since it was opened. Open it again.")
    response = FileResponse(pdf.path, media_type="application/pdf")
    response.chunk_size = _SENT_BYTES_AT_ONCE
    return response


@router.get("/reader/{doc_id}/text")
def text(library: LibraryDep, document: DocumentDep, page: Annotated[int, Query(ge=1)] = 1) -> Any:
    """The library's own text of the run of pages that includes `page`, for a PDF that cannot be shown."""
    count = document.page_count or 0
    if not count:
        return {"first": 0, "last": 0, "pages": []}
    first = (min(page, count) - 1) // _TEXT_PAGES_AT_ONCE * _TEXT_PAGES_AT_ONCE + 1
    last = min(first + _TEXT_PAGES_AT_ONCE - 1, count)
    pages = [
        {"page": part.page, "page_label": part.page_label, "html": render(part.text)}
        for part in library.pages(document, range(first, last + 1))
    ]
    return {"first": first, "last": last, "pages": pages}


@router.get("/reader/{doc_id}/references")
def references(library: LibraryDep, document: DocumentDep) -> Any:
    entries = library.references(document)
    numbers = printed_numbers(entries)
    return {
        "references": [vars(entry) | {"number": numbers.get(entry.position)} for entry in entries],
        "markers": find_markers(entries),
        "unread": _why_unread(library.why_unread(document, "references")),
    }


@router.get("/reader/{doc_id}/figures")
def figures(library: LibraryDep, document: DocumentDep) -> Any:
    return {"figures": library.figures(document), "unread": _why_unread(library.why_unread(document, "figures"))}


@router.get("/reader/{doc_id}/cited-by")
def cited_by(library: LibraryDep, document: DocumentDep) -> Any:
    citing = library.cited_by(document)
    records = {found.doc_id: found for found in library.documents_with_ids([paper.doc_id for paper in citing])}
    papers = []
    for paper in citing:
        record = records[paper.doc_id]
        mentions = [vars(mention) | {"page_label": page_label(record, mention.page)} for mention in paper.mentions]
        papers.append(_listed(record) | {"mentions": mentions})
    return {"papers": papers}


@router.get("/reader/{doc_id}/similar")
def similar(library: LibraryDep, document: DocumentDep) -> Any:
    notes = library.related(document, Filters(kind="note"), _SIMILAR_SHOWN)
    papers = library.related(document, Filters(kind="paper"), _SIMILAR_SHOWN)
    return {"notes": [_listed(hit) for hit in notes], "papers": [_listed(hit) for hit in papers]}


class Selection(BaseModel):
    text: Annotated[str, Field(max_length=1_000_000)]
    first_page: Annotated[int, Field(ge=1)] | None = None
    last_page: Annotated[int, Field(ge=1)] | None = None
    source: str | None = None


@router.post("/reader/{doc_id}/quotation")
def quote(library: LibraryDep, document: DocumentDep, selection: Selection) -> Quotation:
    first = selection.first_page
    pages = [first, selection.last_page or first] if first else []
    is_main_copy = _is_main_copy(document, find_pdf(document, selection.source))
    labels = [(page_label(document, page) if is_main_copy else None) or str(page) for page in pages]
    context = ""
    if first and first <= (document.page_count or 0):
        nearby = range(max(first - _CONTEXT_PAGES, 1), first + _CONTEXT_PAGES)
        context = "\n".join(part.text for part in library.pages(document, nearby))
    return quotation(document, selection.text, labels, context)


def _is_main_copy(document: Document, pdf: PdfFile | None) -> bool:
    """Whether the library's page numbers hold for this file. Another copy, such as a preprint, may have other pages."""
    return pdf is None or pdf.path == document.source or document.source not in document.files


def _listed(found: Document | Hit) -> dict[str, Any]:
    return {name: getattr(found, name) for name in ("doc_id", "title", "authors", "year", "visibility", "retracted")}


def _why_unread(reason: str | None) -> str | None:
    """The reason, with the advice that suits someone who has no shell at hand."""
    return reason and reason.replace("Run `jarvis sync`.", "They appear after the next sync.")
