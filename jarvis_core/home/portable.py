"""Storing paths inside `user/` relative to the home, so that a library can be restored anywhere."""

import json
import re
from pathlib import Path
from typing import Any, TypeVar

from jarvis_core.home.files import adapter, read_json, write_bytes

T = TypeVar("T")

_PATH = b"jarvis-home:user/"
_LINK = b"jarvis-home-link:user/"


def relative(content: bytes, root: Path) -> bytes:
    """JSON in which every path and link into the `user/` of `root` has its stored form."""
    path, link = _absolute_forms(root)
    return re.sub(rb"(?<![\w.-])" + re.escape(path), _PATH, content.replace(link, _LINK))


def resolved(content: bytes, root: Path) -> bytes:
    """The reverse of `relative`, for the home at `root`."""
    path, link = _absolute_forms(root)
    return content.replace(_PATH, path).replace(_LINK, link)


def write_portable(root: Path, target: Path, value: Any) -> None:
    """`write_json`, for a value that may name files in the home at `root`."""
    write_bytes(target, relative(adapter(type(value)).dump_json(value, indent=1), root))


def read_portable(root: Path, path: Path, kind: type[T], default: T) -> T:
    """`read_json`, for what `write_portable` has stored."""
    return read_json(path, kind, default, prepare=lambda content: resolved(content, root))


def _absolute_forms(root: Path) -> tuple[bytes, bytes]:
    """How a path and a link into `user/` begin inside a JSON string."""
    path = json.dumps(f"{root / 'user'}/", ensure_ascii=False)[1:-1]
    return path.encode(errors="surrogateescape"), f"{(root / 'user').as_uri()}/".encode()
