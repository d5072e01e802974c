"""What a backfill would redo."""

from dataclasses import dataclass

from jarvis_core.home.locks import writing
from jarvis_core.home.paths import Home
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot.manifest import Backlog, intact_manifest, stale_stages
from jarvis_pipeline.context import Session, StageContext
from jarvis_pipeline.index.publish import measure_backlog
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.plan import Plan


@dataclass(frozen=True)
class Preview:
    stale: dict[str, str]
    backlog: Backlog

    def lines(self) -> list[str]:
        stale = [f"`{stage}` is stale: {reason}." for stage, reason in self.stale.items()] or ["No stage is stale."]
        then = ", and then the chunks that change to embed" * bool(self.backlog.rechunks)
        return [*stale, f"To do: {self.backlog}{then}."]


def preview_backfill(home: Home, settings: Settings) -> Preview:
    stage, manifest = StageContext(home, settings, Session()), intact_manifest(home)
    with writing(home):
        backlog = measure_backlog(stage, Plan.current(stage), Catalog(home).summary())
    return Preview(stale_stages(manifest, settings) if manifest else {"index": "it is damaged"}, backlog)
