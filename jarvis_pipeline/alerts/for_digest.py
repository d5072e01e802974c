"""The alerts that a digest tells of."""

from datetime import datetime

from jarvis_core.model.alerts import Alert, Alerts
from jarvis_pipeline.context import StageContext


def alerts_since(stage: StageContext, at: str | None) -> list[Alert]:
    """The alerts that were raised after an ISO time in UTC and not dismissed, latest first.

    They are the output of the asset `alerts`. Each is as private as the document that it names.
    """
    alerts = [alert for alert in Alerts(stage.home).all() if not alert.dismissed]
    if at is None:
        return alerts
    since = datetime.fromisoformat(at)
    return [alert for alert in alerts if datetime.fromisoformat(alert.at) > since]
