"""The feeds' assets: one for each kind of source, partitioned by day."""

import datetime
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

import dagster as dg
from pydantic import Field

from jarvis_pipeline.defs.resources import LibraryResource
from jarvis_pipeline.defs.results import metadata_of
from jarvis_pipeline.runtime.dagster_compat import output_without_materialisation, partition_materialisation
from jarvis_pipeline.store.feed_tables import FEED_TABLES, DayRange, FeedTable

if TYPE_CHECKING:
    from jarvis_pipeline.fetch.feeds.stage import FetchReport

# For `backfill_policy`. Without it, each day of a range would be a run of its own.
warnings.filterwarnings("ignore", ".*backfill_policy", dg.BetaWarning)

DIGEST_JOB = "weekly_digest"
_FIRST_DAY = datetime.date(2024, 1, 1)
_DAYS = dg.DailyPartitionsDefinition(start_date=str(_FIRST_DAY), end_offset=1)
_READS = {"citing_works": ["index"]}


class FeedConfig(dg.Config):
    catch_up: bool | None = Field(
        default=None,
        description="Read each feed from its watermark, whatever the partitions. By default `weekly_digest` does.",
    )


def _feed_asset(table: str) -> dg.AssetsDefinition:
    @dg.asset(
        name=table,
        description=f"{FEED_TABLES[table]} A day is red until every such feed gave it.",
        deps=_READS.get(table),
        group_name="digest",
        kinds={"parquet"},
        code_version="1",
        partitions_def=_DAYS,
        backfill_policy=dg.BackfillPolicy.single_run(),
        dagster_type=cast(dg.DagsterType, dg.Nothing),
    )
    def feed_asset(
        context: dg.AssetExecutionContext, config: FeedConfig, library: LibraryResource
    ) -> Iterator[dg.AssetMaterialization | dg.Output[None]]:
        yield from _fetch(context, config, library, table)

    return feed_asset


def _fetch(
    context: dg.AssetExecutionContext, config: FeedConfig, library: LibraryResource, table: str
) -> Iterator[dg.AssetMaterialization | dg.Output[None]]:
    # Every sync loads these definitions, and has no use for an HTTP client.
    from jarvis_pipeline.fetch.feeds.registry import require_feeds
    from jarvis_pipeline.fetch.feeds.stage import fetch_feeds

    stage = library.stage()
    require_feeds(stage.settings)
    is_digest = context.job_name == DIGEST_JOB
    chosen = DayRange(*map(datetime.date.fromisoformat, context.partition_key_range))
    catches_up = is_digest if config.catch_up is None else config.catch_up
    report = fetch_feeds(stage, None if catches_up else chosen, table)
    facts = {"fetched": len(report.fetched), "new": report.new, "failed": len(report.failures)}
    context.log.info("; ".join(f"{label}: {count}" for label, count in facts.items()))
    for day, contents in FeedTable(stage.home, table).contents_by_day(_whole_days(context, report, chosen)).items():
        yield partition_materialisation(context, str(day), contents.version, metadata_of(contents) | facts)
    if report.failures and not is_digest:
        raise dg.Failure(" ".join(report.failures))
    # The digest goes on with what did come. Its check then fails the run, which turns the days left out red.
    for failure in report.failures:
        context.log.error(failure)
    yield output_without_materialisation()


def _whole_days(context: dg.AssetExecutionContext, report: "FetchReport", chosen: DayRange) -> list[datetime.date]:
    """The days that were read whole, now or before.

    A run spans the days of the feed that is furthest behind, and its failure turns red each that is not reported.
    """
    made = context.instance.get_materialized_partitions(context.asset_key)
    days = report.asked_days | {day for day in chosen if str(day) in made}
    return sorted(day for day in days - report.failed_days if day >= _FIRST_DAY)


FEED_ASSETS = [_feed_asset(table) for table in FEED_TABLES]
