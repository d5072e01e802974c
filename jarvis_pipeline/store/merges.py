"""Which papers are one document, and which only look alike. It is the user's data, in `user/merges.json`."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace

from jarvis_core.home.files import read_json, stamp_of, write_json
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct


@dataclass(frozen=True)
class MergedPart:
    doc_id: str
    mark_ids: list[str] = field(default_factory=list)
    """The marks that it had from the app when it was merged, which it gets back when it is parted."""


@dataclass
class Merges:
    groups: list[list[MergedPart]] = field(default_factory=list)
    """The parts of each merged document. The first that the library still has gives it its id and record."""
    different: list[list[str]] = field(default_factory=list)
    """The pairs of ids, each in order, that the user has said are no duplicates."""

    def group_of(self, doc_id: str) -> list[MergedPart]:
        """The parts of the document that has this part. One that is not merged has none."""
        return next((group for group in self.groups if any(part.doc_id == doc_id for part in group)), [])

    def join(self, parts: list[MergedPart]) -> None:
        """Make one group of these parts, and of all that they are merged with already, in this order."""
        joined: dict[str, MergedPart] = {}
        for part in parts:
            for member in self.group_of(part.doc_id) or [part]:
                joined.setdefault(member.doc_id, member)
        self.take_out(list(joined))
        if len(joined) > 1:
            self.groups.append(list(joined.values()))

    def take_out(self, doc_ids: list[str]) -> None:
        remaining = ([part for part in group if part.doc_id not in doc_ids] for group in self.groups)
        self.groups = [group for group in remaining if len(group) > 1]

    def rename(self, new_ids: dict[str, str]) -> None:
        """Follow the papers that have other ids now. Groups that then share a paper become one."""
        moved = [group for group in self.groups if any(part.doc_id in new_ids for part in group)]
        self.groups = [group for group in self.groups if group not in moved]
        for group in moved:
            self.join([replace(part, doc_id=new_ids.get(part.doc_id, part.doc_id)) for part in group])

    def set_different(self, pairs: list[list[str]], *, are_different: bool) -> None:
        changed = [sorted(pair) for pair in pairs]
        kept = [pair for pair in self.different if pair not in changed]
        self.different = kept + [list(pair) for pair in distinct(map(tuple, changed))] if are_different else kept


class MergeStore:
    def __init__(self, home: Home) -> None:
        self._home = home
        self.path = home.user / "merges.json"

    def stamp(self) -> str:
        """A string that changes when any merge does."""
        return stamp_of(self.path.stat()) if self.path.exists() else ""

    def load(self) -> Merges:
        return read_json(self.path, Merges, Merges())

    @contextmanager
    def changing(self) -> Iterator[Merges]:
        """Yield the merges under a lock, and save them if the block succeeds and has changed them."""
        with lock(self._home, "merges"):
            merges = self.load()
            before = deepcopy(merges)
            yield merges
            if merges != before:
                write_json(self.path, merges)
