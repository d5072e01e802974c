"""The pictures that a note shows, read from its own vault or folder."""

import base64
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from jarvis_core.model.formats import suffix_of
from jarvis_core.text.notes import link_target

MAX_MB_PER_NOTE = 30
_MEDIA_TYPES = {
    ".avif": "image/avif",
    ".bmp": "image/bmp",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    # A browser runs no script in an SVG that is an image, and loads nothing for it.
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}


def is_image(name: str) -> bool:
    return suffix_of(name) in _MEDIA_TYPES


class Images:
    """Gives each as a `data:` URL, since an `<img>` cannot send the token that a route would need."""

    def __init__(self, note: Path) -> None:
        self._vault = next((folder for folder in note.parents if (folder / ".obsidian").is_dir()), None)
        self._root = (self._vault or note.parent).resolve()
        self._bytes_left = MAX_MB_PER_NOTE * 2**20

    def data_url(self, name: str, folder: Path) -> str | None:
        """None if there is no such picture inside the vault or the note's folder, or the note has too many."""
        with suppress(OSError, ValueError):
            path = self._find(name, folder) if is_image(name) else None
            if path and path.stat().st_size <= self._bytes_left:
                content = path.read_bytes()
                self._bytes_left -= len(content)
                return f"data:{_MEDIA_TYPES[suffix_of(name)]};base64,{base64.b64encode(content).decode()}"
        return None

    def _find(self, name: str, folder: Path) -> Path | None:
        for path in (folder / name, self._root / name.lstrip("/")):
            if self._may_show(path):
                return path
        elsewhere = self._in_vault.get(link_target(os.path.basename(name)))
        return elsewhere if elsewhere and self._may_show(elsewhere) else None

    def _may_show(self, path: Path) -> bool:
        return path.is_file() and path.resolve().is_relative_to(self._root)

    @cached_property
    def _in_vault(self) -> dict[str, Path]:
        """Obsidian finds a picture by its name alone, wherever in the vault it is."""
        found: dict[str, Path] = {}
        for folder, subfolders, names in os.walk(self._vault) if self._vault else ():
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for name in filter(is_image, names):
                found.setdefault(link_target(name), Path(folder, name))
        return found
