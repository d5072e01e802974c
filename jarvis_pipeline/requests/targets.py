"""Finding the document that a request is about."""

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.model.requests import Request
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.records import CatalogEntry


def target_entry(home: Home, request: Request) -> CatalogEntry:
    entry = Catalog(home).entry(request.target)
    if entry is None:
        raise JarvisError(f"There is no document {request.target} in the library.")
    return entry
