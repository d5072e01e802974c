"""The `descriptions` stage: one slice of model calls, outside the writer's lock."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jarvis_core.errors import JarvisError
from jarvis_core.gateway.faults import BadReplyError, TooLongError, WithheldError
from jarvis_core.locks import lock
from jarvis_pipeline.bench import Bench
from jarvis_pipeline.describe.due import NO_MODEL, NO_VISION, WITHHELD, Due, due_descriptions
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.descriptions import Descriptions

if TYPE_CHECKING:
    from jarvis_pipeline.describe.tasks import Describer


@dataclass(frozen=True)
class DescriptionsReport:
    tried: int
    total: int
    failed: list[tuple[str, str]]


def describe_missing(bench: Bench) -> DescriptionsReport:
    store = Descriptions(bench.home)
    with lock(bench.home, "descriptions"):
        for content_hash, description in store.all().items() if bench.retry else ():
            if description.failed:
                description.failed, description.captions = {}, [one for one in description.captions if one.text]
                store.save(content_hash, description)
        due = [] if bench.quick else due_descriptions(bench)
        try:
            _work_through(bench, due)
        except JarvisError as error:
            bench.session.failures[NO_MODEL] = f"Descriptions by a model wait for the next sync: {error}"
    stored = store.all()
    failures = {key: " ".join(one.failed.values()) for key, one in stored.items() if one.failed}
    entries = Catalog(bench.home).entries() if failures else []
    failed = [(entry.source, failures[entry.content_hash]) for entry in entries if entry.content_hash in failures]
    return DescriptionsReport(len(due), len(stored), failed)


def _work_through(bench: Bench, due: list[Due]) -> None:
    if not due:
        return
    from jarvis_core.gateway.gateway import Gateway
    from jarvis_pipeline.describe.tasks import Describer

    gateway, deadline = Gateway(bench.home, bench.settings), time.monotonic() + bench.seconds / 2
    model = gateway.model(bench.settings.rag.describe_model)
    for position, one in enumerate(due, 1):
        for task in one.tasks:
            _do(Describer(bench, gateway, model, one.entry, one.description), task, deadline)
        bench.session.progress("descriptions", 1, len(due) - position)
        if time.monotonic() > deadline:
            return


def _do(describer: "Describer", task: str, deadline: float) -> None:
    from jarvis_pipeline.describe.tasks import NotYetError

    session, entry, description = describer.bench.session, describer.entry, describer.description
    store, model = Descriptions(describer.bench.home), describer.model
    description.private = entry.visibility == "private"
    try:
        if not (model.local or describer.gateway.gate.passes(entry)):
            raise WithheldError
        if task == "captions" and not model.vision:
            session.failures[NO_VISION] = f"{model.spec} cannot see figures. Set `rag.describe_model` to one that can."
            raise NotYetError
        for _ in getattr(describer, task)():
            store.save(entry.content_hash, description)
            if time.monotonic() > deadline:
                return
        description.done[task] = model.spec
    except (BadReplyError, TooLongError) as error:
        description.failed[task] = str(error)
    except (WithheldError, NotYetError) as error:
        if isinstance(error, WithheldError):
            session.failures[WITHHELD] = f"Private papers are not described, because {model.spec} is a cloud model."
        session.put_off.add((entry.doc_id, task))
        return
    store.save(entry.content_hash, description)
