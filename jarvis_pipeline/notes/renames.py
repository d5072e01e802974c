"""The two atomic renames that Python lacks. Linux and macOS have both, though not on every file system."""

import ctypes
import errno
import os
import sys
from pathlib import Path

_IS_MACOS = sys.platform == "darwin"
_EXCHANGE = 2
_NO_REPLACE = 4 if _IS_MACOS else 1
_WORKING_FOLDER = -100
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP)


def exchange(one: Path, other: Path) -> bool:
    """Give two files each other's names in one step. Returns False, and does nothing, where that cannot be done."""
    return _rename(one, other, _EXCHANGE)


def rename_without_replacing(source: Path, target: Path) -> None:
    """Raises FileExistsError if something is at `target`."""
    if _rename(source, target, _NO_REPLACE):
        return
    # Taking the name first keeps any other file from being replaced.
    target.touch(exist_ok=False)
    os.replace(source, target)


def _rename(source: Path, target: Path, flag: int) -> bool:
    rename = getattr(ctypes.CDLL(None, use_errno=True), "renamex_np" if _IS_MACOS else "renameat2", None)
    if rename is None:
        return False
    old, new = os.fsencode(source), os.fsencode(target)
    failed = rename(old, new, flag) if _IS_MACOS else rename(_WORKING_FOLDER, old, _WORKING_FOLDER, new, flag)
    code = ctypes.get_errno()
    if failed and code not in _UNSUPPORTED:
        raise OSError(code, os.strerror(code), str(target))
    return not failed
