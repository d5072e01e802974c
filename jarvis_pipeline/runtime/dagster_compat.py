"""Everything that relies on Dagster's internals. Each use has a test in `test_dagster_compat.py`."""

import shutil
import sqlite3
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import dagster as dg
import sqlalchemy
from alembic.config import Config
from alembic.script import ScriptDirectory
from dagster._core.definitions.data_version import (
    CODE_VERSION_TAG,
    DATA_VERSION_IS_USER_PROVIDED_TAG,
    DATA_VERSION_TAG,
)
from dagster._core.definitions.source_asset import SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION
from dagster._core.errors import DagsterAssetCheckFailedError
from dagster._core.storage.event_log.sqlite import sqlite_event_log
from dagster._core.storage.noop_compute_log_manager import NoOpComputeLogManager

__all__ = ["DagsterAssetCheckFailedError", "NoOpComputeLogManager"]
"""The runner catches the first, and `dagster.yaml` names the second."""

DATABASES = ("history/runs.db", "history/runs/index.db", "schedules/schedules.db")
"""The SQLite files of an instance, apart from each run's own."""
_BUSY_SECONDS = 60
_POLL_SECONDS = 5
"""A code server ends itself after 30 s without a heartbeat."""


def reuse_connections() -> None:
    """Dagster makes an engine per event, so it compiles each statement anew and checkpoints the log at every close.

    That is half the time of a sync with little to do. It has no option for this, so we replace the factory, in this
    process only.
    """
    sqlite_event_log.create_engine = lambda url, **_: _engine(url)  # type: ignore[attr-defined]


def reuse_instance_connections() -> None:
    """The same for the runs and the sensors' ticks, of which each takes a dozen engines."""
    from dagster._core.storage.runs.sqlite import sqlite_run_storage
    from dagster._core.storage.schedules.sqlite import sqlite_schedule_storage

    for storage in (sqlite_run_storage, sqlite_schedule_storage):
        storage.create_engine = lambda url, **_: _instance_engine(url)  # type: ignore[attr-defined]


def poll_code_servers_rarely() -> None:
    """Four of Dagster's threads each ask a code server every second whether it is still there, and still the same."""
    from dagster._grpc import client, server_watcher

    client.CLIENT_HEARTBEAT_INTERVAL = server_watcher.WATCH_INTERVAL = _POLL_SECONDS


def start_programs_through(wrapper: str) -> None:
    """Have Dagster start its webserver, daemon and code servers as `python -m WRAPPER MODULE`, to patch them too."""
    from dagster._cli import dev
    from dagster._grpc import server
    from dagster_shared.ipc import open_ipc_subprocess

    def start(parts: Sequence[str], **options: Any) -> Any:
        python, flag, *rest = parts
        return open_ipc_subprocess([python, flag, wrapper, *rest] if flag == "-m" else parts, **options)

    dev.open_ipc_subprocess = server.open_ipc_subprocess = start  # type: ignore[attr-defined]


def reuse_migrations() -> None:
    """Dagster runs its fifty migration scripts' modules again whenever it asks for the newest, twice for each run."""
    ScriptDirectory.from_config = _script_directory  # type: ignore[method-assign]


def delete_run_files(dagster_home: Path, run_id: str) -> None:
    """Deleting a run empties its own event log, and leaves that file and the run's storage folder behind."""
    for path in (dagster_home / "history" / "runs").glob(f"{run_id}.db*"):
        path.unlink(missing_ok=True)
    shutil.rmtree(dagster_home / "storage" / run_id, ignore_errors=True)


def partition_materialisation(
    context: dg.AssetExecutionContext, partition: str, data_version: str, metadata: dict[str, Any]
) -> dg.AssetMaterialization:
    """An asset's output materialises every partition of the run, with one version. This records a single partition."""
    tags = {
        DATA_VERSION_TAG: data_version,
        DATA_VERSION_IS_USER_PROVIDED_TAG: "true",
        CODE_VERSION_TAG: str(context.assets_def.get_asset_spec().code_version),
    }
    return dg.AssetMaterialization(context.asset_key, partition=partition, metadata=metadata, tags=tags)


def output_without_materialisation() -> dg.Output[None]:
    """It lets the next step run, for an asset that has recorded its partitions by `partition_materialisation`."""
    return dg.Output(None, metadata={SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION: True})


_load_script_directory = ScriptDirectory.from_config
_script_directories: dict[str | None, ScriptDirectory] = {}


def _script_directory(config: Config) -> ScriptDirectory:
    location = config.get_main_option("script_location")
    if location not in _script_directories:
        _script_directories[location] = _load_script_directory(config)
    return _script_directories[location]


def _lasting_engine(url: str) -> Any:
    engine = sqlalchemy.create_engine(url, connect_args={"timeout": _BUSY_SECONDS})
    sqlalchemy.event.listen(engine, "connect", _flush_at_checkpoints)
    engine.dispose = lambda close=True: None  # type: ignore[method-assign]
    return engine


# Each run has an event log of its own, so only the latest are kept open.
_engine = lru_cache(maxsize=2)(_lasting_engine)
_instance_engine = cache(_lasting_engine)


def _flush_at_checkpoints(connection: sqlite3.Connection, _record: object) -> None:
    """By default SQLite waits for the disk after each event. A power cut can now lose the last few, and no more."""
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
