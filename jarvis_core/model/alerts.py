"""What has happened to the papers that the library holds."""

from dataclasses import dataclass, field, replace

from jarvis_core.home.files import read_cached, read_json, write_json
from jarvis_core.home.paths import Home

RETRACTED = "retracted"
CONCERN = "concern"
CORRECTED = "corrected"
NEW_VERSION = "new version"
PUBLISHED = "published"
HIGHLIGHT_CHANGED = "highlight changed"
KINDS = (RETRACTED, CONCERN, CORRECTED, HIGHLIGHT_CHANGED, NEW_VERSION, PUBLISHED)
"""The gravest first."""


@dataclass(frozen=True, kw_only=True)
class Alert:
    """One thing that has happened to one paper.

    Its words draw on the document `doc_id` and on no other, and can quote that document's highlights. So it is exactly
    as private as that document: ask the `Gate` about it, and name it as a source of whatever repeats the alert.
    """

    kind: str
    doc_id: str
    title: str
    at: str
    """When the library first learned of it, as an ISO time in UTC."""
    message: str
    id: str = ""
    visibility: str = "private"
    """The document's, at the last sync."""
    link: str | None = None
    """The web page of the notice, the new version or the published paper."""
    identifier: str | None = None
    """The DOI or arXiv id by which the new version or the published paper can be added."""
    page: int | None = None
    """The page on which a changed passage now stands."""
    dismissed: bool = False


@dataclass(frozen=True, kw_only=True)
class Coverage:
    """Which papers the services have been asked about. Each paper is in one of the counts."""

    checked: int = 0
    waiting: int = 0
    private: int = 0
    unidentified: int = 0
    """The papers that have no DOI or arXiv id under which a service knows them."""
    earliest: str | None = None
    """When the paper that has gone unchecked for longest was checked, as an ISO time in UTC."""
    latest: str | None = None
    problems: list[str] = field(default_factory=list)
    """Why a service's last check failed."""


@dataclass(frozen=True, kw_only=True)
class AlertTable:
    """The output of the `alerts` asset."""

    basis: str = ""
    """A signature of what it was made from."""
    version: str = ""
    """A signature of its alerts."""
    alerts: list[Alert] = field(default_factory=list)
    """Latest first. None is marked as dismissed."""
    coverage: Coverage = Coverage()

    @property
    def retracted_ids(self) -> list[str]:
        return sorted({alert.doc_id for alert in self.alerts if alert.kind == RETRACTED})


class Alerts:
    """The alerts are worked out again whenever the library changes. Only their times and dismissals are the user's."""

    def __init__(self, home: Home) -> None:
        self._table = home.derived / "alerts.json"
        self._raised = home.user / "alerts" / "raised.json"
        self._dismissed = home.user / "alerts" / "dismissed.json"

    def table(self) -> AlertTable:
        return read_cached(self._table, AlertTable, AlertTable())

    def all(self) -> list[Alert]:
        """Latest first, with those that are dismissed marked so."""
        dismissed = self.dismissed()
        return [replace(alert, dismissed=alert.id in dismissed) for alert in self.table().alerts]

    def raised(self) -> dict[str, str]:
        """When each alert was first raised, by its id. That outlasts the alert, whose paper may only be away."""
        return read_json(self._raised, dict[str, str], {})

    def dismissed(self) -> set[str]:
        return read_json(self._dismissed, set[str], set())

    def save_table(self, table: AlertTable) -> None:
        write_json(self._table, table)

    def save_raised(self, raised: dict[str, str]) -> None:
        write_json(self._raised, raised)

    def save_dismissed(self, alert_ids: set[str]) -> None:
        write_json(self._dismissed, sorted(alert_ids))
