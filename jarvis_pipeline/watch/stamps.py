"""Noticing that a file or a folder has changed, at the cost of one `stat` each.

Polling also works where change notifications do not: on network drives, and on Windows's drives under WSL.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from jarvis_core.home.files import stamp_at
from jarvis_core.home.paths import Home


@dataclass(frozen=True)
class Stamps:
    by_path: dict[str, str] = field(default_factory=dict)
    """Each path's stamp, which is empty while it cannot be reached. A folder's changes with the names in it."""

    @classmethod
    def of(cls, paths: Iterable[str]) -> "Stamps":
        return cls({path: stamp_at(path) for path in paths})

    def have_changed(self) -> bool:
        return any(stamp_at(path) != stamp for path, stamp in self.by_path.items())


def library_paths(home: Home) -> set[str]:
    """What changes when the person edits the settings, files a request or makes a choice, or a command publishes."""
    folders = (home.user, home.user / "requests" / "pending", home.user / "marks", home.user / "privacy")
    return {str(path) for path in (home.config, home.snapshots, *folders)}
