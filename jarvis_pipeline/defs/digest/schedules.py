"""What starts the digest, on time or after a missed slot, and what reads the RSS feeds in between."""

import datetime
import time

import dagster as dg
from tzlocal import get_localzone_name

from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Digests
from jarvis_core.settings.loading import load_settings
from jarvis_core.settings.model import Settings
from jarvis_pipeline import calendar_days
from jarvis_pipeline.defs.digest.jobs import digest_run, poll_rss, weekly_digest
from jarvis_pipeline.digest.schedule import cron, is_due, last_slot
from jarvis_pipeline.runtime.history import UNFINISHED, fail_dead_runs

RETRY_SECONDS = 3600
POLL_SECONDS = 6 * 3600
_SCHEDULE_GOES_FIRST = datetime.timedelta(minutes=5)


def digest_schedule(settings: Settings) -> dg.ScheduleDefinition:
    status = dg.DefaultScheduleStatus.RUNNING if settings.digest.enabled else dg.DefaultScheduleStatus.STOPPED

    @dg.schedule(
        cron(settings), job=weekly_digest, execution_timezone=get_localzone_name() or "UTC", default_status=status
    )
    def weekly(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Writes the digest at `sync.digest_day` and `sync.digest_hour`, if `digest.enabled`."""
        return digest_if_due(context.instance, Home.locate().create())

    return weekly


@dg.sensor(job=weekly_digest, minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING)
def missed_digest(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Catches up once on a digest whose slot passed while the machine was off, or whose run failed."""
    home = Home.locate().create()
    now = datetime.datetime.now()
    if not Digests(home).names() and not context.instance.get_runs_count(dg.RunsFilter(job_name=weekly_digest.name)):
        return dg.SkipReason("The first digest waits for its slot.")
    if now - last_slot(load_settings(home), now) < _SCHEDULE_GOES_FIRST:
        return dg.SkipReason("The schedule has this slot.")
    return digest_if_due(context.instance, home)


@dg.sensor(job=poll_rss, minimum_interval_seconds=600, default_status=dg.DefaultSensorStatus.RUNNING)
def rss_feeds() -> dg.RunRequest | dg.SkipReason:
    """Reads `digest.feeds` every six hours, if `digest.enabled`, since a busy feed drops its items within a week."""
    settings = load_settings(Home.locate()).digest
    if not (settings.enabled and settings.feeds):
        return dg.SkipReason("Polling needs `digest.enabled` and `digest.feeds`.")
    period = int(time.time() // POLL_SECONDS)
    return dg.RunRequest(run_key=str(period), partition_key=str(calendar_days.today_in_utc()))


def digest_if_due(instance: dg.DagsterInstance, home: Home) -> dg.RunRequest | dg.SkipReason:
    if not is_due(home, load_settings(home), datetime.datetime.now()):
        return dg.SkipReason("No digest is due. The digest needs `digest.enabled` and a source.")
    fail_dead_runs(home, instance)
    for last in instance.get_run_records(dg.RunsFilter(job_name=weekly_digest.name), limit=1):
        if last.dagster_run.status in UNFINISHED or time.time() - last.update_timestamp.timestamp() < RETRY_SECONDS:
            return dg.SkipReason("A digest is under way, or was tried within the hour.")
    return digest_run(home)
