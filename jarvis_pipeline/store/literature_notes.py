"""Which papers have a literature note, where each is, and what Jarvis last wrote in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.home.portable import read_portable, write_portable
from jarvis_core.model.documents import Document


@dataclass(frozen=True, kw_only=True)
class LiteratureNote:
    """One paper's note. It holds checksums of what was written, and none of the text."""

    path: str | None = None
    """Where it was last seen. None until it has been written."""
    asked: bool = False
    """Whether the person has asked for it since the last pass. Only then is a missing note created."""
    gone: bool = False
    """Whether it was looked for and not found, so that later syncs need not look again."""
    stamp: str = ""
    """The file's size and times when it was last up to date."""
    content: str = ""
    """A checksum of our whole part."""
    links: int = 0
    """How many papers it cited or was cited by."""
    lines: list[str] = field(default_factory=list)
    """A checksum of each of our lines, by which the person's lines among them are told apart."""
    fields: dict[str, str] = field(default_factory=dict)
    """A checksum of each frontmatter key as we wrote it. A key that reads otherwise is the person's."""
    announced: dict[str, list[str]] = field(default_factory=dict)
    """The checksums of the keys that we were about to write. After a crash, the file may have them."""

    def own_fields(self) -> dict[str, list[str]]:
        """Every checksum that shows a key to be ours."""
        own = {key: [checksum] for key, checksum in self.fields.items()}
        return own | {key: [*own.get(key, ()), *checksums] for key, checksums in self.announced.items()}

    def announcing(self, fields: dict[str, str]) -> "LiteratureNote":
        own = self.own_fields()
        new = {key: checksum for key, checksum in fields.items() if checksum not in own.get(key, ())}
        announced = {key: [*self.announced.get(key, ()), checksum] for key, checksum in new.items()}
        return replace(self, announced=self.announced | announced)


def notes_file(home: Home) -> Path:
    return home.user / "literature-notes.json"


def load_notes(home: Home) -> dict[str, LiteratureNote]:
    """By the `doc_id` that the paper had when its note was asked for."""
    return read_portable(home.root, notes_file(home), dict[str, LiteratureNote], {})


def save_notes(home: Home, notes: dict[str, LiteratureNote]) -> None:
    write_portable(home.root, notes_file(home), notes)


def recorded_id(notes: dict[str, LiteratureNote], paper: Document) -> str:
    """The id under which the paper's note is recorded, or would be."""
    return next((doc_id for doc_id in (paper.doc_id, *paper.former_ids) if doc_id in notes), paper.doc_id)


@contextmanager
def changing_notes(home: Home) -> Iterator[dict[str, LiteratureNote]]:
    """Yield the records under a lock. They are saved even after a failure, since files may have been written."""
    with lock(home, "literature-notes"):
        before = load_notes(home)
        notes = dict(before)
        try:
            yield notes
        finally:
            if notes != before:
                save_notes(home, notes)
