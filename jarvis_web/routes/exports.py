"""Exporting a bibliography."""

from typing import Annotated

from fastapi import APIRouter, Body, Response

from jarvis_core.errors import UsageError
from jarvis_core.model.bibliography_formats import format_named
from jarvis_query.exports.entries import exported_entry
from jarvis_query.exports.formats import bibliography, citable
from jarvis_web.routes.documents import ListingDep
from jarvis_web.workspace import LibraryDep

router = APIRouter()


@router.post("/exports/{format_name}")
def export(
    library: LibraryDep,
    listing: ListingDep,
    format_name: str,
    doc_ids: Annotated[list[str] | None, Body(embed=True)] = None,
) -> Response:
    """These papers or, without `doc_ids`, all that the Library view lists under the same query."""
    wanted = format_named(format_name)
    found = library.browse(listing, slice(None)).documents if doc_ids is None else library.documents_with_ids(doc_ids)
    entries = [exported_entry(paper) for paper in citable(found)]
    if not entries:
        raise UsageError("There is no paper among those. Only papers are exported.")
    return Response(f"{bibliography(entries, wanted)}\n", media_type=f"{wanted.media_type}; charset=utf-8")
