"""Removing a document from the library. Its files stay where they are."""

from jarvis_core.model.requests import Request
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.requests.outcome import Outcome
from jarvis_pipeline.requests.targets import target_entry
from jarvis_pipeline.store.choices import changing_choices


def remove(stage: StageContext, request: Request) -> Outcome:
    entry = target_entry(stage, request)
    with changing_choices(stage.home) as choices:
        choices.removals[entry.doc_id] = request.made
    return Outcome(f"Removed {entry.title}. No file was touched.")
