"""Reading the alerts."""

from jarvis_core.home.paths import Home
from jarvis_core.model.alerts import Alert
from jarvis_core.snapshot.snapshot import Snapshot


def current_alerts(home: Home, snapshot: Snapshot) -> list[Alert]:
    raise NotImplementedError
