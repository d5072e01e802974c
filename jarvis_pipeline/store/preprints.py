"""The output of `preprints`: the papers that the feeds gave, and how far each feed has been read."""

import datetime
from dataclasses import dataclass, field

from jarvis_core.home.files import read_json, write_json
from jarvis_core.home.paths import Home
from jarvis_pipeline.store.batches import Records
from jarvis_pipeline.store.records import Preprint


@dataclass
class FeedState:
    watermark: datetime.date
    """Everything that was announced by this day has been fetched."""
    short_on: list[datetime.date] = field(default_factory=list)
    """The days since then on which the service gave fewer papers than it said."""
    latest: str = ""
    """The day of the newest paper that it has given."""
    fetched: list[str] = field(default_factory=list)
    """The ids in the last read."""
    remark: str | None = None
    failed: bool = False


class Preprints:
    def __init__(self, home: Home) -> None:
        self.batches = Records(home.derived / "preprints", Preprint, 1024)
        self._states = home.user / "digests" / "feeds.json"

    def all(self) -> dict[str, Preprint]:
        """The latest version of each."""
        versions = sorted(self.batches.stream(self.batches.keys()), key=lambda one: one.version)
        return {one.id: one for one in versions}

    def find(self, preprint_id: str) -> Preprint | None:
        keys = [key for key in self.batches.keys() if key.rpartition("v")[0] == preprint_id]  # noqa: SIM118
        return max(self.batches.stream(keys), key=lambda one: one.version, default=None)

    def states(self) -> dict[str, FeedState]:
        return read_json(self._states, dict[str, FeedState], {})

    def save_state(self, feed: str, state: FeedState) -> None:
        write_json(self._states, self.states() | {feed: state})
