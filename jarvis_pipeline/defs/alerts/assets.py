"""The assets that check the library's papers again, and hold the alerts."""

from collections.abc import Iterator
from dataclasses import replace

import dagster as dg

from jarvis_core.model.alerts import Alert, Alerts
from jarvis_pipeline.alerts.recheck import POSTPONED, recheck_contents, recheck_papers
from jarvis_pipeline.alerts.stage import VERSION, raise_alerts
from jarvis_pipeline.defs.resources import SLICED_JOBS, LibraryResource
from jarvis_pipeline.defs.results import check, check_specs, materialised, progress
from jarvis_pipeline.defs.text.assets import annotations, documents
from jarvis_pipeline.store.table_summary import TableSummary

rechecks = dg.AssetSpec(
    "rechecks",
    deps=[documents],
    description="One row per service and identifier of a public paper, if you opt in: what it said when asked again. "
    "A sync checks for 10 s what has not been checked for a week. Any other run checks everything.",
    group_name="text",
    kinds={"json"},
    code_version="1",
    skippable=True,
)
alerts = dg.AssetSpec(
    "alerts",
    deps=[documents, annotations, rechecks],
    description="One row per retraction, correction, new version or publication of a paper, or changed highlight.",
    group_name="text",
    kinds={"json"},
    code_version=str(VERSION),
    skippable=True,
)


@dg.multi_asset(
    specs=[rechecks, alerts],
    check_specs=check_specs("rechecks", services_answer="No service failed when it was asked."),
    can_subset=True,
)
def paper_news(context: dg.AssetExecutionContext, library: LibraryResource) -> Iterator[dg.MaterializeResult]:
    """The two are one step, since a step costs an idle sync more than both do."""
    stage = library.stage()
    if rechecks.key in context.selected_asset_keys:
        report = recheck_papers(replace(stage, until_done=context.job_name not in SLICED_JOBS))
        failed = [{"problem": reason} for reason in stage.session.failures.values() if reason.startswith(POSTPONED)]
        checks = [check("services_answer", failed, asset="rechecks")]
        yield materialised(context, recheck_contents(stage), progress(report, "checked"), checks, asset="rechecks")
    if alerts.key in context.selected_asset_keys:
        report = library.run(context, raise_alerts)
        table = Alerts(stage.home).table()
        contents = TableSummary(Alert, len(table.alerts), table.version)
        yield materialised(context, contents, {"raised": report.done}, asset="alerts")
