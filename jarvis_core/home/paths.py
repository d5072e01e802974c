"""Where things live under JARVIS_HOME, and the format versions of its two halves."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import read_cached, read_json, write_json
from jarvis_core.home.migrations import USER_FORMAT, migrate, needs_migration

DERIVED_FORMAT = 1
DEFAULT_HOME = "~/.jarvis"


def absolute(path: str | os.PathLike[str]) -> Path:
    """The path as the user means it. Links stay unresolved, because a link's own folders count for privacy."""
    return Path(os.path.abspath(os.path.expanduser(path)))


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def locate(cls, root: str | os.PathLike[str] | None = None) -> "Home":
        """The library at `root`, JARVIS_HOME or ~/.jarvis. One in a newer format is refused, and an older upgraded."""
        home = cls(absolute(root or os.environ.get("JARVIS_HOME") or DEFAULT_HOME))
        home.check_format()
        # A library that cannot be written to can still be searched.
        if needs_migration(home.user) and os.access(home.user, os.W_OK):
            home.create()
        return home

    @property
    def config(self) -> Path:
        return self.root / "config.toml"

    @property
    def user(self) -> Path:
        """The folder of what only the user can supply, and so must be backed up."""
        return self.root / "user"

    @property
    def derived(self) -> Path:
        """The folder of what a sync can rebuild."""
        return self.root / "derived"

    @property
    def snapshots(self) -> Path:
        return self.derived / "snapshots"

    @property
    def dagster(self) -> Path:
        return self.root / "dagster"

    @property
    def locks(self) -> Path:
        return self.root / "locks"

    def check_format(self) -> None:
        user_format = read_json(self.user / "format", int, 0)
        derived_format = read_cached(self.derived / "format", int, 0)
        if user_format > USER_FORMAT or derived_format > DERIVED_FORMAT:
            raise JarvisError(
                f"The library in {self.root} is in a newer format than this Jarvis reads, and was left untouched. "
                "Upgrade Jarvis."
            )

    def create(self) -> "Home":
        # Dagster reads this path as a glob and as a URL. It would miss its settings, and so turn telemetry on.
        if found := re.search(r"[*?\[%]", str(self.root)):
            raise JarvisError(f"A library cannot be in {self.root}, because of the `{found[0]}`. Set JARVIS_HOME.")
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (self.user / "format").exists():
            # People often make the folder themselves, to put config.toml in it.
            self.root.chmod(0o700)
        self.locks.mkdir(exist_ok=True)
        if needs_migration(self.user):
            migrate(self.user, self.locks)
        for folder, version in ((self.user, USER_FORMAT), (self.derived, DERIVED_FORMAT)):
            if not (folder / "format").exists():
                write_json(folder / "format", version)
        return self
