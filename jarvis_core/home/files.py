"""Writing files so that a crash leaves the old content or the new, never a part."""

import hashlib
import json
import os
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from jarvis_core.errors import JarvisError

T = TypeVar("T")
UNFINISHED = ".unfinished-"
_CHECKSUM_LENGTH = 16


@dataclass(frozen=True)
class FileRecord:
    """The size and checksum that a file had when it was written, by which damage is noticed later."""

    size: int
    checksum: str

    @classmethod
    def of(cls, path: Path) -> "FileRecord":
        return cls(path.stat().st_size, checksum(path))


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_CHECKSUM_LENGTH]


def checksum_of(data: bytes) -> str:
    """What `checksum` gives for a file with this content."""
    return hashlib.sha256(data).hexdigest()[:_CHECKSUM_LENGTH]


def stamp_of(status: os.stat_result) -> str:
    """A string that changes whenever the file does. It includes the change time, which no program can set back."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ino} {status.st_ctime_ns}"


def stamp_at(path: str | None) -> str:
    """The stamp of the file or folder at this path, which is empty if there is none or it cannot be reached."""
    try:
        return stamp_of(os.stat(path)) if path else ""
    except OSError:
        return ""


def dated_name() -> str:
    return f"{time.strftime('%Y%m%d')}-{secrets.token_hex(3)}"


def is_dated_name(name: str) -> bool:
    """Whether `name` has the form that `dated_name` gives. Such a name cannot lead out of its folder."""
    return re.fullmatch(r"\d{8}-[0-9a-f]{6}", name) is not None


def stored_files(folder: Path, pattern: str) -> list[Path]:
    """The matching files by name, without hidden ones such as the `._NAME` that macOS puts beside a file."""
    return sorted(path for path in folder.glob(pattern) if not path.name.startswith("."))


def fsync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """A scratch name in `folder`. Whatever is left under it at the end is removed."""
    folder.mkdir(parents=True, exist_ok=True)
    scratch = folder / f"{UNFINISHED}{secrets.token_hex(8)}"
    try:
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


def commit(scratch: Path, target: Path) -> None:
    fsync(scratch)
    os.replace(scratch, target)
    fsync(target.parent)


def write_bytes(target: Path, data: bytes) -> None:
    with scratch_file(target.parent) as scratch:
        scratch.touch(mode=0o600)
        scratch.write_bytes(data)
        commit(scratch, target)


# Cached, because making a TypeAdapter takes far longer than using it.
adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def write_json(target: Path, value: Any) -> None:
    """Store a JSON value, a dataclass or a pydantic model."""
    write_bytes(target, adapter(type(value)).dump_json(value, indent=1))


def read_json(path: Path, kind: type[T], default: T, *, prepare: Callable[[bytes], bytes] = bytes) -> T:
    """Read something that only the user could supply again, so damage is an error and never an empty value."""
    try:
        value: T = adapter(kind).validate_python(json.loads(prepare(path.read_bytes())))
        return value
    except FileNotFoundError:
        return default
    except (ValueError, ValidationError) as error:
        raise JarvisError(
            f"{path} is damaged. Restore it from a backup, or delete it to do without what it held."
        ) from error


def read_cached(path: Path, kind: type[T], default: T) -> T:
    """Read something that can be worked out again, so damage is the same as absence."""
    try:
        return read_json(path, kind, default)
    except JarvisError:
        return default
