"""Listing this machine's folders for the picker, since a browser does not tell a page where a folder is."""

import os
from dataclasses import dataclass

from jarvis_core.model.bibliography_formats import BIBLIOGRAPHY_SUFFIXES
from jarvis_core.settings.typed_paths import existing_path
from jarvis_core.text.strings import fold, printable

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
