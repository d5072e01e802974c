"""What the services said when they were last asked what has become of a paper. `rechecks` writes it."""

from dataclasses import dataclass, field
from pathlib import Path

from jarvis_core.home.files import read_json, write_json
from jarvis_core.home.paths import Home
from jarvis_pipeline.store.records import Metadata


@dataclass(frozen=True, kw_only=True)
class Recheck:
    service: str
    identifier: str
    at: float
    metadata: Metadata | None
    """The last record that the service gave, or None if it has never known the identifier."""


@dataclass(frozen=True)
class ServiceFailure:
    at: float
    reason: str


@dataclass
class Rechecks:
    answers: list[Recheck] = field(default_factory=list)
    failures: dict[str, ServiceFailure] = field(default_factory=dict)
    """By service, for those that failed when they were last asked."""
    stumbles: dict[str, float] = field(default_factory=dict)
    """When a request about each identifier last failed. It then waits its turn, so that it cannot block the others."""


def rechecks_file(home: Home) -> Path:
    """It is in `user/`, since a retraction must stay known when checking is turned off."""
    return home.user / "rechecks.json"


def load_rechecks(home: Home) -> Rechecks:
    return read_json(rechecks_file(home), Rechecks, Rechecks())


def save_rechecks(home: Home, rechecks: Rechecks) -> None:
    write_json(rechecks_file(home), rechecks)
