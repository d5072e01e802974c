"""Searching as the person types."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from jarvis_query.library import Library
from jarvis_query.search.query import parse_query
from jarvis_web.hit_json import hit_json
from jarvis_web.routes.documents import FiltersDep
from jarvis_web.workspace import LibraryDep

MAX_HITS_SHOWN = 100
router = APIRouter()


@router.get("/search")
def search(
    library: LibraryDep,
    q: str,
    filters: FiltersDep,
    rerank: bool = False,
    limit: Annotated[int, Query(ge=1, le=MAX_HITS_SHOWN)] = 20,
) -> Any:
    if not library.exists():
        return []
    query = _finished(library, q)
    keywords = parse_query(library.corrected(query) or query).keywords
    return [hit_json(hit, keywords) for hit in library.search(query, limit, rerank, **vars(filters))]


@router.get("/spelling")
def spelling(library: LibraryDep, q: str) -> Any:
    return {"corrected": library.corrected(_finished(library, q)) if library.exists() else None}


def _finished(library: Library, typed: str) -> str:
    """The query with its last word finished. One that can only be cut back to a stem may be misspelt instead."""
    completed = library.complete(typed)
    is_cut_back = len(completed) < len(typed)
    if is_cut_back and library.corrected(typed.split()[-1]):
        return typed
    return completed
