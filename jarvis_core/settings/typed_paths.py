"""Paths as people type or paste them into a form or at a prompt."""

import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

from jarvis_core.errors import UsageError
from jarvis_core.home.paths import Home, absolute
from jarvis_core.model.bibliography_formats import format_of_bibliography
from jarvis_core.model.sources import Source
from jarvis_core.text.strings import composed, printable

ZOTERO_DATABASE = "zotero.sqlite"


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


def source_at(home: Home, path: Path) -> Source:
    """The folder, Zotero library or bibliography at a path that exists."""
    if path.resolve().is_relative_to(home.root.resolve()):
        raise UsageError("That is in the library's own folder. Choose one that holds your papers or notes.")
    if path.parent == path:
        raise UsageError("That is the whole disk. Choose a folder that holds your papers or notes.")
    if path.name == ZOTERO_DATABASE or (path / ZOTERO_DATABASE).is_file():
        return Source("zotero", str(path if path.is_file() else path / ZOTERO_DATABASE))
    if path.is_dir():
        return Source("folder", str(path))
    if file_format := format_of_bibliography(path.name):
        return Source(file_format.name, str(path))
    raise UsageError(
        f"{path.name} is neither a folder nor a .bib, .ris or .json file. "
        "To add one document, upload it in the web app's Library, or run `jarvis add`."
    )
