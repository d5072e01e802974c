"""What is remembered of privacy: the marks that documents have had, and the flags that the person has set."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from jarvis_core.home.files import read_json, write_json
from jarvis_core.home.paths import Home
from jarvis_core.home.portable import read_portable, write_portable
from jarvis_core.privacy.marks import NoteMark


@dataclass(frozen=True, kw_only=True)
class Mark:
    """One reason for a document to be private."""

    kind: Literal["flag", "tag", "folder", "note", "entry", "merge", "earlier"]
    """Where the mark is.

    `merge` is for a paper that was parted from a private one. `earlier` is for a document that was found private, with
    no record of why.
    """
    place: str = ""
    """The private folder, or the bibliography."""
    entry: str = ""
    """The file in that folder, the key of the entry in that bibliography, or the person's own tag."""
    inode: int = 0
    """The private folder's inode number, by which it is recognised after it has been renamed."""
    note: NoteMark | None = None
    """The version of the note that was last seen with the mark."""
    lost: bool = False
    """Whether a sync has found the mark gone, with no sign that the person took it off."""


@dataclass(frozen=True)
class Flag:
    """The person's last `--private` or `--no-private` on a document."""

    private: bool
    at: float


@dataclass(frozen=True, kw_only=True)
class PrivacyRecord:
    """What is remembered of a document that is private, or has been."""

    private: bool = True
    marks: list[Mark] = field(default_factory=list)
    """Its marks, present and lost. A private document with no mark holds, or has held, another's private text."""
    contents: list[str] = field(default_factory=list)
    """The keys of every content that it has had since it turned private."""
    earlier_contents: list[str] = field(default_factory=list)
    """Contents that it no longer had when it turned public. They stay private wherever they turn up."""
    paths: list[str] = field(default_factory=list)
    known_as: list[str] = field(default_factory=list)
    merged_with: list[str] = field(default_factory=list)
    flag_seen: float = 0
    """The time of the last flag that was acted on, so that `--no-private` acts once."""
    turned_public: float = 0
    """The time at which it turned public, or 0 while it is private."""


class PrivacyStore:
    """The stored records and flags.

    They are the user's data, so a damaged file is an error, and never read as empty.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self.records_path = home.user / "privacy" / "records.json"
        self.flags_path = home.user / "privacy" / "flags.json"

    def records(self) -> dict[str, PrivacyRecord]:
        """The record of each document that is or has been private, by `doc_id`."""
        return read_portable(self._home.root, self.records_path, dict[str, PrivacyRecord], {})

    def save_records(self, records: dict[str, PrivacyRecord]) -> None:
        write_portable(self._home.root, self.records_path, records)

    def flags(self) -> dict[str, Flag]:
        """The person's last flag on each document, by `doc_id`."""
        return read_json(self.flags_path, dict[str, Flag], {})

    def set_flag(self, doc_id: str, flag: Flag) -> None:
        """Store a document's flag. The caller must hold the requests' lock."""
        write_json(self.flags_path, self.flags() | {doc_id: flag})


def latest_flag(flags: Iterable[Flag | None]) -> Flag | None:
    return max(filter(None, flags), key=lambda flag: flag.at, default=None)


def private_contents(records: Iterable[PrivacyRecord]) -> set[str]:
    return {key for record in records for key in (*record.contents, *record.earlier_contents)}
