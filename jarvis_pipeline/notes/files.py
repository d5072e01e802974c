"""Writing into a folder in which the person's editor may be writing too.

A new version is swapped with the note in one step, and only then is the old one checked. If the person has saved it
meanwhile, the two are swapped back. So no moment passes between the check and the write in which a save could be lost.
"""

import fcntl
import os
import re
import shutil
import signal
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

from jarvis_core.home.files import checksum_of, fsync
from jarvis_pipeline.notes.renames import exchange, rename_without_replacing

_DRAFT = ".jarvis-draft"
_SWAPPED = re.compile(r"\.jarvis-swap-([0-9a-f]{16})-([0-9a-f]{16})")


def create_file(path: Path, data: bytes) -> None:
    """Raises FileExistsError if something is at `path`."""
    draft = _write_draft(path.parent, data)
    try:
        rename_without_replacing(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    fsync(path.parent)


def replace_file(path: Path, old: bytes, new: bytes) -> bool:
    """Put `new` in the file if it still holds `old`, and return whether it did."""
    # The name says which two contents are not worth keeping, for whoever finds this file after a crash.
    other = path.with_name(f".jarvis-swap-{checksum_of(old)}-{checksum_of(new)}")
    os.replace(_write_draft(path.parent, new, like=path), other)
    try:
        if not _holds(path, old):
            return False
        if not exchange(other, path):
            os.replace(other, path)
        elif not _holds(other, old):
            exchange(other, path)
            return False
        fsync(path.parent)
        return True
    finally:
        _drop_or_keep(other, path.stem)


def recover(folder: Path) -> None:
    """Clear away what a crash has left in a folder."""
    for name in os.listdir(folder):
        if name == _DRAFT:
            (folder / name).unlink()
        elif _SWAPPED.fullmatch(name):
            _drop_or_keep(folder / name, "Literature note")


def _write_draft(folder: Path, data: bytes, like: Path | None = None) -> Path:
    draft = folder / _DRAFT
    try:
        draft.touch(mode=0o600)
        draft.write_bytes(data)
        if like:
            # A file system without permissions refuses this.
            with suppress(PermissionError):
                shutil.copymode(like, draft)
        fsync(draft)
    except OSError:
        draft.unlink(missing_ok=True)
        raise
    return draft


def _drop_or_keep(swapped: Path, name: str) -> None:
    """Delete the version that is left over, unless the person has saved into it. That one is kept in plain sight."""
    if not swapped.exists():
        return
    if not _is_open_for_writing(swapped) and checksum_of(swapped.read_bytes()) in swapped.name:
        swapped.unlink()
        return
    for number in count(1):
        with suppress(FileExistsError):
            rename_without_replacing(swapped, swapped.with_name(f"{name} (conflict {number}).md"))
            return


def _holds(path: Path, data: bytes) -> bool:
    return not _is_open_for_writing(path) and path.read_bytes() == data


def _is_open_for_writing(path: Path) -> bool:
    """Whether a program has opened the file and may be about to save. Only Linux can tell, by refusing a lease."""
    if sys.platform != "linux":
        return False
    with path.open("rb") as file:
        try:
            # A writer that comes during the lease sends a signal, and the usual one would end this process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return False
