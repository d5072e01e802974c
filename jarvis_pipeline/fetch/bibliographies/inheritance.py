"""The fields that a `.bib` entry takes from the entries that its `crossref` and `xdata` name."""

from dataclasses import dataclass, replace

# What identifies or describes the whole book would be wrong for a chapter of it.
_IDENTIFIERS = {"doi", "eprint", "eprinttype", "archiveprefix", "arxivid", "url", "urldate", "pmid", "pmcid"}
_NEVER_INHERITED = _IDENTIFIERS | {"abstract", "shorttitle", "keywords", "mendeley-tags", "groups", "mendeley-groups"}
_PARTS_OF_BOOKS = ("inproceedings", "conference", "incollection", "inbook", "inreference", "bookinbook")
_MAX_DEPTH = 5


@dataclass(frozen=True)
class WrittenEntry:
    """An entry as its file has it, with its `@string` names filled in."""

    key: str
    type: str
    fields: dict[str, str]
    """The first value of each field, by its name in lower case."""
    files: list[str]
    """Every `file` field. These are never inherited."""
    private: bool


class Inheritance:
    def __init__(self, entries: list[WrittenEntry]) -> None:
        # BibTeX compares keys without case, and takes the first entry that has one.
        self._entries = {entry.key.lower(): entry for entry in reversed(entries)}
        self._parents: dict[tuple[str, int], WrittenEntry] = {}

    def completed(self, entry: WrittenEntry, depth: int = 0) -> WrittenEntry:
        """The entry with what it inherits. It is private if a parent is, since it then repeats the parent's fields."""
        for link in ("xdata", "crossref"):
            for key in entry.fields.get(link, "").split(","):
                if parent := self._parent(key.strip().lower(), depth + 1):
                    inherited = parent.fields if link == "xdata" else _fields_for_child(parent, entry)
                    entry = _with_fields(entry, inherited, private=parent.private)
        return entry

    def _parent(self, key: str, depth: int) -> WrittenEntry | None:
        """A completed parent. The depth is limited, in case entries name each other."""
        if not key or key not in self._entries or depth > _MAX_DEPTH:
            return None
        if (key, depth) not in self._parents:
            self._parents[key, depth] = self.completed(self._entries[key], depth)
        return self._parents[key, depth]


def _with_fields(entry: WrittenEntry, inherited: dict[str, str], *, private: bool) -> WrittenEntry:
    left_out = {"crossref", "xdata"}
    if "year" in entry.fields or "date" in entry.fields:
        left_out |= {"year", "date"}
    fields = {name: value for name, value in inherited.items() if name not in left_out}
    return replace(entry, fields=fields | entry.fields, private=entry.private or private)


def _fields_for_child(parent: WrittenEntry, child: WrittenEntry) -> dict[str, str]:
    """What a `crossref` passes on. The parent's title names the book or journal that the child is in."""
    fields = {name: value for name, value in parent.fields.items() if name not in _NEVER_INHERITED}
    if "title" not in child.fields:
        return fields
    title = ": ".join(filter(None, (fields.pop("title", ""), fields.pop("subtitle", ""))))
    if title and child.type in _PARTS_OF_BOOKS:
        fields.setdefault("booktitle", title)
    elif title and parent.type == "periodical" and "journaltitle" not in child.fields:
        fields.setdefault("journal", title)
    return fields
