"""Finding the user's files, and telling a deletion from a folder that cannot be reached. Opens no file."""

import os
import stat
import time
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial

from jarvis_core.home.files import stamp_of
from jarvis_core.model.formats import FOLDER_SUFFIXES
from jarvis_core.text.strings import counted, printable
from jarvis_pipeline.fetch.vaults import Vault, vault_above, vault_at
from jarvis_pipeline.store.catalog import Inventory, ScannedFile, SkippedPath

MAX_DEPTH = 100


class Scan:
    """A file that is new or changed has no `key` yet."""

    def __init__(self, previous: Inventory, own_folder: str, settle: float = 0) -> None:
        self.files: dict[str, ScannedFile] = {}
        self.folders: dict[str, tuple[int, int]] = {}
        self.skipped: list[SkippedPath] = []
        self.problems: list[str] = []
        self.is_waiting = False
        """Whether a file was left alone, because it may still be being written."""
        self._before = {file.path: file for file in previous.files}
        self._folders_before = previous.folders
        self._own_folder = os.path.realpath(own_folder)
        self._settle = settle
        # A rename changes only the last part of the stamp.
        self._finished = {file.stamp.rpartition(" ")[0] for file in previous.files} if settle else set()

    def add_folder(self, root: str, *, is_vault: bool = False) -> None:
        vault = vault_above(root) or (Vault(root) if is_vault else None)
        self._walk(root, os.path.realpath(root), vault, ())

    def add_files(self, paths: Iterable[str]) -> None:
        """Files named by the user or a reference manager. One is deleted only if its folder is still there."""
        unreachable = []
        for path in paths:
            if path in self.files:
                continue
            if os.path.lexists(path):
                self._add(path, os.path.realpath(path), in_vault=vault_above(path) is not None)
            elif path in self._before and not os.path.isdir(os.path.dirname(path)):
                self.files[path] = replace(self._before[path], offline=True)
                unreachable.append(path)
        if unreachable:
            others = f", nor {counted(len(unreachable) - 1, 'other file')}" if unreachable[1:] else ""
            self.problems.append(
                f"Could not read {unreachable[0]}{others}: its folder is not there. What it held stays in the library."
            )

    def _walk(self, folder: str, resolved: str, vault: Vault | None, above: tuple[str, ...]) -> None:
        try:
            status = os.stat(folder)
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            return self._keep(folder, str(error.strerror).lower())
        identity, before = (status.st_dev, status.st_ino), self._folders_before.get(folder)
        names = [entry.name for entry in entries]
        replaced = before is not None and (before[0] != identity[0] or (not above and before != identity))
        if replaced and all(name.startswith(".") for name in names) and self._known_under(folder):
            return self._keep(folder, "it is empty and looks unmounted")
        self.folders[folder] = identity
        vault = vault_at(folder, names) or vault
        inside, above = os.path.join(resolved, ""), (*above, resolved)
        for entry in entries:
            real = os.path.realpath(entry.path) if entry.is_symlink() else inside + entry.name
            self._visit(entry, real, vault, above)
        return None

    def _visit(self, entry: os.DirEntry[str], real: str, vault: Vault | None, above: tuple[str, ...]) -> None:
        is_folder = os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()
        wanted = entry.name.lower().endswith(FOLDER_SUFFIXES)
        if not (is_folder or wanted):
            if entry.is_symlink() and not os.path.exists(entry.path) and self._known_under(entry.path):
                self._keep(entry.path, "its link leads nowhere")
        elif reason := self._skips(entry, real, vault, above, is_folder=is_folder):
            self.skipped.append(SkippedPath(printable(entry.path), reason))
        elif is_folder:
            self._walk(entry.path, real, vault, above)
        elif entry.path not in self.files:
            self._add(entry.path, real, in_vault=vault is not None)

    def _skips(
        self, entry: os.DirEntry[str], real: str, vault: Vault | None, above: tuple[str, ...], *, is_folder: bool
    ) -> str | None:
        if entry.name.startswith("."):
            return "it is a dot-folder" if is_folder else "it is a hidden file"
        if real in above or real == self._own_folder:
            return "it links back to a folder above it" if real in above else "it is the library's own folder"
        if len(above) > MAX_DEPTH or not (_is_utf8(entry.path) and _is_utf8(real)):
            reason = f"it is more than {MAX_DEPTH} folders deep" if len(above) > MAX_DEPTH else "its name is not UTF-8"
            self.problems.append(f"Skipped {printable(entry.path)}: {reason}.")
            return reason
        return vault.skip_reason(entry.path, is_folder=is_folder) if vault else None

    def _add(self, path: str, resolved: str, *, in_vault: bool) -> None:
        before = self._before.get(path)
        sound_key = before.sound_key if before else None
        file = partial(ScannedFile, path=path, resolved=resolved, in_vault=in_vault, sound_key=sound_key)
        try:
            status = os.stat(path)
        except OSError as error:
            self.files[path] = file(error=f"it cannot be opened ({error.strerror}).")
            return
        stamp = stamp_of(status)
        if not stat.S_ISREG(status.st_mode):
            self.skipped.append(SkippedPath(path, "it is not a regular file"))
        elif before and before.stamp == stamp:
            # Most files come here. The same object costs nothing to make, or to compare later.
            same = (before.resolved, before.in_vault, before.offline, before.error) == (resolved, in_vault, False, None)
            self.files[path] = before if same else file(stamp=stamp, key=before.key)
        elif abs(time.time() - status.st_ctime) >= self._settle or stamp.rpartition(" ")[0] in self._finished:
            self.files[path] = file(stamp=stamp)
        else:
            self.is_waiting = True
            if before:
                self.files[path] = before

    @cached_property
    def _sorted_files(self) -> list[str]:
        return sorted(self._before)

    @cached_property
    def _sorted_folders(self) -> list[str]:
        return sorted(self._folders_before)

    def _known_under(self, path: str) -> list[ScannedFile]:
        itself = [path] if path in self._before else []
        return [self._before[name] for name in itself + _inside(self._sorted_files, path)]

    def _keep(self, path: str, reason: str) -> None:
        kept = self._known_under(path)
        self.files |= {file.path: replace(file, offline=True) for file in kept}
        folders = (name for name in (path, *_inside(self._sorted_folders, path)) if name in self._folders_before)
        self.folders |= {name: self._folders_before[name] for name in folders}
        held = " What it held stays in the library, unless it is found in another place." if kept else ""
        self.problems.append(f"Could not read {path}: {reason}.{held} `jarvis sources forget` drops a folder.")


def _inside(sorted_paths: list[str], folder: str) -> list[str]:
    """The paths that begin with the folder and a slash. `0` is the character after the slash."""
    stem = folder.rstrip("/")
    return sorted_paths[bisect_left(sorted_paths, f"{stem}/") : bisect_left(sorted_paths, f"{stem}0")]


def _is_utf8(path: str) -> bool:
    return path.isascii() or not any("\ud800" <= char <= "\udfff" for char in path)
