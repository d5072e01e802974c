"""The digest's assets."""

import datetime
import warnings
from collections.abc import Iterator
from typing import cast

import dagster as dg
from pydantic import Field

from jarvis_core.model.digests import Candidate
from jarvis_pipeline import calendar_days
from jarvis_pipeline.defs.resources import LibraryResource
from jarvis_pipeline.defs.results import check, check_specs, materialised, metadata_of
from jarvis_pipeline.defs.search.assets import index
from jarvis_pipeline.digest.write import write_digest
from jarvis_pipeline.runtime.dagster_compat import output_without_materialisation, partition_materialisation
from jarvis_pipeline.score.scores import score_preprints
from jarvis_pipeline.store.keys import signature_of
from jarvis_pipeline.store.preprints import DayRange, Preprints
from jarvis_pipeline.store.table_summary import TableSummary

# For `backfill_policy`. Without it, each day of a range would be a run of its own.
warnings.filterwarnings("ignore", ".*backfill_policy", dg.BetaWarning)

DIGEST_JOB = "weekly_digest"
_FIRST_DAY = datetime.date(2024, 1, 1)


class PreprintsConfig(dg.Config):
    catch_up: bool | None = Field(
        default=None,
        description="Read each feed from its watermark, whatever the partitions. By default `weekly_digest` does.",
    )


class ScoresConfig(dg.Config):
    since: str | None = Field(default=None, description="Reconsider the papers passed over since this YYYY-MM-DD.")


@dg.asset(
    group_name="digest",
    kinds={"parquet"},
    code_version="1",
    partitions_def=dg.DailyPartitionsDefinition(start_date=str(_FIRST_DAY), end_offset=1),
    backfill_policy=dg.BackfillPolicy.single_run(),
    dagster_type=cast(dg.DagsterType, dg.Nothing),
)
def preprints(
    context: dg.AssetExecutionContext, config: PreprintsConfig, library: LibraryResource
) -> Iterator[dg.AssetMaterialization | dg.Output[None]]:
    """One row per preprint in your feeds, by the day that it was submitted. A day is red until every feed gave it."""
    # Every sync loads these definitions, and has no use for an HTTP client.
    from jarvis_pipeline.fetch.preprints import fetch_preprints

    stage = library.stage()
    is_digest = context.job_name == DIGEST_JOB
    chosen = DayRange(*map(datetime.date.fromisoformat, context.partition_key_range))
    catches_up = is_digest if config.catch_up is None else config.catch_up
    report = fetch_preprints(stage, None if catches_up else chosen)
    facts = {"fetched": len(report.fetched), "new": report.new, "failed": len(report.failures)}
    context.log.info("; ".join(f"{label}: {count}" for label, count in facts.items()))
    whole_days = sorted(day for day in report.asked_days - report.failed_days if day >= _FIRST_DAY)
    for day, contents in Preprints(stage.home).contents_by_day(whole_days).items():
        yield partition_materialisation(context, str(day), contents.version, metadata_of(contents) | facts)
    if report.failures and not is_digest:
        raise dg.Failure(" ".join(report.failures))
    # The digest goes on with what did come. Its check then fails the run, which turns the days left out red.
    for failure in report.failures:
        context.log.error(failure)
    yield output_without_materialisation()


@dg.asset(
    deps=[preprints, index],
    group_name="digest",
    kinds={"json"},
    code_version="1",
    check_specs=check_specs("scores", shortlist_is_judged="The taste model and the judge both worked."),
)
def scores(context: dg.AssetExecutionContext, config: ScoresConfig, library: LibraryResource) -> dg.MaterializeResult:
    """One row per new preprint: its place for your taste and, on the shortlist, the judge's verdict."""
    since = datetime.date.fromisoformat(config.since) if config.since else None
    report = score_preprints(library.stage(), calendar_days.today(), since)
    contents = TableSummary(Candidate, len(report.candidates), signature_of(report.candidates))
    checks = [check("shortlist_is_judged", [{"notice": notice} for notice in report.notices])]
    return materialised(context, contents, {"embedded": report.embedded, "model calls": report.calls}, checks)


@dg.asset(
    deps=[scores],
    group_name="digest",
    kinds={"markdown"},
    code_version="1",
    freshness_policy=dg.FreshnessPolicy.time_window(fail_window=datetime.timedelta(days=8)),
    check_specs=[
        dg.AssetCheckSpec(
            "sources_were_fetched", asset="digest", description="Every feed was read whole.", blocking=True
        )
    ],
)
def digest(context: dg.AssetExecutionContext, library: LibraryResource) -> dg.MaterializeResult:
    """One row per pick of the week, written as Markdown and HTML. The best of them enter the library as requests."""
    written = write_digest(library.stage())
    picks = [paper for paper in written.papers if paper.picked]
    failed = [{"source": line} for line in written.coverage if line.failed]
    checks = [check("sources_were_fetched", failed, fails_the_run=True)]
    return materialised(
        context, TableSummary(Candidate, len(picks), signature_of(picks)), {"path": written.path}, checks
    )
