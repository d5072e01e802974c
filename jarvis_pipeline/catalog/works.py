"""Grouping source items into works. A work is all the files and references that are one document."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations

from jarvis_core.text.names import titles_agree
from jarvis_pipeline.catalog.source_items import SourceItem
from jarvis_pipeline.catalog.versions import are_versions
from jarvis_pipeline.store.records import Reference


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
    first_seen: str | None = None
    """When a sync first found it."""
    supplement_to: str | None = None
    """For a supplement, the id of its paper, which may have left the library."""
    group: list[str] = field(default_factory=list)
    """If it was merged, the ids of all the works that are one document with it, its own included."""

    @property
    def is_supplement(self) -> bool:
        return all(item.is_supplement for item in self.items)

    @property
    def private(self) -> bool:
        """Whether any of its items is marked private now. `privacy.decide` makes the final decision."""
        return any(item.private for item in self.items)

    @property
    def ids(self) -> list[str]:
        """The work's former ids, followed by its present one."""
        return [*self.former_ids, self.doc_id]

    @property
    def has_file(self) -> bool:
        return any(item.file for item in self.items)

    @property
    def references(self) -> list[Reference]:
        return [reference for item in self.items for reference in item.references]

    def is_removed(self, removals: dict[str, float]) -> bool:
        """Whether the user has removed it, or what it is merged with, and not added it since."""
        return max(removals.get(doc_id, -1) for doc_id in (*self.ids, *self.group)) >= self.added


def group_papers(items: list[SourceItem]) -> list[Work]:
    """Group by union-find the items that share a proof, or else an identifier, a title and their privacy.

    A supplement prints its paper's identifier and title, so it is grouped by proofs alone.
    """
    parent = list(range(len(items)))

    def find(index: int) -> int:
        while parent[index] != index:
            parent[index] = parent[parent[index]]
            index = parent[index]
        return index

    def union(index: int, other: int) -> None:
        parent[find(index)] = find(other)

    first_with_proof: dict[str, int] = {}
    by_identifier: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for index, item in enumerate(items):
        for key in item.proofs:
            first = first_with_proof.setdefault(key, index)
            union(index, first)
        if not item.is_supplement:
            for identifier in item.identifiers:
                by_identifier[identifier, item.private].append(index)
    for indexes in by_identifier.values():
        for index, other in combinations(indexes, 2):
            if find(index) != find(other) and _are_one_work(items[index], items[other]):
                union(index, other)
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


def _are_one_work(item: SourceItem, other: SourceItem) -> bool:
    """Whether an identifier that the two share is enough."""
    return any_titles_agree(item.titles, other.titles) or are_versions(item, other)


def any_titles_agree(titles: list[str], others: list[str]) -> bool:
    return any(titles_agree(title, other) for title in titles for other in others)
