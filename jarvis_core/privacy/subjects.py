"""What a sync puts before the privacy decision."""

from dataclasses import dataclass, field

from jarvis_core.privacy.marks import NoteMark
from jarvis_core.privacy.store import Flag, Mark


@dataclass(frozen=True, kw_only=True)
class Subject:
    """A document as a sync finds it."""

    doc_id: str
    inherits_from: list[str] = field(default_factory=list)
    """The ids that its files or part of its text had before."""
    contents: list[str] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    """Its bibliographies, and those of its files that can be read now."""
    marks: list[Mark] = field(default_factory=list)
    """The marks that it has now, apart from a flag."""
    flag: Flag | None = None
    note: NoteMark | None = None
    """For a note that can be read now."""
    known_as: list[str] = field(default_factory=list)
    """A paper's file names and identifiers."""
    draws_on: list[str] = field(default_factory=list)
    """The ids, contents or names of the documents that it tells of. It is private if one of them is."""


@dataclass(frozen=True, kw_only=True)
class Sources:
    """What a sync finds of the places where marks are put."""

    private_dirs: tuple[str, ...]
    dirs_are_set: bool
    """False where the setting is at its default, as it also is when config.toml has been lost."""
    entries: dict[tuple[str, str], bool]
    """Whether each entry is private, by bibliography and key, for the bibliographies that were read whole."""
    unreadable: set[str]
    """The bibliographies and files that are still expected, but cannot be read now."""
