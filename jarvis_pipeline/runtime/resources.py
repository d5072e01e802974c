"""The library, as Dagster hands it to an asset."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import dagster as dg
from pydantic import Field

from jarvis_core.home.locks import writing
from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import load_settings
from jarvis_pipeline.context import Session, StageContext
from jarvis_pipeline.runtime.history import claim_run

session_in_use: ContextVar[Session] = ContextVar("session_in_use")
"""Set by a caller that runs slice after slice in one process, to keep workers and models warm."""


class LibraryResource(dg.ConfigurableResource["LibraryResource"]):
    """The library in JARVIS_HOME."""

    quick: bool = Field(default=False, description="Publish soon: convert no pages, and embed only a small edit.")
    retry: bool = Field(default=False, description="Try failed files and pages again.")
    settle_seconds: float = Field(default=0, description="Leave alone the files that changed this recently.")

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["LibraryResource"]:
        if context.instance and context.run:
            claim_run(Home.locate(), context.instance, context.run)
        if session_in_use.get(None):
            yield self
            return
        with open_session():
            yield self

    def stage(self) -> StageContext:
        """For work that needs no lock: downloads, and adding batches."""
        home = Home.locate().create()
        return StageContext(
            home, load_settings(home), session_in_use.get(), self.quick, self.retry, settle=self.settle_seconds
        )

    @contextmanager
    def writing(self) -> Iterator[StageContext]:
        stage = self.stage()
        with writing(stage.home):
            yield stage


@contextmanager
def open_session(session: Session | None = None) -> Iterator[Session]:
    session = session or Session()
    token = session_in_use.set(session)
    try:
        yield session
    finally:
        session.close()
        session_in_use.reset(token)
