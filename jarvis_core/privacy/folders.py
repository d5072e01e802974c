"""Which paths the entries of `chat.private_vault_dirs` cover."""

import os
import re
import unicodedata
from functools import lru_cache

_MACOS_SYSTEM = re.compile(r"^/private(?=/(?:tmp|var|etc)(?:/|$))")
_WILDCARD = re.compile(r"(\*+|\?|\[[^\]]+\])")
_MATCHES_NOTHING = re.compile("(?!)")


def in_private_folder(path: str, private_dirs: tuple[str, ...], resolved: str | None = None) -> bool:
    return private_folder(path, private_dirs, resolved) is not None


def private_folder(path: str, private_dirs: tuple[str, ...], resolved: str | None = None) -> str | None:
    """The private folder that holds the absolute `path`, as given or with links resolved. An entry may name a file."""
    pattern = _pattern(private_dirs)
    for form in dict.fromkeys((path, resolved or os.path.realpath(path))):
        slashed = form.replace("\\", "/")
        comparable = _comparable(slashed)
        if found := pattern.search(comparable):
            depth = comparable.count("/", 0, found.end())
            return "/".join(slashed.split("/")[: depth + 1])
    return None


def inode_of(folder: str | os.PathLike[str]) -> int:
    """The folder's inode number, which outlasts a renaming, or 0 if the folder is not there."""
    try:
        return os.stat(folder).st_ino
    except OSError:
        return 0


@lru_cache(maxsize=64)
def _pattern(private_dirs: tuple[str, ...]) -> re.Pattern[str]:
    entries = [pattern for pattern in map(_entry_pattern, private_dirs) if pattern]
    if not entries:
        return _MATCHES_NOTHING
    return re.compile(f"(?:{'|'.join(entries)})(?=/|$)")


def _entry_pattern(entry: str) -> str:
    """The regular expression for one entry of the setting.

    It matches at any depth, and where the entry could mean two things it covers both.
    """
    path = os.path.expanduser(entry.strip().strip("\"'").replace("\\", "/"))
    # Under WSL, `C:/me` is at `/mnt/c/me`.
    path = re.sub(r"^[A-Za-z]:(?=/)", "", path)
    names = [name for name in _comparable(path).split("/") if name not in ("", ".", "..")]
    # `HR/*` is all that is in `HR`, however deep.
    while len(names) > 1 and not names[-1].strip("*."):
        names.pop()
    return "".join("(?:/[^/]+)*" if name == "**" else f"/{_name_pattern(name)}" for name in names)


def _name_pattern(name: str) -> str:
    pieces = []
    for piece in _WILDCARD.split(name):
        if piece.startswith("*"):
            pieces.append("[^/]*")
        elif _WILDCARD.fullmatch(piece):
            pieces.append(f"(?:{re.escape(piece)}|[^/])")
        else:
            pieces.append(re.escape(piece))
    return "".join(pieces)


def _comparable(path: str) -> str:
    """The path in one case and Unicode form, without macOS's own `/private`.

    Every slash is kept, so that a match can be traced back to the path.
    """
    return unicodedata.normalize("NFC", _MACOS_SYSTEM.sub("/", path)).casefold()
