"""Reading the alerts."""

from dataclasses import dataclass, replace

from jarvis_core.home.paths import Home
from jarvis_core.model.alerts import CHECKING_IS_OFF, Alert, Alerts, Coverage
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.snapshot import Snapshot


@dataclass(frozen=True, kw_only=True)
class CheckStatus:
    """How far an empty list of alerts can be trusted."""

    enabled: bool
    summary: str
    coverage: Coverage


def current_alerts(home: Home, snapshot: Snapshot, *, with_dismissed: bool = False) -> list[Alert]:
    """The alerts about the snapshot's documents, latest first."""
    alerts = [alert for alert in Alerts(home).all() if with_dismissed or not alert.dismissed]
    documents = snapshot.documents_with_ids([alert.doc_id for alert in alerts]) if alerts else []
    titles = {document.doc_id: document.title for document in documents}
    return [replace(alert, title=titles[alert.doc_id]) for alert in alerts if alert.doc_id in titles]


def check_status(home: Home, snapshot: Snapshot) -> CheckStatus:
    table = Alerts(home).table()
    coverage = table.coverage
    if not load_settings(home).sync.lookup_metadata:
        summary = f"{CHECKING_IS_OFF} {coverage.summary()}" if coverage.checked else CHECKING_IS_OFF
        return CheckStatus(enabled=False, summary=summary, coverage=replace(coverage, problems=[]))
    is_worked_out = table.basis or not snapshot.manifest.documents
    summary = coverage.summary() if is_worked_out else "No paper has been checked yet. Run `jarvis sync`."
    return CheckStatus(enabled=True, summary=summary, coverage=coverage)
