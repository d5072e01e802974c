"""What a backfill would redo."""

from dataclasses import dataclass

from jarvis_core.home import Home
from jarvis_core.locks import writing
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot.manifest import Backlog, sound_manifest, stale_stages
from jarvis_pipeline.bench import Bench, Session
from jarvis_pipeline.index.publishing import measure_backlog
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
    bench, manifest = Bench(home, settings, Session()), sound_manifest(home)
    with writing(home):
        backlog = measure_backlog(bench, Plan.current(bench), Catalog(home).summary())
    return Preview(stale_stages(manifest, settings) if manifest else {"index": "it is damaged"}, backlog)
