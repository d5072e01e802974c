"""Finding the document that a request is about."""

from dataclasses import replace

from jarvis_core.errors import JarvisError
from jarvis_core.model.requests import Request
from jarvis_pipeline.catalog.update import update_documents
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.records import CatalogEntry


def target_entry(stage: StageContext, request: Request) -> CatalogEntry:
    entry = find_entry(stage, request.target)
    if entry is None:
        raise JarvisError(f"There is no document {request.target} in the library.")
    return entry


def find_entry(stage: StageContext, doc_id: str) -> CatalogEntry | None:
    return find_entries(stage, [doc_id]).get(doc_id)


def find_entries(stage: StageContext, doc_ids: list[str]) -> dict[str, CatalogEntry]:
    """The entry that each id names, where there is one.

    A request outlasts `derived/`, as in a restored backup. The catalog is then rebuilt as far as its documents.
    """
    catalog = Catalog(stage.home)
    found = catalog.entries_by_id(doc_ids)
    is_incomplete = not catalog.path.exists() or catalog.summary().unread > 0
    while len(found) < len(set(doc_ids)) and is_incomplete:
        # A quick update asks no service about the document, which this request may be about to make private.
        report = update_documents(replace(stage, quick=True, retry=False))
        found = catalog.entries_by_id(doc_ids)
        is_incomplete = report.waiting > 0 and report.done > 0
    return found
