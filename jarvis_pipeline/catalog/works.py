"""Works: the holdings that are one document."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations

from jarvis_core.text.names import titles_agree
from jarvis_pipeline.catalog.source_items import SourceItem


@dataclass
class Work:
    items: list[SourceItem]
    doc_id: str = ""
    former_ids: list[str] = field(default_factory=list)
    """Other ids that its files have had. Their edits and removals still apply."""
    split_from: list[str] = field(default_factory=list)
    """For a work that has just got its id, the documents that some of its text was in until now."""
    added: float = 0
    """When the user last added it, under any name. That undoes an earlier removal."""

    @property
    def private(self) -> bool:
        """By its marks as they are now. `privacy.decide` has the last word."""
        return any(item.private for item in self.items)

    @property
    def ids(self) -> list[str]:
        """Its own comes last."""
        return [*self.former_ids, self.doc_id]


def group_papers(items: list[SourceItem]) -> list[Work]:
    """Holdings are one paper if they share a proof, or an identifier, a title and their privacy."""
    leader = list(range(len(items)))

    def find(index: int) -> int:
        while leader[index] != index:
            leader[index] = leader[leader[index]]
            index = leader[index]
        return index

    first_with: dict[str, int] = {}
    sharing: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for index, item in enumerate(items):
        for key in item.proofs:
            leader[find(index)] = find(first_with.setdefault(key, index))
        for identifier in item.identifiers:
            sharing[identifier, item.private].append(index)
    for indexes in sharing.values():
        for one, other in combinations(indexes, 2):
            if find(one) != find(other) and any_titles_agree(items[one].titles, items[other].titles):
                leader[find(one)] = find(other)
    groups: dict[int, list[SourceItem]] = defaultdict(list)
    for index, item in enumerate(items):
        groups[find(index)].append(item)
    return [Work(group) for group in groups.values()]


def group_by_file(items: list[SourceItem]) -> list[Work]:
    """A file and the links to it are one work."""
    groups: dict[str, list[SourceItem]] = defaultdict(list)
    for item in items:
        groups[item.file.resolved if item.file else item.source].append(item)
    return [Work(group) for group in groups.values()]


def any_titles_agree(titles: list[str], others: list[str]) -> bool:
    return any(titles_agree(title, other) for title in titles for other in others)
