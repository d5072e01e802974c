"""The work that is still to do, and what a backfill would redo."""

from dataclasses import dataclass

from jarvis_core.home.locks import writing
from jarvis_core.home.paths import Home
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot.manifest import Backlog, intact_manifest, stale_stages
from jarvis_pipeline.chunk.chunks import missing_chunks
from jarvis_pipeline.context import Session, StageContext
from jarvis_pipeline.convert.pages import missing_pages
from jarvis_pipeline.describe.due import due_descriptions
from jarvis_pipeline.references.citations import missing_links_key
from jarvis_pipeline.store.catalog import Catalog, ScanSummary
from jarvis_pipeline.store.encoders import model_failures
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.tables.references import REFERENCES
from jarvis_pipeline.structure.stage import missing_structures


@dataclass(frozen=True)
class BackfillPreview:
    stale: dict[str, str]
    backlog: Backlog

    def lines(self) -> list[str]:
        stale = [f"`{name}` is stale: {reason}." for name, reason in self.stale.items()] or ["No stage is stale."]
        afterwards = ", and then the chunks that change to embed" if self.backlog.rechunks or self.backlog.pages else ""
        return [*stale, f"To do: {self.backlog}{afterwards}."]


def measure_backlog(stage: StageContext, plan: Plan, summary: ScanSummary) -> Backlog:
    lacks_model = stage.settings.rag.embed_model in model_failures(stage.home)
    return Backlog(
        files=summary.unread,
        lookups=summary.lookups,
        descriptions=len(due_descriptions(stage)),
        pages=len(missing_pages(stage, plan)),
        rechunks=len(missing_chunks(plan)),
        vectors=0 if lacks_model else plan.count_missing_vectors(),
        structures=len(missing_structures(plan)),
        links=plan.contents(REFERENCES).rows if missing_links_key(plan) else 0,
    )


def preview_backfill(home: Home, settings: Settings) -> BackfillPreview:
    stage = StageContext(home, settings, Session(), until_done=True)
    manifest = intact_manifest(home)
    with writing(home):
        backlog = measure_backlog(stage, Plan.current(stage), Catalog(home).summary())
    stale = stale_stages(manifest, settings) if manifest else {"index": "it is damaged"}
    return BackfillPreview(stale, backlog)
