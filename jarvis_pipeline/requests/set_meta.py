"""Correcting a document's metadata, or setting its private flag."""

from jarvis_core.errors import JarvisError
from jarvis_core.model.requests import Request, checked_fields
from jarvis_core.privacy.store import Flag, PrivacyStore
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.requests.outcome import Outcome
from jarvis_pipeline.requests.targets import target_entry
from jarvis_pipeline.store.choices import CLEARED, changing_choices


def set_meta(stage: StageContext, request: Request) -> Outcome:
    entry = target_entry(stage, request)
    edits = checked_fields(request.fields)
    if flag := edits.pop("private", None):
        if flag == ["false"] and request.origin != "person":
            raise JarvisError("Only you can make a document public.")
        for doc_id in (entry.doc_id, *(part.key for part in entry.merged)):
            PrivacyStore(stage.home).set_flag(doc_id, Flag(flag == ["true"], request.made))
    cleared = edits.pop("clear", [])
    edits |= dict.fromkeys(cleared, CLEARED)
    if edits:
        with changing_choices(stage.home) as choices:
            choices.edits[entry.doc_id] = choices.edits.get(entry.doc_id, {}) | edits
            # An edit that is taken back may have been made on a paper that was merged into this one.
            taken_back = {name: values for name, values in edits.items() if not values}
            for part in entry.merged if taken_back else ():
                choices.edits[part.key] = choices.edits.get(part.key, {}) | taken_back
    return Outcome(f"Updated {entry.title}.", entry.source)
