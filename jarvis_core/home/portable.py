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
    content = content.replace(_link_prefix(root), _LINK)
    prefix = re.escape(_path_prefix(root))
    # A pattern that begins with plain text is searched for many times faster than one that begins by looking behind.
    return re.sub(rb"%s(?<![\w.-]%s)" % (prefix, prefix), _PATH, content)


def resolved(content: bytes, root: Path) -> bytes:
    """The reverse of `relative`, for the home at `root`."""
    return content.replace(_PATH, _path_prefix(root)).replace(_LINK, _link_prefix(root))


def write_portable(root: Path, target: Path, value: Any) -> None:
    """`write_json`, for a value that may name files in the home at `root`."""
    write_bytes(target, relative(adapter(type(value)).dump_json(value, indent=1), root))


def read_portable(root: Path, path: Path, kind: type[T], default: T) -> T:
    """`read_json`, for what `write_portable` has stored."""
    return read_json(path, kind, default, prepare=lambda content: resolved(content, root))


def _path_prefix(root: Path) -> bytes:
    """How an absolute path into `user/` begins inside a JSON string."""
    quoted = json.dumps(f"{root / 'user'}/", ensure_ascii=False)
    return quoted[1:-1].encode(errors="surrogateescape")


def _link_prefix(root: Path) -> bytes:
    """How a `file:` link into `user/` begins."""
    return f"{(root / 'user').as_uri()}/".encode()
