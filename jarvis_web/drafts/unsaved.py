"""Recovery copies of text that has been typed and not saved.

They are kept in the draft's folder, because what a browser stores is out of reach once the server has another port.
"""

import re
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from jarvis_core.errors import UsageError
from jarvis_core.home.files import read_cached, stored_files, write_json
from jarvis_web.drafts.draft import Draft, FileContent

FOLDER = ".unsaved"
_TAB = re.compile(r"[0-9a-f-]{8,40}")


@dataclass(frozen=True)
class UnsavedCopy:
    tab: str
    """The browser tab that it was typed in. Each has a copy of its own, so that none overwrites another's."""
    text: str
    based_on: FileContent
    """The file as it was when the typing began, against which later changes to the file are merged."""
    at: float


class UnsavedCopies:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def names(self) -> list[str]:
        """The files that have unsaved text, which include any that were deleted meanwhile."""
        return sorted({path.parent.name for path in stored_files(self._draft.safe_path(FOLDER), "*/*")})

    def of(self, name: str) -> list[UnsavedCopy]:
        """A file's copies, latest first."""
        copies = []
        for path in stored_files(self._folder(name), "*"):
            copy: UnsavedCopy | None = read_cached(self._draft.safe_path(FOLDER, name, path.name), UnsavedCopy, None)
            if copy:
                copies.append(copy)
        return sorted(copies, key=lambda copy: -copy.at)

    def keep(self, name: str, tab: str, text: str, based_on: FileContent) -> None:
        # Half of an emoji, which a browser can send, has no form in UTF-8.
        storable = text.encode(errors="replace").decode()
        with self._draft.lock:
            write_json(self._path(name, tab), UnsavedCopy(tab, storable, based_on, time.time()))

    def drop(self, name: str, tab: str) -> None:
        with self._draft.lock:
            self._path(name, tab).unlink(missing_ok=True)

    def drop_all(self, name: str) -> None:
        shutil.rmtree(self._folder(name), ignore_errors=True)

    def move(self, name: str, new_name: str) -> None:
        for copy in self.of(name):
            write_json(self._path(new_name, copy.tab), copy)
            if not self._folder(name).samefile(self._folder(new_name)):
                self.drop(name, copy.tab)

    def _folder(self, name: str) -> Path:
        return self._draft.safe_path(FOLDER, self._draft.path(name).name)

    def _path(self, name: str, tab: str) -> Path:
        if not _TAB.fullmatch(tab):
            raise UsageError("That is not the id of a browser tab. Reload the page.")
        return self._draft.safe_path(FOLDER, self._folder(name).name, tab)
