"""Recognising one work in several feeds, and as a preprint and a journal's article."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, TypeVar

from jarvis_core.lists import distinct
from jarvis_core.model.digests import Candidate
from jarvis_core.text.strings import squash
from jarvis_pipeline.references.linking import DISTINCTIVE_TITLE, surname_of
from jarvis_pipeline.store.records import FeedPaper

T = TypeVar("T")
# Where one of two papers names no author, the title alone must tell.
_UNMISTAKABLE_TITLE = 40


@dataclass(frozen=True)
class Clues:
    """What a paper is recognised by."""

    identifiers: Sequence[str]
    title: str
    surname: str
    server: str

    @classmethod
    def of(cls, paper: FeedPaper | Candidate) -> "Clues":
        surname = paper.surname if isinstance(paper, Candidate) else first_surname(paper)
        return cls(paper.identifiers, squash(paper.title), surname, paper.server)


class WorkIndex(Generic[T]):
    """Finds what was stored for other versions of a work: by an identifier, or by its title and first author."""

    def __init__(self) -> None:
        self._by_identifier: dict[str, list[T]] = defaultdict(list)
        self._by_title: dict[str, list[tuple[Clues, T]]] = defaultdict(list)

    def add(self, clues: Clues, value: T) -> None:
        for identifier in clues.identifiers:
            self._by_identifier[identifier].append(value)
        if len(clues.title) >= DISTINCTIVE_TITLE:
            self._by_title[clues.title].append((clues, value))

    def find(self, clues: Clues) -> list[T]:
        found = [value for identifier in clues.identifiers for value in self._by_identifier.get(identifier, ())]
        return found + [value for other, value in self._by_title.get(clues.title, ()) if _agree(clues, other)]


@dataclass(frozen=True)
class NewWork:
    versions: list[FeedPaper]
    """The one that stands for the work comes first."""

    @cached_property
    def paper(self) -> FeedPaper:
        """The first version, with what only the others know."""
        first = self.versions[0]
        if len(self.versions) == 1:
            return first
        described = [version.metadata for version in self.versions]
        metadata = replace(
            first.metadata,
            abstract=next((other.abstract for other in described if other.abstract), None),
            authors=next((other.authors for other in described if other.authors), []),
            retracted=any(other.retracted for other in described),
        )
        return replace(
            first,
            metadata=metadata,
            day=max(version.day for version in self.versions),
            same_as=distinct(identifier for version in self.versions for identifier in version.identifiers),
            cites=distinct(identifier for version in self.versions for identifier in version.cites),
        )


def works_of(papers: list[FeedPaper]) -> list[NewWork]:
    index: WorkIndex[int] = WorkIndex()
    group_of: dict[int, list[int]] = {}
    for position, paper in enumerate(papers):
        clues = Clues.of(paper)
        group = sorted({position}.union(*(group_of[other] for other in index.find(clues))))
        group_of.update(dict.fromkeys(group, group))
        index.add(clues, position)
    groups = [group for position, group in group_of.items() if position == group[0]]
    return [NewWork(sorted((papers[position] for position in group), key=_precedence)) for group in groups]


def first_surname(paper: FeedPaper) -> str:
    return surname_of(next(iter(paper.metadata.authors), None))


def _precedence(paper: FeedPaper) -> tuple[bool, bool, bool]:
    """A sort key: the journal's version first, a service's record before an RSS item, and a DOI before a PMID."""
    return not paper.is_published, paper.link is not None, paper.id.startswith("pmid:")


def _agree(one: Clues, other: Clues) -> bool:
    """Whether two papers with one title are one work. On one server they are two, such as a column's instalments."""
    if one.server == other.server:
        return False
    if one.surname and other.surname:
        return one.surname == other.surname
    return len(one.title) >= _UNMISTAKABLE_TITLE
