"""Listing this machine's folders for the picker, since a browser does not tell a page where a folder is."""

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from jarvis_core.errors import UsageError
from jarvis_core.home.paths import absolute
from jarvis_core.model.bibliography_formats import BIBLIOGRAPHY_SUFFIXES
from jarvis_core.text.strings import composed, fold, printable

ZOTERO_DATABASE = "zotero.sqlite"
MAX_ENTRIES = 2000


@dataclass(frozen=True)
class Entry:
    name: str
    path: str
    is_folder: bool


@dataclass(frozen=True)
class Listing:
    path: str
    parent: str | None
    entries: list[Entry]
    """Its folders and then its bibliographies, without hidden ones."""
    left_out: int


def typed_path(typed: str) -> str:
    """A path as a file manager or a shell copies it: perhaps in quotes, as a `file:` link, or with escaped spaces."""
    path = printable(typed).strip().strip("\"'“”‘’")
    if path.startswith("file://"):
        return unquote(urlsplit(path).path)
    forms = (path, composed(path), path.replace("\\ ", " "), path.replace("\u00a0", " "))
    return next((form for form in forms if os.path.exists(absolute(form))), path)


def existing_path(typed: str) -> Path:
    path = typed_path(typed)
    if not path.startswith(("/", "~")):
        raise UsageError("Give the full path, starting with / or ~.")
    if not os.path.exists(absolute(path)):
        raise UsageError(f"There is nothing at {absolute(path)}. Check the path.")
    if not os.access(absolute(path), os.R_OK):
        raise UsageError(f"Jarvis may not read {absolute(path)}. Check its permissions.")
    return absolute(path)


def list_folder(typed: str) -> Listing:
    """What is in a folder, or beside a file. With no path, it is the person's home folder."""
    path = existing_path(typed.strip() or "~")
    folder = path if path.is_dir() else path.parent
    entries = []
    for found in os.scandir(folder):
        is_folder = os.path.isdir(found.path)
        # A name that is not UTF-8 cannot be sent to the page.
        is_shown = not found.name.startswith(".") and printable(found.name) == found.name
        if is_shown and (is_folder or found.name.lower().endswith(BIBLIOGRAPHY_SUFFIXES)):
            entries.append(Entry(found.name, found.path, is_folder))
    entries.sort(key=lambda entry: (not entry.is_folder, fold(entry.name)))
    parent = str(folder.parent) if folder.parent != folder else None
    return Listing(str(folder), parent, entries[:MAX_ENTRIES], max(len(entries) - MAX_ENTRIES, 0))
