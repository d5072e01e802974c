"""Sensors. Each compares the disk with what the last sync recorded, so none keeps state that a crash could spoil."""

import time
import warnings

import dagster as dg

from jarvis_core.home.locks import is_held
from jarvis_core.home.paths import Home
from jarvis_core.model.requests import Requests
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import current_folder, intact_manifest
from jarvis_pipeline.alerts.due import is_recheck_due
from jarvis_pipeline.catalog.inputs import gather_inputs
from jarvis_pipeline.defs.sync.jobs import backfill_shards, compaction, library_config, quick_sync, sync
from jarvis_pipeline.runtime.history import UNFINISHED, fail_dead_runs, prune_history
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.compaction import has_published_since_last, is_due
from jarvis_pipeline.store.encoders import model_failures

# Dagster itself passes this parameter when it resolves a sensor's jobs.
warnings.filterwarnings("ignore", "Parameter `owners`", dg.BetaWarning)

TICK_SECONDS = 5
SCAN_SECONDS = 10
RECHECK_TICK_SECONDS = 120
SETTLE_SECONDS = 8
FAILURE_PAUSE_SECONDS = 300
MODEL_RETRY_SECONDS = 3600
_SNAPSHOT_TAG = "jarvis/snapshot"
_RUNNING = dg.DefaultSensorStatus.RUNNING

Decision = dg.RunRequest | dg.SkipReason


@dg.sensor(job=quick_sync, minimum_interval_seconds=SCAN_SECONDS, default_status=_RUNNING)
def folders(context: dg.SensorEvaluationContext) -> Decision:
    """Starts a quick sync when a PDF or note folder, Zotero or an imported .bib has changed and settled."""
    home = Home.locate().create()
    inputs = gather_inputs(home, load_settings(home), SETTLE_SECONDS, reimport=False)
    summary = Catalog(home).summary()
    manifest = intact_manifest(home)
    if not (current_folder(home) or inputs.scan.files or inputs.imports):
        return dg.SkipReason("There is nothing to read yet. Run `jarvis sync FOLDER`.")
    if inputs.signature == summary.seen and manifest and manifest.catalog == summary.catalog:
        return dg.SkipReason("Nothing has changed, apart from any file that is still being written.")
    return _reason_to_wait(context, home, quick_sync.name) or _sync_request(quick_sync.name)


@dg.sensor(job=quick_sync, minimum_interval_seconds=TICK_SECONDS, default_status=_RUNNING)
def requests(context: dg.SensorEvaluationContext) -> Decision:
    """Starts a quick sync when a request to add, remove or edit is waiting."""
    home = Home.locate().create()
    if not Requests(home).pending_files():
        return dg.SkipReason("No request is waiting.")
    return _reason_to_wait(context, home, quick_sync.name) or _sync_request(quick_sync.name)


@dg.sensor(jobs=[sync, compaction], minimum_interval_seconds=TICK_SECONDS, default_status=_RUNNING)
def backlog(context: dg.SensorEvaluationContext) -> Decision:
    """Starts the next slice while pages wait for conversion or chunks for vectors, and compaction when it is due."""
    home = Home.locate().create()
    # Opening the instance is most of an idle tick, so the history is tidied only once a minute.
    if (context.last_tick_completion_time or 0) // 60 != time.time() // 60:
        fail_dead_runs(home, context.instance)
        prune_history(home, context.instance)
    manifest = intact_manifest(home)
    wants_compaction = manifest and is_due(home) and has_published_since_last(home)
    if wants_compaction and not _reason_to_wait(context, home, compaction.name, sync.name):
        return dg.RunRequest(job_name=compaction.name)
    no_backlog = dg.SkipReason("The published snapshot has no backlog.")
    if not manifest or not (manifest.backlog or model_failures(home)):
        return no_backlog
    last = next(iter(context.instance.get_run_records(dg.RunsFilter(job_name=sync.name), limit=1)), None)
    has_rested = not last or _age(last) > MODEL_RETRY_SECONDS
    if not (manifest.backlog or has_rested):
        return no_backlog
    is_stuck = last and last.dagster_run.is_success and last.dagster_run.tags.get(_SNAPSHOT_TAG) == manifest.fingerprint
    if is_stuck and not has_rested:
        return dg.SkipReason("The last slice could not get any further.")
    reason = _reason_to_wait(context, home, sync.name, backfill_shards.name)
    return reason or _sync_request(sync.name, {_SNAPSHOT_TAG: manifest.fingerprint})


@dg.sensor(job=sync, minimum_interval_seconds=RECHECK_TICK_SECONDS, default_status=_RUNNING)
def rechecks_due(context: dg.SensorEvaluationContext) -> Decision:
    """Starts a slice while a public paper has gone a week without a check, if look-ups are on."""
    home = Home.locate().create()
    if not is_recheck_due(home, load_settings(home)):
        return dg.SkipReason("Checking is off, no paper is due, or its service failed within the last hour.")
    return _reason_to_wait(context, home, sync.name, "recheck") or _sync_request(sync.name)


def _reason_to_wait(context: dg.SensorEvaluationContext, home: Home, job: str, *rivals: str) -> dg.SkipReason | None:
    """`rivals` are the other jobs that it must not run beside."""
    instance = context.instance
    fail_dead_runs(home, instance)
    if is_held(home, "command"):
        return dg.SkipReason("A command is syncing.")
    if any(instance.get_runs_count(dg.RunsFilter(job_name=name, statuses=UNFINISHED)) for name in (job, *rivals)):
        return dg.SkipReason("A run is under way.")
    latest = instance.get_run_records(dg.RunsFilter(job_name=job), limit=3)
    keeps_failing = len(latest) == 3 and all(record.dagster_run.is_failure for record in latest)
    if keeps_failing and _age(latest[0]) < FAILURE_PAUSE_SECONDS:
        return dg.SkipReason("The last three runs failed. The next try is in five minutes.")
    return None


def _sync_request(job: str, tags: dict[str, str] | None = None) -> dg.RunRequest:
    config = library_config(quick=job == quick_sync.name, settle_seconds=SETTLE_SECONDS)
    # Ahead of any shards in the queue, so that a new file never waits for a backfill.
    return dg.RunRequest(job_name=job, run_config=config, tags={"dagster/priority": "1", **(tags or {})})


def _age(record: dg.RunRecord) -> float:
    return time.time() - record.update_timestamp.timestamp()
