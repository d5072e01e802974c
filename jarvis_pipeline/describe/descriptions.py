"""The `descriptions` stage: one slice of model calls, outside the writer's lock."""

import time
from typing import TYPE_CHECKING

from jarvis_core.errors import JarvisError
from jarvis_core.home.locks import lock
from jarvis_core.llm.errors import BadReplyError, TooLongError, WithheldError
from jarvis_pipeline.context import Failure, StageContext, StageReport
from jarvis_pipeline.describe.due import NO_MODEL, NO_VISION, WITHHELD, DueDescription, due_descriptions
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.descriptions import Descriptions

if TYPE_CHECKING:
    from jarvis_pipeline.describe.tasks import Describer


def describe_papers(stage: StageContext) -> StageReport:
    store = Descriptions(stage.home)
    with lock(stage.home, "descriptions"):
        if stage.retry:
            _forget_failures(store)
        due = due_descriptions(stage)
        done = _describe_until_deadline(stage, due) if due and not stage.quick else 0
    failed = {key: " ".join(stored.failed.values()) for key, stored in store.all().items() if stored.failed}
    entries = Catalog(stage.home).entries() if failed else []
    failures = [Failure(entry.source, failed[entry.content_hash]) for entry in entries if entry.content_hash in failed]
    return StageReport(done=done, waiting=len(due_descriptions(stage)) if done else len(due), failures=failures)


def _forget_failures(store: Descriptions) -> None:
    for content_hash, description in store.all().items():
        if description.failed:
            description.failed = {}
            description.captions = [caption for caption in description.captions if caption.text]
            store.save(content_hash, description)


def _describe_until_deadline(stage: StageContext, due: list[DueDescription]) -> int:
    """Run the papers' tasks for half a slice, and return how many papers were worked on."""
    from jarvis_core.llm.gateway import Gateway
    from jarvis_pipeline.describe.tasks import Describer

    gateway = Gateway(stage.home, stage.settings)
    deadline = time.monotonic() + stage.seconds / 2
    done = 0
    try:
        model = gateway.model(stage.settings.rag.describe_model)
        for paper in due:
            for task in paper.tasks:
                _run_task(Describer(stage, gateway, model, paper.entry, paper.description), task, deadline)
            done += 1
            stage.session.progress("descriptions", 1, len(due) - done)
            if time.monotonic() > deadline:
                break
    except JarvisError as error:
        stage.session.failures[NO_MODEL] = f"Descriptions by a model wait for the next sync: {error}"
    return done


def _run_task(describer: "Describer", task: str, deadline: float) -> None:
    """Run one task on one paper and save the result, or put the task off if it cannot be done now."""
    from jarvis_pipeline.describe.tasks import NotYetError

    session = describer.stage.session
    entry = describer.entry
    description = describer.description
    model = describer.model
    store = Descriptions(describer.stage.home)
    description.private = entry.visibility == "private"
    try:
        if not (model.local or describer.gateway.gate.passes(entry)):
            raise WithheldError
        if task == "captions" and not model.vision:
            session.failures[NO_VISION] = f"{model.spec} cannot see figures. Set `rag.describe_model` to one that can."
            raise NotYetError
        if task == "metadata":
            describer.infer_metadata()
        elif task == "summary":
            describer.summarise()
        else:
            for _ in describer.caption_figures():
                store.save(entry.content_hash, description)
                if time.monotonic() > deadline:
                    return
        description.done[task] = model.spec
    except (BadReplyError, TooLongError) as error:
        description.failed[task] = str(error)
    except (WithheldError, NotYetError) as error:
        if isinstance(error, WithheldError):
            session.failures[WITHHELD] = f"Private papers are not described, because {model.spec} is a cloud model."
        session.postponed_descriptions.add((entry.doc_id, task))
        return
    store.save(entry.content_hash, description)
