"""Sensors. Each compares the disk with what the last sync recorded, so none keeps state that a crash could spoil."""

import time

import dagster as dg

from jarvis_core.home.locks import is_held
from jarvis_core.home.paths import Home
from jarvis_core.model.requests import Requests
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import current_folder, intact_manifest
from jarvis_pipeline.catalog.inputs import gather_inputs
from jarvis_pipeline.runtime.history import UNFINISHED, fail_dead_runs, prune_history
from jarvis_pipeline.runtime.jobs import backfill_shards, quick_sync, sync
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.encoders import load_encoder_state

TICK_SECONDS = 5
SCAN_SECONDS = 10
SETTLE_SECONDS = 8
FAILURE_PAUSE_SECONDS = 300
MODEL_RETRY_SECONDS = 3600
_SNAPSHOT_TAG = "jarvis/snapshot"
_ON = dg.DefaultSensorStatus.RUNNING

Decision = dg.RunRequest | dg.SkipReason


@dg.sensor(job=quick_sync, minimum_interval_seconds=SCAN_SECONDS, default_status=_ON)
def folders(context: dg.SensorEvaluationContext) -> Decision:
    """Starts a quick sync when a PDF or note folder, Zotero or an imported .bib has changed and settled."""
    home = Home.locate().create()
    inputs = gather_inputs(home, load_settings(home), SETTLE_SECONDS, reimport=False)
    summary, manifest = Catalog(home).summary(), intact_manifest(home)
    if not (current_folder(home) or inputs.scan.files or inputs.imports):
        return dg.SkipReason("There is nothing to read yet. Run `jarvis-pipeline sync FOLDER`.")
    if inputs.signature == summary.seen and manifest and manifest.catalog == summary.catalog:
        return dg.SkipReason("Nothing has changed, apart from any file that is still being written.")
    return _obstacle(context, home, quick_sync.name) or _run(quick=True)


@dg.sensor(job=quick_sync, minimum_interval_seconds=TICK_SECONDS, default_status=_ON)
def requests(context: dg.SensorEvaluationContext) -> Decision:
    """Starts a quick sync when a request to add, remove or edit is waiting."""
    home = Home.locate().create()
    if not Requests(home).pending_files():
        return dg.SkipReason("No request is waiting.")
    return _obstacle(context, home, quick_sync.name) or _run(quick=True)


@dg.sensor(job=sync, minimum_interval_seconds=TICK_SECONDS, default_status=_ON)
def backlog(context: dg.SensorEvaluationContext) -> Decision:
    """Starts the next slice while pages wait for conversion or chunks for vectors. It also prunes the run history."""
    home = Home.locate().create()
    fail_dead_runs(home, context.instance)
    prune_history(home, context.instance)
    manifest = intact_manifest(home)
    last = next(iter(context.instance.get_run_records(dg.RunsFilter(job_name=sync.name), limit=1)), None)
    rested = not last or time.time() - last.update_timestamp.timestamp() > MODEL_RETRY_SECONDS
    if not manifest or not (manifest.backlog or (load_encoder_state(home).failures and rested)):
        return dg.SkipReason("There is no backlog.")
    stuck = last and last.dagster_run.is_success and last.dagster_run.tags.get(_SNAPSHOT_TAG) == manifest.fingerprint
    if stuck and not rested:
        return dg.SkipReason("The last slice could not get any further.")
    return _obstacle(context, home, sync.name, backfill_shards.name) or _run(quick=False, snapshot=manifest.fingerprint)


def _obstacle(context: dg.SensorEvaluationContext, home: Home, *jobs: str) -> dg.SkipReason | None:
    instance = context.instance
    fail_dead_runs(home, instance)
    if is_held(home, "command"):
        return dg.SkipReason("A command is syncing.")
    if any(instance.get_runs_count(dg.RunsFilter(job_name=job, statuses=UNFINISHED)) for job in jobs):
        return dg.SkipReason("A run is under way.")
    latest = instance.get_run_records(dg.RunsFilter(job_name=jobs[0]), limit=3)
    failing = len(latest) == 3 and all(record.dagster_run.is_failure for record in latest)
    if failing and time.time() - latest[0].update_timestamp.timestamp() < FAILURE_PAUSE_SECONDS:
        return dg.SkipReason("The last three runs failed. The next try is in five minutes.")
    return None


def _run(*, quick: bool, snapshot: str = "") -> dg.RunRequest:
    config = {"resources": {"library": {"config": {"quick": quick, "settle_seconds": SETTLE_SECONDS}}}}
    # Ahead of any shards in the queue, so that a new file never waits for a backfill.
    return dg.RunRequest(
        run_config=config, tags={"dagster/priority": "1"} | ({_SNAPSHOT_TAG: snapshot} if snapshot else {})
    )
