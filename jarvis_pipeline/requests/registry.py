"""Every kind of request, by its `action`."""

from collections.abc import Callable

from jarvis_core.model.alerts import DISMISS, FETCH_LATEST
from jarvis_core.model.labels import LABEL
from jarvis_core.model.merges import ATTACH, MERGE, NOT_DUPLICATES, UNMERGE
from jarvis_core.model.requests import MARK, Request
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.requests import (
    add,
    attach,
    dismiss_alerts,
    fetch_latest,
    label,
    mark,
    merge,
    rate,
    remove,
    set_meta,
    sources,
    write_note,
)
from jarvis_pipeline.requests.outcome import Outcome

ACTIONS: dict[str, Callable[[StageContext, Request], Outcome]] = {
    "add": add.add,
    "add-source": sources.add_source,
    ATTACH: attach.attach,
    DISMISS: dismiss_alerts.dismiss_alerts,
    FETCH_LATEST: fetch_latest.fetch_latest,
    "forget-source": sources.forget_source,
    LABEL: label.label,
    MARK: mark.mark,
    MERGE: merge.merge,
    NOT_DUPLICATES: merge.not_duplicates,
    "rate": rate.rate,
    "remove": remove.remove,
    "set-meta": set_meta.set_meta,
    UNMERGE: merge.unmerge,
    "write-note": write_note.write_note,
}
