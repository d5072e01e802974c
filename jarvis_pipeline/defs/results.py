"""What an asset reports to Dagster: its data version, columns, counts, checks and a line in the log."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from jarvis_pipeline.context import Failure, StageReport
from jarvis_pipeline.store.table_summary import TableSummary

_ROWS_SHOWN = 200


def materialised(
    context: dg.AssetExecutionContext,
    contents: TableSummary,
    facts: dict[str, Any],
    checks: Sequence[dg.AssetCheckResult] = (),
    *,
    asset: str | None = None,
) -> dg.MaterializeResult:
    """`facts` say what this run did, by label. A step that writes several assets names the one that this is."""
    labelled = [f"{label}: {value}" for label, value in facts.items() if isinstance(value, int | str)]
    context.log.info("; ".join([*labelled, f"rows: {contents.rows}"]))
    return dg.MaterializeResult(
        asset_key=asset,
        data_version=dg.DataVersion(contents.version),
        metadata=metadata_of(contents) | facts,
        check_results=checks,
    )


def metadata_of(contents: TableSummary) -> dict[str, Any]:
    columns = [dg.TableColumn(name, kind) for name, kind in contents.columns().items()]
    return {"dagster/row_count": contents.rows, "dagster/column_schema": dg.TableSchema(columns)}


def progress(report: StageReport, done: str) -> dict[str, Any]:
    """The facts of a stage that works in slices. `done` is the label of what it did."""
    return {done: report.done, "waiting": report.waiting}


def check_specs(asset: str, **descriptions: str) -> list[dg.AssetCheckSpec]:
    return [dg.AssetCheckSpec(name, asset=asset, description=text) for name, text in descriptions.items()]


def check(
    name: str, offenders: Sequence[dict[str, Any]], *, fails_the_run: bool = False, asset: str | None = None
) -> dg.AssetCheckResult:
    """It passes when there are no offenders, and otherwise lists them."""
    metadata: dict[str, Any] = {"count": len(offenders)}
    if offenders:
        metadata["offenders"] = table(offenders)
    severity = dg.AssetCheckSeverity.ERROR if fails_the_run else dg.AssetCheckSeverity.WARN
    return dg.AssetCheckResult(
        asset_key=asset, check_name=name, passed=not offenders, severity=severity, metadata=metadata
    )


def failure_rows(failures: Sequence[Failure]) -> list[dict[str, Any]]:
    return [{name: value for name, value in vars(failure).items() if value is not None} for failure in failures]


def table(rows: Sequence[dict[str, Any]]) -> dg.TableMetadataValue:
    """A table and not Markdown, so that a file's name stays text."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    records = [dg.TableRecord({name: str(row.get(name, "")) for name in names}) for row in rows[:_ROWS_SHOWN]]
    return dg.MetadataValue.table(records, dg.TableSchema([dg.TableColumn(name) for name in names]))
