"""Where each paper's note is now, or where a new one goes."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import count
from pathlib import Path

from jarvis_core.model.documents import Document
from jarvis_core.model.formats import MARKDOWN_SUFFIXES
from jarvis_core.model.literature_notes import notes_folder
from jarvis_core.settings.model import Settings
from jarvis_core.text.note_blocks import PAPER_KEY
from jarvis_core.text.strings import composed, printable
from jarvis_pipeline.fetch.vaults import vault_above
from jarvis_pipeline.notes.content import note_name
from jarvis_pipeline.notes.merging import is_note_of, paper_of
from jarvis_pipeline.store.literature_notes import LiteratureNote

_START_BYTES = 2**16
"""How much of a file is read to see whose note it is."""


class NotePlaces:
    """One pass's view of the folders. They are walked at most once, and only if a note is missing or new."""

    def __init__(self, settings: Settings, indexed: list[Document]) -> None:
        """`indexed` are the library's own documents that name a paper in their frontmatter."""
        self._folder = notes_folder(settings)
        self._vault_path = settings.chat.vault_path
        self._indexed: dict[str, list[str]] = defaultdict(list)
        for note in indexed:
            for pair in note.properties:
                if pair.key == PAPER_KEY:
                    self._indexed[pair.value] += note.files

    def located(self, doc_id: str, note: LiteratureNote, stamp: str) -> LiteratureNote:
        """The record with the place where the note is now, or marked as gone. `stamp` is that of its recorded path."""
        if note.path and stamp and (stamp == note.stamp or _may_be_note(note.path, doc_id)):
            return replace(note, gone=False)
        paths = [path for path in self._indexed[doc_id] if _paper_in(path) == doc_id]
        if not paths and (note.asked or not note.gone):
            paths = self._on_disk[doc_id]
        if not paths:
            return replace(note, gone=True, stamp="")
        old_name = os.path.basename(note.path or "")
        best = min(paths, key=lambda path: (os.path.basename(path) != old_name, len(path), path))
        return replace(note, path=best, gone=False, stamp="")

    def free_path(self, paper: Document) -> str:
        """A path for a new note, whose name no other file has in any mix of capitals."""
        name = note_name(paper)
        names = (f"{name} ({number}).md" if number > 1 else f"{name}.md" for number in count(1))
        free = next(name for name in names if name.casefold() not in self._taken)
        self._taken.add(free.casefold())
        return str(self._folder / free)

    @cached_property
    def _taken(self) -> set[str]:
        names = os.listdir(self._folder) if os.path.isdir(self._folder) else []
        return {composed(name).casefold() for name in names}

    @cached_property
    def _on_disk(self) -> dict[str, list[str]]:
        vault = vault_above(str(self._folder / "note.md"))
        roots = {Path(vault.root) if vault else self._folder, self._vault_path}
        found: dict[str, list[str]] = defaultdict(list)
        for root in filter(None, roots):
            for path in _markdown_files(root):
                found[_paper_in(path) or ""].append(path)
        return found


def _markdown_files(root: Path) -> Iterator[str]:
    """Hidden folders are left out, so that a note in Obsidian's `.trash` counts as deleted."""
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for name in names:
            path = os.path.join(folder, name)
            if name.lower().endswith(MARKDOWN_SUFFIXES) and not name.startswith(".") and printable(path) == path:
                yield path


def _paper_in(path: str) -> str | None:
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return paper_of(file.read(_START_BYTES))
    return None


def _may_be_note(path: str, doc_id: str) -> bool:
    """A file that cannot be read is taken for the note, so that the person hears why it is not kept current."""
    try:
        return os.path.isfile(path) and is_note_of(Path(path).read_bytes(), doc_id)
    except OSError:
        return True
