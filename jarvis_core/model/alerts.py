"""What has happened to the papers that the library holds."""

import re
from dataclasses import dataclass, field, replace
from functools import reduce

from jarvis_core.home.files import read_cached, read_json, write_json
from jarvis_core.home.paths import Home
from jarvis_core.model.requests import Request, Requests
from jarvis_core.text.strings import counted

RETRACTED = "retracted"
CONCERN = "concern"
CORRECTED = "corrected"
NEW_VERSION = "new version"
PUBLISHED = "published"
HIGHLIGHT_CHANGED = "highlight changed"
KINDS = (RETRACTED, CONCERN, CORRECTED, HIGHLIGHT_CHANGED, NEW_VERSION, PUBLISHED)
"""The gravest first."""
DISMISS = "dismiss-alerts"
FETCH_LATEST = "fetch-latest"
CHECKING_IS_OFF = (
    "Checking for retractions and new versions is off. `jarvis config set sync.lookup_metadata true` turns it "
    "on, and sends the DOIs and arXiv ids of public papers to Crossref, arXiv and bioRxiv."
)
# Cold Spring Harbor's journals share the first prefix, and have letters after it.
_BIORXIV_DOI = re.compile(r"10\.(?:1101|64898)/[\d.]+")


def is_preprint_id(identifier: str) -> bool:
    """Whether a canonical DOI or arXiv id is one of a server that keeps versions under it."""
    return not identifier.startswith("10.") or _BIORXIV_DOI.fullmatch(identifier) is not None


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
    subject: str = ""
    """What tells it from the other alerts of its kind about the same paper."""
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

    def summary(self) -> str:
        first, last = (self.earliest or "")[:10], (self.latest or "")[:10]
        when = f"on {last}" if first == last else f"between {first} and {last}"
        checked = f"{counted(self.checked, 'paper')} last checked {when}."
        if not self.checked:
            checked = "No paper has been checked."
        reasons = {
            "not asked about yet": self.waiting,
            "private": self.private,
            "without a DOI or arXiv id that a service knows": self.unidentified,
        }
        others = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)
        return f"{checked} Left out: {others}." if others else checked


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
    oldest_answer: float | None = 0
    """When the public paper that is due first was checked: 0 for never, and None if there is no paper to check."""

    @property
    def retracted_ids(self) -> list[str]:
        return sorted({alert.doc_id for alert in self.alerts if alert.kind == RETRACTED})


class Alerts:
    """The alerts are worked out again whenever the library changes. Only their times and dismissals are the user's."""

    def __init__(self, home: Home) -> None:
        self._home = home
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
        """The ids of the dismissed alerts, as they will be once the waiting requests are applied."""
        # The requests are read first, since one stops waiting only after its change is stored.
        waiting = [request for request in Requests(self._home).pending() if request.action == DISMISS]
        return reduce(after_request, waiting, self.stored_dismissals())

    def stored_dismissals(self) -> set[str]:
        return read_json(self._dismissed, set[str], set())

    def save_table(self, table: AlertTable) -> None:
        write_json(self._table, table)

    def save_raised(self, raised: dict[str, str]) -> None:
        write_json(self._raised, raised)

    def save_dismissed(self, alert_ids: set[str]) -> None:
        write_json(self._dismissed, sorted(alert_ids))


def dismissing_request(alert_ids: list[str], *, undo: bool = False) -> Request:
    return Request(
        action=DISMISS, target="alerts", origin="person", fields={"restore" if undo else "dismiss": alert_ids}
    )


def after_request(dismissed: set[str], request: Request) -> set[str]:
    return dismissed.union(request.fields.get("dismiss", [])).difference(request.fields.get("restore", []))
