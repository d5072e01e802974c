"""What makes a file private."""

import os
import re
import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jarvis_core.notes import Note

_MACOS_SYSTEM = re.compile(r"^/private/(?=(?:tmp|var|etc)(?:/|$))")
_NO = {"false", "no", "off", "0", "n", "public"}


def in_private_folder(path: str, private_dirs: tuple[str, ...], resolved: str | None = None) -> bool:
    """Whether a folder of the absolute `path` is private, as given or with links resolved."""
    forms = (path, resolved or os.path.realpath(path))
    return any(_is_private(os.path.dirname(form), private_dirs) for form in forms)


def declares_private(note: "Note") -> bool:
    """Whether the note itself asks to be private. Any doubt counts as yes."""
    frontmatter = note.frontmatter
    return (
        any(value.lower() not in _NO for value in frontmatter.values("private"))
        or any(value.lower() == "private" for value in frontmatter.values("visibility", "privacy"))
        or any(tag.partition("/")[0] == "private" for tag in note.tags)
        or (frontmatter.problem is not None and "priva" in frontmatter.raw.lower())
        # A wrong indent makes the line part of the value above, and the YAML is still valid.
        or re.search(r"^\s*private\s*[:=]\s*[\"']?(true|yes)", frontmatter.raw, re.I | re.M) is not None
    )


@lru_cache(maxsize=4096)
def _is_private(folder: str, private_dirs: tuple[str, ...]) -> bool:
    entries = (_comparable(os.path.expanduser(entry.strip().replace("\\", "/"))) for entry in private_dirs)
    return any(entry != "//" and entry in _comparable(folder) for entry in entries)


def _comparable(path: str) -> str:
    parts = unicodedata.normalize("NFC", _MACOS_SYSTEM.sub("/", path)).casefold().split("/")
    return f"/{'/'.join(part for part in parts if part not in ('', '.'))}/"
