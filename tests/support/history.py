"""A Dagster history in memory that is quick to write. Storing every event of a run is a quarter of a small sync."""

from unittest import mock

import dagster as dg
from dagster._core.storage.event_log import in_memory
from sqlalchemy.pool import QueuePool


def whole_history():
    """Dagster's own ephemeral instance, but without a new connection for each event."""
    create_engine = in_memory.create_engine

    def pooled(url, **_):
        return create_engine(url, poolclass=QueuePool, connect_args={"check_same_thread": False})

    with mock.patch.object(in_memory, "create_engine", pooled):
        return dg.DagsterInstance.ephemeral()


def brief_history():
    """It keeps runs and materialisations. The commands' tests and those of `defs` store logs, steps and checks too."""
    instance = whole_history()
    instance.should_store_event = _is_of_a_run_or_a_materialisation
    return instance


def _is_of_a_run_or_a_materialisation(entry):
    event = entry.dagster_event
    return event is not None and (event.is_job_event or event.is_step_materialization)
