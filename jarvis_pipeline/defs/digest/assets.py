"""The digest's assets."""

import datetime

import dagster as dg
from pydantic import Field

from jarvis_core.model.digests import Candidate
from jarvis_pipeline import calendar_days
from jarvis_pipeline.defs.alerts.assets import alerts
from jarvis_pipeline.defs.resources import LibraryResource
from jarvis_pipeline.defs.results import check, check_specs, materialised
from jarvis_pipeline.defs.search.assets import index
from jarvis_pipeline.digest.write import write_digest
from jarvis_pipeline.score.scores import score_new_papers
from jarvis_pipeline.store.feed_tables import FEED_TABLES
from jarvis_pipeline.store.keys import signature_of
from jarvis_pipeline.store.table_summary import TableSummary


class ScoresConfig(dg.Config):
    since: str | None = Field(default=None, description="Reconsider the papers passed over since this YYYY-MM-DD.")


@dg.asset(
    deps=[*FEED_TABLES, index],
    group_name="digest",
    kinds={"json"},
    code_version="1",
    check_specs=check_specs("scores", shortlist_is_judged="The taste model and the judge both worked."),
)
def scores(context: dg.AssetExecutionContext, config: ScoresConfig, library: LibraryResource) -> dg.MaterializeResult:
    """One row per new paper: its place for your taste and, on the shortlist, the judge's verdict."""
    since = datetime.date.fromisoformat(config.since) if config.since else None
    report = score_new_papers(library.stage(), calendar_days.today(), since)
    contents = TableSummary(Candidate, len(report.candidates), signature_of(report.candidates))
    checks = [check("shortlist_is_judged", [{"notice": notice} for notice in report.notices])]
    return materialised(context, contents, {"embedded": report.embedded, "model calls": report.calls}, checks)


@dg.asset(
    deps=[scores, alerts],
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
