"""Storing, changing or deleting a highlight or comment that was made in the app."""

from jarvis_core.home.locks import lock
from jarvis_core.model.marks import Marks, after_request
from jarvis_core.model.requests import Request
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.requests.outcome import Outcome


def mark(stage: StageContext, request: Request) -> Outcome:
    """The catalog is not asked, so that a mark is kept even if its document has left the library meanwhile."""
    store = Marks(stage.home)
    with lock(stage.home, "marks"):
        store.save(request.target, after_request(store.stored(request.target), request))
    return Outcome("Saved.")
