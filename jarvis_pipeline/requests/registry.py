"""Every kind of request, by its `action`."""

from collections.abc import Callable

from jarvis_core.model.requests import MARK, Request
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.requests import add, mark, rate, remove, set_meta, sources, write_note
from jarvis_pipeline.requests.outcome import Outcome

ACTIONS: dict[str, Callable[[StageContext, Request], Outcome]] = {
    "add": add.add,
    "add-source": sources.add_source,
    "forget-source": sources.forget_source,
    MARK: mark.mark,
    "rate": rate.rate,
    "remove": remove.remove,
    "set-meta": set_meta.set_meta,
    "write-note": write_note.write_note,
}
