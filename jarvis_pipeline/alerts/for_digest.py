"""The alerts that a digest tells of."""

from jarvis_core.model.alerts import Alert
from jarvis_pipeline.context import StageContext


def alerts_since(stage: StageContext, at: str | None) -> list[Alert]:
    """The alerts that were raised after an ISO time in UTC and not dismissed, latest first."""
    return []
