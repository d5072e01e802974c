"""Which snapshot a reader gets: the latest at each read, or the same one for all the reads of a request."""

from typing import Protocol

from jarvis_core.home.paths import Home
from jarvis_core.snapshot.manifest import current_folder
from jarvis_core.snapshot.snapshot import Snapshot


class SnapshotSource(Protocol):
    def exists(self) -> bool:
        """Whether a sync has published a snapshot yet."""

    def get(self) -> Snapshot:
        """The snapshot to read. Raises JarvisError if there is none."""


class LatestSnapshot:
    """Keeps the current snapshot open, and opens the next when a sync has published one."""

    def __init__(self, home: Home, *, is_brief: bool = False) -> None:
        self._home = home
        self._is_brief = is_brief
        self._open: Snapshot | None = None

    def exists(self) -> bool:
        return current_folder(self._home) is not None

    def get(self) -> Snapshot:
        snapshot = self._open
        if snapshot is None or snapshot.folder != current_folder(self._home):
            self._home.check_format()
            snapshot = Snapshot.current(self._home, is_brief=self._is_brief)
            self._open = snapshot
        return snapshot


class PinnedSnapshot:
    """Keeps to the snapshot that another source gives at the first read."""

    def __init__(self, source: SnapshotSource) -> None:
        self._source = source
        self._snapshot: Snapshot | None = None

    def exists(self) -> bool:
        return self._source.exists()

    def get(self) -> Snapshot:
        if self._snapshot is None:
            self._snapshot = self._source.get()
        return self._snapshot
