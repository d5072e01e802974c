"""Which holdings are one document, and which `doc_id` that document had before."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import combinations, count

from jarvis_core.files import read_json, write_json
from jarvis_core.home import Home
from jarvis_core.lists import distinct
from jarvis_core.names import titles_agree
from jarvis_core.text import squash, words
from jarvis_pipeline.fetch.holdings import Holding
from jarvis_pipeline.keys import key_of

_OLD_KEYS_KEPT = 20


@dataclass(frozen=True)
class Identity:
    """How to recognise a paper again."""

    proofs: list[str]
    """Its bytes, its text, and its places in reference managers."""
    hints: list[str]
    """Its identifiers and paths, which count only with an agreeing title."""
    titles: list[str]
    private: bool
    present: bool = True
    citation_key: str | None = None


@dataclass
class Work:
    holdings: list[Holding]
    doc_id: str = ""
    former_ids: list[str] = field(default_factory=list)
    """Other ids that its files have had. Their edits and removals still apply."""

    @property
    def private(self) -> bool:
        return any(holding.private for holding in self.holdings)

    def identity(self) -> Identity:
        proofs = [key for holding in self.holdings for key in _proofs(holding)]
        proofs += [holding.reading.key for holding in self.holdings if holding.reading and holding.file]
        hints = [hint for one in self.holdings for hint in (*one.identifiers, *([one.source] if one.file else []))]
        titles = [title for holding in self.holdings for title in holding.titles] or [self.holdings[0].file_name]
        return Identity(distinct(proofs), distinct(hints), distinct(titles), self.private)


class Registry:
    """The ids and citation keys given to papers so far. It is the user's data: their edits attach to these ids."""

    def __init__(self, home: Home) -> None:
        self._path = home.user / "documents.json"
        self._stored = read_json(self._path, dict[str, Identity], {})
        self._known = dict(self._stored)
        self._taken_keys = {known.citation_key for known in self._known.values()}

    def identify(self, holdings: list[Holding]) -> list[Work]:
        works = [Work(group) for group in _same_works([one for one in holdings if not _is_its_path(one)])]
        self._assign(works)
        return works + works_by_path([one for one in holdings if _is_its_path(one)])

    def citation_key(self, doc_id: str, authors: list[str], year: int | None, title: str, taken: set[str]) -> str:
        """Made once, as `vaswani2017attention`, and kept whatever happens to the metadata."""
        known = self._known[doc_id]
        if known.citation_key and known.citation_key not in taken:
            return known.citation_key
        family = squash(authors[0].split()[-1]) if authors and authors[0].split() else "anon"
        word = next((word for word in words(title) if len(word) > 3 and word.isascii()), "")
        stem = re.sub("[^a-z0-9]", "", f"{family}{year or ''}{word}")[:40] or doc_id
        options = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        key = next(key for key in options if key not in taken and key not in self._taken_keys)
        self._taken_keys.add(key)
        self._known[doc_id] = replace(known, citation_key=key)
        return key

    def save(self) -> None:
        if self._known != self._stored:
            write_json(self._path, self._known)

    def _assign(self, works: list[Work]) -> None:
        identities = [work.identity() for work in works]
        given: set[str] = set()
        for by_hint, *_, index, doc_id in sorted(self._claims(identities)):
            if not works[index].doc_id and doc_id not in given:
                works[index].doc_id = doc_id
                given.add(doc_id)
            elif not by_hint and doc_id != works[index].doc_id:
                works[index].former_ids.append(doc_id)
        for doc_id in self._known.keys() - given:
            self._known[doc_id] = replace(self._known[doc_id], present=False)
        for work, now in zip(works, identities, strict=True):
            fresh = (key_of(now.proofs[0], attempt)[:12] for attempt in count())
            work.doc_id = work.doc_id or next(doc_id for doc_id in fresh if doc_id not in self._known)
            old = self._known.get(work.doc_id, now)
            proofs = distinct(now.proofs + old.proofs)[: len(now.proofs) + _OLD_KEYS_KEPT]
            self._known[work.doc_id] = Identity(proofs, now.hints, now.titles, now.private, True, old.citation_key)

    def _claims(self, identities: list[Identity]) -> set[tuple[bool, bool, bool, int, int, str]]:
        """Every id that each work could have. The best sort first: proven, in use, same visibility, oldest."""
        owners: dict[str, list[str]] = defaultdict(list)
        for doc_id, known in self._known.items():
            for key in (*known.proofs, *known.hints):
                owners[key].append(doc_id)
        age = {doc_id: position for position, doc_id in enumerate(self._known)}
        claims = set()
        for index, now in enumerate(identities):
            proven = {doc_id for key in now.proofs for doc_id in owners.get(key, ())}
            hinted = {doc_id for key in now.hints for doc_id in owners.get(key, ())} - proven
            for doc_id in proven | {doc_id for doc_id in hinted if _may_be(now, self._known[doc_id])}:
                known = self._known[doc_id]
                claims.add(
                    (doc_id in hinted, not known.present, known.private != now.private, age[doc_id], index, doc_id)
                )
        return claims


def works_by_path(holdings: list[Holding]) -> list[Work]:
    by_path: dict[str, list[Holding]] = defaultdict(list)
    for holding in holdings:
        by_path[holding.file.resolved if holding.file else holding.source].append(holding)
    return [Work(group, key_of("path", path)[:12]) for path, group in by_path.items()]


def _is_its_path(holding: Holding) -> bool:
    """A note, or a file that could not be read."""
    return holding.is_note or not holding.reading


def _may_be(now: Identity, known: Identity) -> bool:
    ids = [{hint for hint in one.hints if not hint.startswith("/")} for one in (now, known)]
    conflict = all(ids) and ids[0].isdisjoint(ids[1])
    return now.private == known.private and not conflict and _any_agree(now.titles, known.titles)


def _same_works(holdings: list[Holding]) -> list[list[Holding]]:
    leader = list(range(len(holdings)))

    def find(index: int) -> int:
        while leader[index] != index:
            index = leader[index]
        return index

    first_with: dict[str, int] = {}
    sharing: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for index, holding in enumerate(holdings):
        for key in _proofs(holding):
            leader[find(index)] = find(first_with.setdefault(key, index))
        for identifier in holding.identifiers:
            sharing[identifier, holding.private].append(index)
    for indexes in sharing.values():
        for one, other in combinations(indexes, 2):
            if find(one) != find(other) and _any_agree(holdings[one].titles, holdings[other].titles):
                leader[find(one)] = find(other)
    groups: dict[int, list[Holding]] = defaultdict(list)
    for index, holding in enumerate(holdings):
        groups[find(index)].append(holding)
    return list(groups.values())


def _proofs(holding: Holding) -> list[str]:
    text = [holding.reading.text_key] if holding.reading and holding.file else []
    return text + [reference.key for reference in holding.references if reference.key]


def _any_agree(titles: list[str], others: list[str]) -> bool:
    return any(titles_agree(title, other) for title in titles for other in others)
