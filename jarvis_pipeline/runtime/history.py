"""The Dagster instance in JARVIS_HOME, and keeping its run history true and small."""

import os
import secrets
import shutil
import socket
import time
from functools import cache
from pathlib import Path

import dagster as dg
from filelock import FileLock

from jarvis_core.home.locks import is_held, lock
from jarvis_core.home.paths import Home
from jarvis_pipeline.runtime.dagster_compat import delete_run_files

RUNS_KEPT = 100
HOST_TAG, PROCESS_TAG = "jarvis/host", "jarvis/process"
_STARTUP_SECONDS = 300
_BEGUN = [
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]
UNFINISHED = [dg.DagsterRunStatus.QUEUED, *_BEGUN]


def open_instance(home: Home) -> dg.DagsterInstance:
    """The instance that the command line and `up` share. It is made aside, since a half-made one does not open."""
    with lock(home, "dagster"):
        if not home.dagster.exists():
            scratch = home.root / ".unfinished-dagster"
            shutil.rmtree(scratch, ignore_errors=True)
            _configured(scratch).dispose()
            scratch.rename(home.dagster)
        return _configured(home.dagster)


def process_tags(home: Home, run_id: str) -> dict[str, str]:
    """Tags that tie a run to this process, through a lock that it holds until it ends.

    They name the run as well, because a retry inherits its parent's tags.
    """
    return {HOST_TAG: socket.gethostname(), PROCESS_TAG: f"{run_id}/{Path(_process_lock(home).lock_file).name}"}


def claim_run(home: Home, instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
    tags = process_tags(home, run.run_id)
    if run.tags.get(PROCESS_TAG) != tags[PROCESS_TAG] and instance.has_run(run.run_id):
        instance.add_run_tags(run.run_id, tags)


def fail_dead_runs(home: Home, instance: dg.DagsterInstance) -> None:
    """Dagster shows a run whose process was killed as running for ever."""
    for record in instance.get_run_records(dg.RunsFilter(statuses=_BEGUN)):
        run, process = record.dagster_run, record.dagster_run.tags.get(PROCESS_TAG, "")
        if process.startswith(run.run_id):
            dead = not is_held(home, Path(process).name)
        else:
            # A cluster's run can wait for a worker for as long as it likes.
            is_local = isinstance(instance.run_launcher, dg.DefaultRunLauncher)
            dead = is_local and time.time() - record.update_timestamp.timestamp() > _STARTUP_SECONDS
        # It may have finished since it was listed.
        latest = instance.get_run_by_id(run.run_id) if dead else None
        if latest and not latest.is_finished:
            instance.report_run_failed(run, "Its process ended before the run did. What it had finished is kept.")


def cancel_queued_runs(instance: dg.DagsterInstance) -> None:
    """Only `up` starts queued runs. Without it they would keep the sensors waiting for ever."""
    for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.QUEUED])):
        instance.report_run_canceled(run, "`up` stopped before this run began. `watch` does what is still needed.")


def prune_history(home: Home, instance: dg.DagsterInstance) -> None:
    if instance.get_runs_count() > RUNS_KEPT + 10:
        # The UI reads an asset's counts and staleness from the run that last made it.
        made = (record.asset_entry.last_materialization for record in instance.get_asset_records())
        needed = {event.run_id for event in made if event}
        for run in instance.get_runs()[RUNS_KEPT:]:
            if run.is_finished and run.run_id not in needed:
                instance.delete_run(run.run_id)
                delete_run_files(home.dagster, run.run_id)
    with lock(home, "processes"):
        for path in home.locks.glob("process-*"):
            if not is_held(home, path.name):
                path.unlink(missing_ok=True)


def _configured(folder: Path) -> dg.DagsterInstance:
    folder.mkdir(exist_ok=True)
    if not (folder / "dagster.yaml").exists():
        shutil.copyfile(Path(__file__).with_name("dagster.yaml"), folder / "dagster.yaml")
    return dg.DagsterInstance.from_config(str(folder))


@cache
def _process_lock(home: Home) -> FileLock:
    held = FileLock(home.create().locks / f"process-{os.getpid()}-{secrets.token_hex(4)}", thread_local=False)
    with lock(home, "processes"):
        held.acquire()
    return held
