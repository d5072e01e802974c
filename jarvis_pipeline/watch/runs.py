"""The work of a round. It asks the sensors that `up` runs, so the two start the same jobs by the same rules."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import dagster as dg

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import write_json
from jarvis_core.home.locks import is_held
from jarvis_core.home.paths import Home
from jarvis_core.process import background
from jarvis_core.process.commands import warn
from jarvis_core.process.interrupts import failures_after_ctrl_c_as_interrupts
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import intact_manifest
from jarvis_pipeline.catalog.inputs import CatalogInputs, gather_inputs
from jarvis_pipeline.cli.sync_output import Notices, as_user_error
from jarvis_pipeline.context import Session
from jarvis_pipeline.defs.digest.jobs import weekly_digest
from jarvis_pipeline.defs.digest.schedules import digest_if_due, rss_feeds
from jarvis_pipeline.defs.sync import sensors
from jarvis_pipeline.runtime.dagster_compat import DagsterAssetCheckFailedError
from jarvis_pipeline.runtime.history import cancel_queued_runs
from jarvis_pipeline.runtime.runner import Runner, open_runner
from jarvis_pipeline.watch.rounds import Report, report_file
from jarvis_pipeline.watch.stamps import Stamps, library_paths

_SENSORS = (sensors.requests, sensors.folders, sensors.backlog, sensors.rechecks_due)
"""The most urgent first."""
_WAIT_SECONDS = 3


def run_round(subject: str) -> int:
    """Returns the exit status."""
    try:
        home = Home.locate()
        job = background.DIGEST if subject == "digest" else background.SYNC
        with _reporting_failures(home, job), failures_after_ctrl_c_as_interrupts(), closing(Session()) as session:
            notices = Notices(home, repeat=False)
            with open_runner(home, session, notices.show_new) as runner:
                if subject == "digest":
                    _run_digest(home, runner)
                else:
                    write_json(report_file(home), _run_library(home, runner, notices))
    except JarvisError as error:
        warn(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _run_library(home: Home, runner: Runner, notices: Notices) -> Report:
    """Run jobs until no sensor asks for one and no file is still being written."""
    paths: set[str] = set()
    while not is_held(home, "up"):
        cancel_queued_runs(runner.instance)
        # Taken first, so that the watcher sees any change that the sensors come too early for.
        stamps = Stamps.of(paths)
        inputs = gather_inputs(home, load_settings(home), sensors.SETTLE_SECONDS, reimport=False)
        paths = library_paths(home) | _paths_read(inputs)
        if _run_next(home, runner):
            if manifest := intact_manifest(home):
                notices.show_new(manifest)
        elif inputs.scan.is_waiting:
            time.sleep(_WAIT_SECONDS)
        elif paths == stamps.by_path.keys():
            return Report(stamps, is_digest_due=bool(_digest_requests(home, runner.instance)))
    return Report(Stamps())


def _paths_read(inputs: CatalogInputs) -> set[str]:
    sources = [source.path for source in inputs.choices.all_sources(inputs.settings)]
    # Zotero's latest changes are in its write-ahead log.
    logs = [f"{imported.source.path}-wal" for imported in inputs.imports]
    return {*sources, *logs, *inputs.scan.folders, *inputs.scan.files}


def _run_next(home: Home, runner: Runner) -> bool:
    """Run what the most urgent sensor asks for, and return whether any did."""
    context = dg.build_sensor_context(instance=runner.instance)
    for sensor in _SENSORS:
        request = sensor(context)
        if isinstance(request, dg.RunRequest):
            runner.launch(request.job_name or sensor.job_name or "", request)
            background.forget_failures(home, *background.SYNCS)
            return True
    return False


def _run_digest(home: Home, runner: Runner) -> None:
    for job, request in _digest_requests(home, runner.instance).items():
        try:
            runner.launch(job, request)
        except DagsterAssetCheckFailedError:
            warn("A feed failed, and is asked again next time. `jarvis show-digest` and the Dagster UI name it.")
        if job == weekly_digest.name:
            background.forget_failures(home, background.DIGEST)
            warn("A new digest is written. `jarvis show-digest` shows it.")


def _digest_requests(home: Home, instance: dg.DagsterInstance) -> dict[str, dg.RunRequest]:
    """The digest's runs that are due, by job."""
    requests = {}
    poll = rss_feeds()
    if isinstance(poll, dg.RunRequest) and not instance.get_runs_count(dg.RunsFilter(tags=Runner.key_tag(poll))):
        requests[str(rss_feeds.job_name)] = poll
    digest = digest_if_due(instance, home)
    if isinstance(digest, dg.RunRequest):
        requests[weekly_digest.name] = digest
    return requests


@contextmanager
def _reporting_failures(home: Home, job: background.Job) -> Iterator[None]:
    """Nobody may be reading the output, so `doctor` and the web app are told as well."""
    try:
        yield
    except Exception as error:
        explained = as_user_error(home, error)
        background.record_failure(home, job, str(explained))
        raise explained from error
