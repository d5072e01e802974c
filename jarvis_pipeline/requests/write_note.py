"""Asking for a paper's literature note."""

from jarvis_core.model.requests import Request
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.requests.outcome import Outcome


def write_note(stage: StageContext, request: Request) -> Outcome:
    raise NotImplementedError
