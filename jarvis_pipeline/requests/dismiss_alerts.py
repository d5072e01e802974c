"""Dismissing alerts, or bringing them back."""

from jarvis_core.model.alerts import Alerts, after_request
from jarvis_core.model.requests import Request
from jarvis_core.text.strings import counted
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.requests.outcome import Outcome


def dismiss_alerts(stage: StageContext, request: Request) -> Outcome:
    store = Alerts(stage.home)
    store.save_dismissed(after_request(store.stored_dismissals(), request))
    if restored := request.fields.get("restore"):
        return Outcome(f"Brought back {counted(len(restored), 'alert')}.")
    return Outcome(f"Dismissed {counted(len(request.fields.get('dismiss', [])), 'alert')}.")
