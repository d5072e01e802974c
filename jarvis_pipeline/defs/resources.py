"""The library, as Dagster hands it to an asset."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from typing import Any

import dagster as dg
from pydantic import Field

from jarvis_core.home.locks import writing
from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import load_settings
from jarvis_pipeline.context import SHARDS, SLICE_SECONDS, StageContext, StageReport
from jarvis_pipeline.runtime.history import claim_run
from jarvis_pipeline.runtime.sessions import open_session, session_in_use
from jarvis_pipeline.store.compaction import shard_marker
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.table_summary import TableSummary
from jarvis_pipeline.store.tables.table import Table

SLICED_JOBS = ("sync", "quick_sync")
"""In these jobs each asset does one slice of work, so that a publication is never far off."""


class LibraryResource(dg.ConfigurableResource["LibraryResource"]):
    """The library in JARVIS_HOME."""

    quick: bool = Field(default=False, description="Publish soon: convert no pages, and embed only a small edit.")
    retry: bool = Field(default=False, description="Try failed files and pages again.")
    settle_seconds: float = Field(default=0, description="Leave alone the files that changed this recently.")
    shard: int | None = Field(default=None, ge=0, lt=SHARDS, description="Set by the job `backfill_shards`.")

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["LibraryResource"]:
        if context.instance and context.run:
            claim_run(Home.locate(), context.instance, context.run)
        with nullcontext() if session_in_use.get(None) else open_session():
            yield self

    def stage(self) -> StageContext:
        """The settings are read anew for each stage."""
        home = Home.locate().create()
        return StageContext(
            home,
            load_settings(home),
            session_in_use.get(),
            quick=self.quick,
            retry=self.retry,
            seconds=SLICE_SECONDS,
            settle=self.settle_seconds,
            shard=self.shard,
        )

    def run(
        self, context: dg.AssetExecutionContext, work: Callable[[StageContext], StageReport], *, locked: bool = True
    ) -> StageReport:
        """One slice of the work in a sync. In any other run, slice after slice until it is done or gets no further.

        Work that waits for a service takes no lock here, and locks for itself where it must.
        """
        stage = replace(self.stage(), until_done=context.job_name not in SLICED_JOBS)
        done = 0
        while True:
            with _lock(stage) if locked else nullcontext():
                report = work(stage)
            done += report.done
            if not (stage.until_done and report.waiting and report.done):
                break
            context.log.info(f"{done:,} done, and {report.waiting:,} waiting.")
            stage = replace(stage, retry=False)
        if stage.shard is not None and report.waiting:
            causes = " ".join(stage.session.failures.values()) or "Some files cannot be read here at their paths."
            raise dg.Failure(f"This machine cannot finish the shard. {causes}")
        return replace(report, done=done)

    @contextmanager
    def plan(self) -> Iterator[Plan]:
        """The whole library's, also in a shard."""
        stage = self.stage()
        with _lock(stage):
            yield Plan.current(replace(stage, shard=None))

    def contents(self, table: Table[Any]) -> TableSummary:
        with self.plan() as plan:
            return plan.contents(table)


def _lock(stage: StageContext) -> AbstractContextManager[object]:
    """A shard only adds batches, so it needs no lock. It must keep compaction from deleting what it reads."""
    if stage.shard is None:
        return writing(stage.home)
    shard_marker(stage.home).touch()
    return nullcontext()
