"""One draft's folder: its files, and a version of each for every write. No name or link leads out of it."""

import hashlib
import os
import re
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from jarvis_core.errors import JarvisError, StaleError, UnreadableError, UsageError
from jarvis_core.home.files import is_dated_name, write_bytes
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.home.portable import read_portable, write_portable
from jarvis_core.privacy.sources import Source

SUFFIXES = (".md", ".tex", ".bib", ".txt", ".csv")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".pdf")
MAX_MB = 5
_NAME = re.compile(r"[^\W_][\w .()+-]{0,100}")


@dataclass
class DraftMetadata:
    title: str = "Untitled"
    keep: bool = False
    private: bool = False
    sources: list[Source] = field(default_factory=list)
    """The documents that were read by the conversations that wrote in the draft."""


@dataclass(frozen=True)
class FileContent:
    text: str
    hash: str


class Draft:
    def __init__(self, home: Home, draft_id: str) -> None:
        if not is_dated_name(draft_id):
            raise UsageError("That is not the id of a draft.")
        self.id = draft_id
        self._home = home
        self._root = (home.user / "drafts").resolve()
        self.folder = home.user / "drafts" / draft_id
        """The folder's path as it is shown and stored. To read or write in it, use `safe_path`."""
        self.lock = lock(home, "drafts")

    def safe_path(self, *parts: str) -> Path:
        """A path in the draft's folder. Raises JarvisError if any step of it, that folder included, is a link."""
        path = self._root.joinpath(self.id, *parts)
        if path.resolve() != path or _is_special_file(path):
            raise JarvisError(f"{path.name} is a link or a special file, which a draft cannot hold.")
        return path

    def path(self, name: str) -> Path:
        if not (_NAME.fullmatch(name) and name.lower().endswith(SUFFIXES)):
            raise UsageError(f"Give a plain file name, with no folder, that ends in {', '.join(SUFFIXES)}.")
        return self.safe_path(name)

    def image_path(self, name: str) -> Path:
        if not (_NAME.fullmatch(name) and name.lower().endswith(IMAGE_SUFFIXES)):
            raise UsageError(f"Give a plain file name, with no folder, that ends in {', '.join(IMAGE_SUFFIXES)}.")
        return self.safe_path(name)

    def existing_image(self, name: str) -> Path:
        if not self.image_path(name).is_file():
            raise JarvisError(f"The draft has no image {name}.")
        return self.image_path(name)

    def existing(self) -> "Draft":
        if not self.safe_path().is_dir():
            raise JarvisError("There is no such draft.")
        return self

    @property
    def metadata(self) -> DraftMetadata:
        return read_portable(self._home.root, self.existing().safe_path(".draft.json"), DraftMetadata, DraftMetadata())

    @property
    def title(self) -> str:
        return self.metadata.title

    @contextmanager
    def editing_metadata(self) -> Iterator[DraftMetadata]:
        """Hold the drafts' lock and give the metadata, which is saved when the block ends without an error."""
        with self.lock:
            metadata = self.metadata
            yield metadata
            write_portable(self._home.root, self.safe_path(".draft.json"), metadata)

    def names(self) -> list[str]:
        """The names of the draft's text files, in the order of `SUFFIXES` and then by name."""
        names = self._names_ending_in(SUFFIXES)
        return sorted(names, key=lambda name: (SUFFIXES.index(Path(name).suffix.lower()), name))

    def image_names(self) -> list[str]:
        return sorted(self._names_ending_in(IMAGE_SUFFIXES))

    def has(self, name: str) -> bool:
        """Whether the name is taken. Case is ignored, as the file systems of macOS ignore it."""
        return name.casefold() in map(str.casefold, os.listdir(self.safe_path()))

    def last_modified(self) -> float:
        """The time of the latest change to the draft's folder, or to anything directly in it."""
        return max(path.lstat().st_mtime for path in (self.safe_path(), *self.safe_path().iterdir()))

    def read(self, name: str) -> FileContent:
        return _read_content(self.path(name), name)

    def create(self, name: str, text: str) -> FileContent:
        with self.editing_metadata():
            if self.has(name):
                raise UsageError(f"The draft already has {name}.")
            self._keep_overwritten(name)
            return self._write(name, text)

    def save(self, name: str, text: str, based_on: str) -> FileContent:
        """Replace the file's text if its hash is still `based_on`. It keeps its line endings, which a browser loses."""
        with self.lock:
            old = self.read(name)
            if old.hash != based_on:
                raise StaleError(f"{name} has changed elsewhere since you opened it. Nothing was overwritten.")
            if text == old.text:
                return old
            self._keep_overwritten(name)
            data = self.path(name).read_bytes()
            self._add_version(name, data)
            line_end = "\r\n" if b"\r\n" in data else "\n"
            return self._write(name, text, line_end)

    def versions(self, name: str) -> list[str]:
        """The names of a file's earlier versions, latest first.

        Each is the time, in nanoseconds, at which that content was replaced or found replaced.
        """
        with self.lock:
            self._keep_overwritten(name)
        folder = self.safe_path(".versions", self.path(name).name)
        return sorted((path.name for path in folder.glob("*") if path.name.isdecimal()), reverse=True)

    def version(self, name: str, version: str) -> FileContent:
        if version not in self.versions(name):
            raise JarvisError(f"{name} has no such version.")
        return _read_content(self.safe_path(".versions", name, version), name)

    def keep_version(self, name: str, text: str) -> None:
        """Put a text that was never saved into the file's history."""
        with self.lock:
            self._keep_overwritten(name)
            self._add_version(name, _encoded(text))

    def rename(self, name: str, new_name: str) -> None:
        """Rename a file. Its versions follow, and join those of any deleted file that had the new name."""
        with self.lock:
            versions = self.versions(name)
            self._keep_overwritten(new_name)
            self.path(name).rename(self.path(new_name))
            if self._last_saved(name).exists():
                self._last_saved(name).rename(self._last_saved(new_name))
            for version in versions:
                os.renames(self.safe_path(".versions", name, version), self.safe_path(".versions", new_name, version))

    def delete(self, name: str) -> None:
        """Remove a file, whose text becomes its latest version."""
        with self.lock:
            self._keep_overwritten(name)
            if self.path(name).exists():
                self._add_version(name, self.path(name).read_bytes())
                self.discard(name)

    def discard(self, name: str) -> None:
        """Remove a file that has just been created, leaving nothing of its text."""
        with self.lock:
            self.path(name).unlink()
            self._last_saved(name).unlink(missing_ok=True)

    def _names_ending_in(self, suffixes: tuple[str, ...]) -> list[str]:
        named = (path for path in self.safe_path().iterdir() if _NAME.fullmatch(path.name))
        return [path.name for path in named if path.suffix.lower() in suffixes and _is_plain_file(path)]

    def _last_saved(self, name: str) -> Path:
        """A copy of what we last wrote to the file, since another editor can overwrite the file at any time."""
        return self.safe_path(".saved", self.path(name).name)

    def _keep_overwritten(self, name: str) -> None:
        """Make our last save a version, if another program has replaced or deleted it."""
        copy = self._last_saved(name)
        path = self.path(name)
        if not copy.exists():
            return
        saved = copy.read_bytes()
        if not path.exists() or path.read_bytes() != saved:
            self._add_version(name, saved)
            copy.unlink()

    def _add_version(self, name: str, data: bytes) -> None:
        write_bytes(self.safe_path(".versions", name, str(time.time_ns())), data)

    def _write(self, name: str, text: str, line_end: str = "\n") -> FileContent:
        data = _encoded(text, line_end)
        write_bytes(self.path(name), data)
        write_bytes(self._last_saved(name), data)
        return self.read(name)


def _encoded(text: str, line_end: str = "\n") -> bytes:
    data = text.replace("\r\n", "\n").replace("\n", line_end).encode(errors="replace")
    if len(data) > MAX_MB * 2**20:
        raise UsageError(f"A draft's file can have {MAX_MB} MB. Split it.")
    return data


def _is_plain_file(path: Path) -> bool:
    status = path.lstat()
    return stat.S_ISREG(status.st_mode) and status.st_nlink == 1


def _is_special_file(path: Path) -> bool:
    return path.exists() and not path.is_dir() and not _is_plain_file(path)


def _read_content(path: Path, name: str) -> FileContent:
    try:
        if path.stat().st_size > MAX_MB * 2**20:
            raise UnreadableError(f"{name} is larger than {MAX_MB} MB. Split it.")
        data = path.read_bytes()
        return FileContent(data.decode("utf-8-sig").replace("\r\n", "\n"), hashlib.sha256(data).hexdigest())
    except FileNotFoundError:
        raise JarvisError(f"The draft has no file {name}.") from None
    except UnicodeDecodeError:
        raise UnreadableError(f"{name} is not UTF-8. Save it as UTF-8 in the program that changed it.") from None
