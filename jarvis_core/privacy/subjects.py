"""The inputs of the privacy decision, which a sync gathers."""

from dataclasses import dataclass, field

from jarvis_core.privacy.marks import NoteMark
from jarvis_core.privacy.store import Flag, Mark


@dataclass(frozen=True, kw_only=True)
class Subject:
    """What the privacy decision needs to know of one document."""

    doc_id: str
    inherits_from: list[str] = field(default_factory=list)
    """The ids that its files or part of its text had before."""
    contents: list[str] = field(default_factory=list)
    """The keys of its present contents, which any copy of it shares."""
    paths: list[str] = field(default_factory=list)
    """Its bibliographies, and those of its files that can be read now."""
    marks: list[Mark] = field(default_factory=list)
    """The marks that it has now, apart from a flag."""
    flag: Flag | None = None
    removed_tags: list[str] = field(default_factory=list)
    """The privacy marks among the person's own tags that they have taken off."""
    note: NoteMark | None = None
    """The mark, or its absence, in a note that can be read now. None for any other document."""
    known_as: list[str] = field(default_factory=list)
    """A paper's file names and identifiers."""
    draws_on: list[str] = field(default_factory=list)
    """The ids, contents or names of the documents that it tells of. It is private if one of them is."""
    merged_with: list[str] = field(default_factory=list)
    """The ids of the papers that are one document with it. All are private if one is."""


@dataclass(frozen=True, kw_only=True)
class MarkSources:
    """The present state of the settings and bibliographies in which marks are put."""

    private_dirs: tuple[str, ...]
    dirs_are_set: bool
    """Whether the person has set `private_dirs`. It is also at its default when config.toml has been lost."""
    entries: dict[tuple[str, str], bool]
    """Whether each entry is private, by bibliography and key, for the bibliographies that were read whole."""
    unreadable: set[str]
    """The bibliographies and files that are still expected, but cannot be read now."""
