"""Tags, the read status, and the papers that are duplicates of each other."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Query

from jarvis_core.model.labels import label_request
from jarvis_core.model.merges import merge_request, not_duplicates_request, unmerge_request
from jarvis_query.requests import file_request
from jarvis_web.routes.documents import FiltersDep, ListingDep, row_json
from jarvis_web.workspace import LibraryDep, WorkspaceDep

DocIds = Annotated[list[str], Body(embed=True)]
Tags = Annotated[tuple[str, ...], Body()]
router = APIRouter()


@router.get("/document-ids")
def document_ids(library: LibraryDep, listing: ListingDep) -> list[str]:
    """The id of every row of a list, in its order, so that rows can be selected before they have been shown."""
    listed = library.browse(listing, slice(None)).documents if library.exists() else []
    return [document.doc_id for document in listed]


@router.post("/labels")
def label(
    workspace: WorkspaceDep,
    doc_ids: DocIds,
    add: Tags = (),
    remove: Tags = (),
    status: Annotated[str | None, Body()] = None,
) -> Any:
    return file_request(workspace.home, label_request(doc_ids, add=add, remove=remove, status=status))


@router.get("/duplicates")
def duplicates(library: LibraryDep, filters: FiltersDep, limit: Annotated[int, Query(ge=0)] = 50) -> Any:
    found = library.duplicates(filters) if library.exists() else []
    doc_ids = [doc_id for pair in found[:limit] for doc_id in pair.doc_ids]
    papers = library.documents_with_ids(doc_ids) if doc_ids else []
    rows = {paper.doc_id: row_json(library.home, paper) for paper in papers}
    pairs = [{"reason": pair.reason, "documents": [rows[doc_id] for doc_id in pair.doc_ids]} for pair in found[:limit]]
    return {"total": len(found), "pairs": pairs}


@router.post("/not-duplicates")
def not_duplicates(workspace: WorkspaceDep, doc_ids: DocIds, undo: Annotated[bool, Body()] = False) -> Any:
    return file_request(workspace.home, not_duplicates_request(doc_ids, undo=undo))


@router.post("/merges")
def merge(workspace: WorkspaceDep, doc_ids: DocIds) -> Any:
    return file_request(workspace.home, merge_request(doc_ids))


@router.delete("/merges/{doc_id}")
def unmerge(workspace: WorkspaceDep, doc_id: str) -> Any:
    return file_request(workspace.home, unmerge_request(doc_id))
