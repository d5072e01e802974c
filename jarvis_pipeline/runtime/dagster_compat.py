"""Making Dagster's SQLite event log cheap enough for runs that take a second."""

from functools import lru_cache
from typing import Any

import sqlalchemy
from dagster._core.storage.event_log.sqlite import sqlite_event_log

_BUSY_SECONDS = 60


def reuse_connections() -> None:
    """Dagster makes an engine per event, so it compiles each statement anew and checkpoints the log at every close.

    That is half the time of a sync with little to do. It has no option for this, so we replace the factory, in this
    process only.
    """
    sqlite_event_log.create_engine = lambda url, **_: _engine(url)  # type: ignore[attr-defined]


@lru_cache(maxsize=2)
def _engine(url: str) -> Any:
    engine = sqlalchemy.create_engine(url, connect_args={"timeout": _BUSY_SECONDS})
    engine.dispose = lambda close=True: None  # type: ignore[method-assign]
    return engine
