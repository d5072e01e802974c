"""The digest's assets, its job, and what starts it."""

import datetime
import time
import warnings

import dagster as dg
from pydantic import Field
from tzlocal import get_localzone_name

from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Digests
from jarvis_core.settings.loading import load_settings
from jarvis_core.settings.model import Settings
from jarvis_pipeline.context import Session, StageContext
from jarvis_pipeline.digest.schedule import cron, is_due, last_slot
from jarvis_pipeline.digest.write import write_digest
from jarvis_pipeline.fetch.preprints import fetch_preprints, first_day, today
from jarvis_pipeline.runtime.assets import index
from jarvis_pipeline.runtime.history import UNFINISHED, fail_dead_runs
from jarvis_pipeline.runtime.reports import check, checks
from jarvis_pipeline.runtime.resources import LibraryResource
from jarvis_pipeline.score.scores import score_preprints

# For `backfill_policy`. Without it, each day of a range would be a run of its own.
warnings.filterwarnings("ignore", ".*backfill_policy", dg.BetaWarning)

DAYS = dg.DailyPartitionsDefinition(start_date="2024-01-01", end_offset=1)
RETRY_SECONDS = 3600
_SCHEDULE_GOES_FIRST = datetime.timedelta(minutes=5)


class Fetching(dg.Config):
    catch_up: bool = Field(default=False, description="Read each feed from its watermark, whatever the partitions.")


class Scoring(dg.Config):
    since: str | None = Field(default=None, description="Reconsider the papers passed over since this YYYY-MM-DD.")


@dg.asset(group_name="digest", kinds={"parquet"}, partitions_def=DAYS, backfill_policy=dg.BackfillPolicy.single_run())
def preprints(context: dg.AssetExecutionContext, config: Fetching, library: LibraryResource) -> dg.MaterializeResult:
    """One row per preprint in your feeds, by the day that it was submitted. Backfilled days join the next digest."""
    first, last = (datetime.date.fromisoformat(key) for key in context.partition_key_range)
    report = fetch_preprints(library.stage(), last, None if config.catch_up else first)
    if report.failed and not config.catch_up and context.job_name != weekly_digest.name:
        raise dg.Failure(" ".join(remark for _, remark in report.failed))
    return dg.MaterializeResult(
        metadata={"fetched": report.fetched, "new": report.stored, "failed": len(report.failed)}
    )


@dg.asset(
    deps=[preprints, index],
    group_name="digest",
    kinds={"json"},
    check_specs=checks("scores", shortlist_is_judged="The taste model and the judge both worked."),
)
def scores(config: Scoring, library: LibraryResource) -> dg.MaterializeResult:
    """One row per new preprint: its place for your taste and, on the shortlist, the judge's verdict."""
    since = datetime.date.fromisoformat(config.since) if config.since else None
    report = score_preprints(library.stage(), datetime.date.today(), since)
    return dg.MaterializeResult(
        metadata={"dagster/row_count": report.candidates, "embedded": report.embedded, "model calls": report.calls},
        check_results=[check("shortlist_is_judged", ["notice"], [[notice] for notice in report.notices])],
    )


@dg.asset(
    deps=[scores],
    group_name="digest",
    kinds={"markdown"},
    check_specs=checks("digest", sources_were_fetched="Every feed was read whole."),
)
def digest(library: LibraryResource) -> dg.MaterializeResult:
    """The week's picks, as Markdown and HTML. The best of them enter the library as requests."""
    written = write_digest(library.stage())
    return dg.MaterializeResult(
        metadata={"dagster/row_count": sum(one.picked for one in written.papers), "path": written.path},
        check_results=[check("sources_were_fetched", ["source"], [[line] for line in written.coverage if line.failed])],
    )


digest_assets = [preprints, scores, digest]
weekly_digest = dg.define_asset_job("weekly_digest", digest_assets, description="Fetch, score and write one digest.")


def digest_run(home: Home, since: datetime.date | None = None) -> dg.RunRequest:
    first = since or first_day(StageContext(home, load_settings(home), Session()), today())
    ops = {"preprints": Fetching(catch_up=not since), "scores": Scoring(since=str(since) if since else None)}
    days = {"dagster/asset_partition_range_start": str(first), "dagster/asset_partition_range_end": str(today())}
    return dg.RunRequest(run_config=dg.RunConfig(ops=ops), tags=days)


def digest_schedule(settings: Settings) -> dg.ScheduleDefinition:
    status = dg.DefaultScheduleStatus.RUNNING if settings.digest.enabled else dg.DefaultScheduleStatus.STOPPED

    @dg.schedule(
        cron(settings), job=weekly_digest, execution_timezone=get_localzone_name() or "UTC", default_status=status
    )
    def weekly(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Writes the digest at `sync.digest_day` and `sync.digest_hour`, if `digest.enabled`."""
        return _if_due(context.instance, Home.locate().create())

    return weekly


@dg.sensor(job=weekly_digest, minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING)
def missed_digest(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Catches up once on a digest whose slot passed while the machine was off, or whose run failed."""
    home, now = Home.locate().create(), datetime.datetime.now()
    if not Digests(home).names() and not context.instance.get_runs_count(dg.RunsFilter(job_name=weekly_digest.name)):
        return dg.SkipReason("The first digest waits for its slot.")
    if now - last_slot(load_settings(home), now) < _SCHEDULE_GOES_FIRST:
        return dg.SkipReason("The schedule has this slot.")
    return _if_due(context.instance, home)


def _if_due(instance: dg.DagsterInstance, home: Home) -> dg.RunRequest | dg.SkipReason:
    if not is_due(home, load_settings(home), datetime.datetime.now()):
        return dg.SkipReason("No digest is due. The digest needs `digest.enabled` and a source.")
    fail_dead_runs(home, instance)
    for last in instance.get_run_records(dg.RunsFilter(job_name=weekly_digest.name), limit=1):
        if last.dagster_run.status in UNFINISHED or time.time() - last.update_timestamp.timestamp() < RETRY_SECONDS:
            return dg.SkipReason("A digest is under way, or was tried within the hour.")
    return digest_run(home)
