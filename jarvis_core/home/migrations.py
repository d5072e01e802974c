"""Upgrading `user/` from one format to the next.

A migration reads only the backup and whole files are written from it, so one that was killed is simply run again.
"""

import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import UNFINISHED, fsync, read_json, write_bytes, write_json
from jarvis_core.home.format_2 import to_format_2

Migration = Callable[[Path, Path], dict[Path, bytes]]
"""Takes the backup of `user/`, and `user/` itself. It writes nothing, and returns files by their paths in `user/`."""

MIGRATIONS: dict[int, Migration] = {2: to_format_2}
"""Each migration, by the format that it leads to."""
USER_FORMAT = max(MIGRATIONS)

BACKUPS = "backups"
_IN_PROGRESS_MARKER = "migration.json"
# No migration may change the papers in these, which can be gigabytes.
_NOT_BACKED_UP = ("downloads", "uploads", BACKUPS, _IN_PROGRESS_MARKER)


def needs_migration(user: Path) -> bool:
    return stored_format(user) < USER_FORMAT or (user / _IN_PROGRESS_MARKER).exists()


def stored_format(user: Path) -> int:
    """The format of `user/`.

    Without a `format` file, it is 1 if there is data, and the present one if there is none.
    """
    has_data = (user / "library.json").exists()
    return read_json(user / "format", int, 1 if has_data else USER_FORMAT)


def migrate(user: Path, locks: Path) -> None:
    # Every command imports this module, and a search has no other use for a lock.
    from filelock import FileLock

    with FileLock(locks / "migration"):
        while needs_migration(user):
            _run_next_migration(user)


def _run_next_migration(user: Path) -> None:
    marker = user / _IN_PROGRESS_MARKER
    current = stored_format(user)
    backup_name = read_json(marker, str, "")
    _delete_scratch_files(user)
    # Until the format was raised an older release could still write, so a backup from before then may be stale.
    if not backup_name.startswith(f"format-{current - 1}-"):
        # A trial run meets a damaged record while nothing has changed, and names the file that the person can restore.
        MIGRATIONS[current + 1](user, user)
        backup_name = _back_up(user, current)
        write_json(marker, backup_name)
        current += 1
        write_json(user / "format", current)
    backup = user / BACKUPS / backup_name
    if not backup.is_dir():
        raise JarvisError(
            f"The library's upgrade cannot be finished, because {backup} is gone. "
            f"Put it back, or replace {user} with your own backup."
        )
    for name, content in MIGRATIONS[current](backup, user).items():
        _rewrite(user / name, content, backup / name)
    marker.unlink()
    fsync(user)


def _rewrite(path: Path, content: bytes, original: Path) -> None:
    """Write a migrated file. It and its folder keep their times, by which drafts are ordered and pruned."""
    if original.exists() and original.read_bytes() == content:
        return
    _delete_scratch_files(path.parent)
    write_bytes(path, content)
    for new, old in ((path, original), (path.parent, original.parent)):
        if old.exists():
            status = old.stat()
            os.utime(new, ns=(status.st_atime_ns, status.st_mtime_ns))


def _delete_scratch_files(folder: Path) -> None:
    for leftover in folder.glob(f"{UNFINISHED}*"):
        leftover.unlink()


def _back_up(user: Path, version: int) -> str:
    """Copy `user/` to a backup, and return its name. The backup gets that name only once it is whole."""
    scratch = user / BACKUPS / f"{UNFINISHED}copy"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    for path in user.iterdir():
        if path.name not in _NOT_BACKED_UP:
            # People link whole folders, such as the digests, to other places. A copy of the link would keep nothing.
            _copy(Path(os.path.realpath(path)), scratch / path.name)
    fsync(scratch)
    name = f"format-{version}-{time.time_ns()}"
    scratch.rename(scratch.with_name(name))
    fsync(scratch.parent)
    return name


def _copy(source: Path, target: Path) -> None:
    """Copy a file, link or folder.

    Unlike `shutil.copytree`, it syncs to the disk, passes over pipes, and lets a full disk's error through.
    """
    if source.is_symlink():
        target.symlink_to(source.readlink())
    elif source.is_dir():
        target.mkdir()
        for path in source.iterdir():
            _copy(path, target / path.name)
        shutil.copystat(source, target)
        fsync(target)
    elif source.is_file():
        shutil.copy2(source, target)
        fsync(target)
