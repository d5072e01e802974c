"""What assets show in the UI."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

_ROWS_SHOWN = 200


def table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> dg.TableMetadataValue:
    """As a table and not as Markdown, so that a file's name stays text."""
    records = [dg.TableRecord(dict(zip(columns, map(str, row), strict=True))) for row in rows[:_ROWS_SHOWN]]
    return dg.MetadataValue.table(records, dg.TableSchema([dg.TableColumn(name) for name in columns]))


def check(name: str, columns: Sequence[str], offenders: Sequence[Sequence[Any]]) -> dg.AssetCheckResult:
    """Passes when there are no offenders, and otherwise lists them. It warns, and holds nothing back."""
    listed = {"offenders": table(columns, offenders)} if offenders else {}
    metadata: dict[str, Any] = {"count": len(offenders), **listed}
    return dg.AssetCheckResult(
        check_name=name, passed=not offenders, severity=dg.AssetCheckSeverity.WARN, metadata=metadata
    )


def checks(asset: str, **descriptions: str) -> list[dg.AssetCheckSpec]:
    return [dg.AssetCheckSpec(name, asset=asset, description=text) for name, text in descriptions.items()]
