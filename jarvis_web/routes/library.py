"""What the Library view needs besides its list: values to pick from, and the works that the library lacks."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from jarvis_web.routes.documents import FiltersDep, ListingDep
from jarvis_web.workspace import LibraryDep

MAX_MISSING = 2_000
_FACET_VALUES_SHOWN = 100
router = APIRouter()


@router.get("/facets/{name}")
def facet(library: LibraryDep, listing: ListingDep, name: str, typed: str = "") -> Any:
    """The most used tags, authors or other values among the listed documents."""
    counts = library.facet(listing, name, typed, _FACET_VALUES_SHOWN) if library.exists() else {}
    return [{"value": value, "count": count} for value, count in counts.items()]


@router.get("/missing")
def missing(library: LibraryDep, filters: FiltersDep, limit: Annotated[int, Query(ge=1, le=MAX_MISSING)] = 50) -> Any:
    """The works that the filtered papers cite and the library lacks, most cited first."""
    if not library.exists():
        return {"works": [], "more": False, "unread": 0}
    found = library.missing_works(filters, limit + 1)
    citing = library.documents_with_ids([doc_id for work in found for doc_id in work.cited_by])
    papers = {
        paper.doc_id: {"doc_id": paper.doc_id, "title": paper.title, "visibility": paper.visibility} for paper in citing
    }
    works = []
    for work in found[:limit]:
        works.append(vars(work) | {"cited_by": [papers[doc_id] for doc_id in work.cited_by]})
    return {"works": works, "more": len(found) > limit, "unread": library.count_unread_lists()}
