"""Upgrading `user/` from one format to the next.

A migration reads only the backup and writes whole files, so one that was killed is simply run again.
"""

import shutil
import time
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from jarvis_core.files import UNFINISHED, fsync, read_json, write_json
from jarvis_core.home.format_2 import to_format_2

Migration = Callable[[Path, Path], None]
"""Takes the backup of `user/`, and `user/` itself."""

MIGRATIONS: dict[int, Migration] = {2: to_format_2}
"""By the format that each leads to."""
USER_FORMAT = max(MIGRATIONS)

BACKUPS = "backups"
_UNDER_WAY = "migration.json"
# No migration may change the papers in these, which can be gigabytes.
_NOT_BACKED_UP = ("downloads", "uploads", BACKUPS, _UNDER_WAY)


def needs_migration(user: Path) -> bool:
    return stored_format(user) < USER_FORMAT or (user / _UNDER_WAY).exists()


def stored_format(user: Path) -> int:
    """Data with no `format` file is taken to be in the first format. A new library is in the present one."""
    has_data = (user / "library.json").exists()
    return read_json(user / "format", int, 1 if has_data else USER_FORMAT)


def migrate(user: Path, locks: Path) -> None:
    with FileLock(locks / "migration"):
        while needs_migration(user):
            _run_next(user)


def _run_next(user: Path) -> None:
    marker = user / _UNDER_WAY
    current = stored_format(user)
    backup_name = read_json(marker, str, "")
    # Until the format was raised an older release could still write, so a backup from before then may be stale.
    if not backup_name.startswith(f"format-{current - 1}-"):
        backup_name = _back_up(user, current)
        write_json(marker, backup_name)
        current += 1
        write_json(user / "format", current)
    MIGRATIONS[current](user / BACKUPS / backup_name, user)
    marker.unlink()
    fsync(user)


def _back_up(user: Path, version: int) -> str:
    """Returns the name of the backup, which has that name only once it is whole."""
    scratch = user / BACKUPS / f"{UNFINISHED}copy"
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(
        user,
        scratch,
        symlinks=True,
        ignore=lambda folder, names: _NOT_BACKED_UP if Path(folder) == user else (),
        copy_function=_durable_copy,
    )
    name = f"format-{version}-{time.time_ns()}"
    scratch.rename(scratch.with_name(name))
    fsync(scratch.parent)
    return name


def _durable_copy(source: str, target: str) -> None:
    shutil.copy2(source, target)
    fsync(Path(target))
