"""The `descriptions` stage: one slice of model calls, outside the writer's lock."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jarvis_core.errors import JarvisError
from jarvis_core.home.locks import lock
from jarvis_core.llm.errors import BadReplyError, TooLongError, WithheldError
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.describe.due import NO_MODEL, NO_VISION, WITHHELD, DueDescription, due_descriptions
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.descriptions import Descriptions

if TYPE_CHECKING:
    from jarvis_pipeline.describe.tasks import Describer


@dataclass(frozen=True)
class DescriptionsReport:
    tried: int
    total: int
    failed: list[tuple[str, str]]


def describe_missing(stage: StageContext) -> DescriptionsReport:
    store = Descriptions(stage.home)
    with lock(stage.home, "descriptions"):
        for content_hash, description in store.all().items() if stage.retry else ():
            if description.failed:
                description.failed, description.captions = {}, [one for one in description.captions if one.text]
                store.save(content_hash, description)
        due = [] if stage.quick else due_descriptions(stage)
        try:
            _work_through(stage, due)
        except JarvisError as error:
            stage.session.failures[NO_MODEL] = f"Descriptions by a model wait for the next sync: {error}"
    stored = store.all()
    failures = {key: " ".join(one.failed.values()) for key, one in stored.items() if one.failed}
    entries = Catalog(stage.home).entries() if failures else []
    failed = [(entry.source, failures[entry.content_hash]) for entry in entries if entry.content_hash in failures]
    return DescriptionsReport(len(due), len(stored), failed)


def _work_through(stage: StageContext, due: list[DueDescription]) -> None:
    if not due:
        return
    from jarvis_core.llm.gateway import Gateway
    from jarvis_pipeline.describe.tasks import Describer

    gateway, deadline = Gateway(stage.home, stage.settings), time.monotonic() + stage.seconds / 2
    model = gateway.model(stage.settings.rag.describe_model)
    for position, one in enumerate(due, 1):
        for task in one.tasks:
            _do(Describer(stage, gateway, model, one.entry, one.description), task, deadline)
        stage.session.progress("descriptions", 1, len(due) - position)
        if time.monotonic() > deadline:
            return


def _do(describer: "Describer", task: str, deadline: float) -> None:
    from jarvis_pipeline.describe.tasks import NotYetError

    session, entry, description = describer.stage.session, describer.entry, describer.description
    store, model = Descriptions(describer.stage.home), describer.model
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
