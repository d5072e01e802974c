"""Which papers still lack something that the user has asked a model for."""

from dataclasses import dataclass

from jarvis_core.model.documents import Pair
from jarvis_core.text.strings import counted
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.choices import load_choices
from jarvis_pipeline.store.descriptions import Description, Descriptions
from jarvis_pipeline.store.records import CatalogEntry

# The keys under which this stage records its problems in `Session.failures`.
NO_MODEL = "descriptions"
WITHHELD = "private descriptions"
NO_VISION = "captions"
PROBLEMS = (NO_MODEL, WITHHELD, NO_VISION)


@dataclass(frozen=True)
class DueDescription:
    entry: CatalogEntry
    description: Description
    tasks: list[str]


def due_descriptions(stage: StageContext) -> list[DueDescription]:
    rag = stage.settings.rag
    added_with_figures = any(addition.figures for addition in load_choices(stage.home).additions.values())
    is_enabled = rag.figure_captions or rag.summaries or rag.infer_metadata or added_with_figures
    if NO_MODEL in stage.session.failures or not is_enabled:
        return []
    stored = Descriptions(stage.home).all()
    due = []
    for entry in Catalog(stage.home).entries():
        if entry.kind != "paper" or not entry.file:
            continue
        description = stored.get(entry.content_hash, Description())
        wanted = {
            "metadata": rag.infer_metadata and (not entry.authors or Pair("title", "file name") in entry.origins),
            "summary": rag.summaries and not entry.summary,
            "captions": (rag.figure_captions or entry.wants_figures) and bool(entry.page_keys),
        }
        postponed_descriptions = [
            task for doc_id, task in stage.session.postponed_descriptions if doc_id == entry.doc_id
        ]
        settled = {*description.done, *description.failed, *postponed_descriptions}
        if tasks := [task for task, is_wanted in wanted.items() if is_wanted and task not in settled]:
            due.append(DueDescription(entry, description, tasks))
    return due


def description_problems(stage: StageContext) -> list[str]:
    """Lines for the user on why descriptions are waiting or have failed."""
    problems = [reason for name, reason in stage.session.failures.items() if name in PROBLEMS]
    reasons = [reason for stored in Descriptions(stage.home).all().values() for reason in stored.failed.values()]
    if reasons:
        failed = counted(len(reasons), "description")
        advice = "`jarvis sync --retry` tries again"
        problems.append(f"{failed} by a model failed; {advice}. The first: {reasons[0]}")
    return problems
