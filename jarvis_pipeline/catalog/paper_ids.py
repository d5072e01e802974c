"""Which `doc_id` and citation key each paper had before."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import count

from jarvis_core.home.paths import Home
from jarvis_core.home.portable import read_portable, write_portable
from jarvis_core.lists import distinct
from jarvis_core.text.strings import squash, words
from jarvis_pipeline.catalog.works import Work, any_titles_agree
from jarvis_pipeline.store.keys import key_of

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
    imported_key: str | None = None
    """The last citation key that a reference manager gave it."""
    former_ids: list[str] = field(default_factory=list)
    """The ids that its files had while they could not be read."""
    added: float = 0

    @property
    def paths(self) -> list[str]:
        return [hint for hint in self.hints if hint.startswith("/")]

    @property
    def clues(self) -> list[str]:
        """Its hints, and its keys in `.bib` files without the file's path, which changes when that is moved."""
        return self.hints + [f"#{proof.rpartition('#')[2]}" for proof in self.proofs if proof.startswith("/")]


@dataclass(frozen=True, order=True)
class Claim:
    """An id that a work could have. The best sort first: proven, in use, of the same visibility, and oldest."""

    by_hint: bool
    absent: bool
    other_visibility: bool
    age: int
    index: int
    doc_id: str


class PaperIds:
    """The ids and citation keys given to papers so far. It is the user's data: their edits attach to these ids."""

    def __init__(self, home: Home) -> None:
        self._root, self.path = home.root, home.user / "documents.json"
        self._stored = read_portable(home.root, self.path, dict[str, Identity], {})
        self.known = dict(self._stored)
        self._taken_keys = {key for known in self.known.values() for key in (known.citation_key, known.imported_key)}

    def identify(self, works: list[Work], unread_ids: dict[str, str]) -> list[Work]:
        """`unread_ids` has, by path, the id of each file that could not be read before, as a partial download."""
        works = self._with_entries_rejoined(works)
        identities = [_identity(work) for work in works]
        given: set[str] = set()
        for claim in sorted(self._claims(identities)):
            work = works[claim.index]
            if not work.doc_id and claim.doc_id not in given:
                work.doc_id = claim.doc_id
                given.add(claim.doc_id)
            elif not claim.by_hint and claim.doc_id != work.doc_id:
                work.former_ids.append(claim.doc_id)
        for doc_id in self.known.keys() - given:
            self.known[doc_id] = replace(self.known[doc_id], present=False)
        for work, now in zip(works, identities, strict=True):
            self._record(work, now, [unread_ids[path] for path in now.paths if path in unread_ids])
        return works

    def recognise_damaged(self, works: list[Work]) -> None:
        """Give a file that cannot be read the id of the paper that was last at its path, if that is not in use."""
        last_at = {path: doc_id for doc_id, known in self.known.items() if not known.present for path in known.paths}
        given: set[str] = set()
        for work in works:
            doc_id = last_at.get(work.items[0].source)
            if doc_id and doc_id not in given:
                known = self.known[doc_id]
                work.doc_id, work.former_ids, work.added = doc_id, list(known.former_ids), known.added
                given.add(doc_id)

    def ids(self) -> set[str]:
        return {one for doc_id, known in self.known.items() for one in (doc_id, *known.former_ids)}

    def remember_imported_key(self, doc_id: str, key: str) -> None:
        self.known[doc_id] = replace(self.known[doc_id], imported_key=key)

    def citation_key(self, doc_id: str, authors: list[str], year: int | None, title: str, taken: set[str]) -> str:
        """The key that it had, or one made once, as `vaswani2017attention`, whatever happens to the metadata."""
        known = self.known[doc_id]
        for key in (known.imported_key, known.citation_key):
            if key and key not in taken:
                return key
        family = squash(authors[0].split()[-1]) if authors and authors[0].split() else "anon"
        word = next((word for word in words(title) if len(word) > 3 and word.isascii()), "")
        stem = re.sub("[^a-z0-9]", "", f"{family}{year or ''}{word}")[:40] or doc_id
        options = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        key = next(key for key in options if key not in taken and key not in self._taken_keys)
        self._taken_keys.add(key)
        self.known[doc_id] = replace(known, citation_key=key, imported_key=None)
        return key

    def save(self) -> None:
        if self.known != self._stored:
            write_portable(self._root, self.path, self.known)

    def _record(self, work: Work, now: Identity, unread_ids: list[str]) -> None:
        if not work.doc_id:
            fresh = (key_of(now.proofs[0], attempt)[:12] for attempt in count())
            options = (doc_id for ids in (unread_ids, fresh) for doc_id in ids)
            work.doc_id = next(doc_id for doc_id in options if doc_id not in self.known)
            work.split_from = list(work.former_ids)
        old = self.known.get(work.doc_id, now)
        former_ids = [doc_id for doc_id in distinct(old.former_ids + unread_ids) if doc_id != work.doc_id]
        work.former_ids = distinct(former_ids + work.former_ids)
        work.added = max(old.added, now.added)
        self.known[work.doc_id] = replace(
            now,
            proofs=distinct(now.proofs + old.proofs)[: len(now.proofs) + _OLD_KEYS_KEPT],
            citation_key=old.citation_key,
            imported_key=old.imported_key,
            former_ids=former_ids,
            added=work.added,
        )

    def _with_entries_rejoined(self, works: list[Work]) -> list[Work]:
        """An entry whose PDF has been renamed or moved goes on describing that PDF."""
        stranded = {index for index, work in enumerate(works) if _has_lost_its_file(work)}
        if not stranded:
            return works
        claims = sorted(self._claims([_identity(work) for work in works]))
        with_file: dict[str, Work] = {}
        for claim in claims:
            if not claim.by_hint and any(item.file for item in works[claim.index].items):
                with_file.setdefault(claim.doc_id, works[claim.index])
        joined = set()
        for claim in claims:
            if claim.index in stranded and claim.index not in joined and claim.doc_id in with_file:
                with_file[claim.doc_id].items += works[claim.index].items
                joined.add(claim.index)
        return [work for index, work in enumerate(works) if index not in joined]

    def _claims(self, identities: list[Identity]) -> set[Claim]:
        owners: dict[str, list[str]] = defaultdict(list)
        for doc_id, known in self.known.items():
            for key in (*known.proofs, *known.clues):
                owners[key].append(doc_id)
        age = {doc_id: position for position, doc_id in enumerate(self.known)}
        claims = set()
        for index, now in enumerate(identities):
            proven = {doc_id for key in now.proofs for doc_id in owners.get(key, ())}
            hinted = {doc_id for key in now.clues for doc_id in owners.get(key, ())} - proven
            for doc_id in proven | {doc_id for doc_id in hinted if _may_be(now, self.known[doc_id])}:
                known = self.known[doc_id]
                other_visibility = known.private != now.private
                claims.add(Claim(doc_id in hinted, not known.present, other_visibility, age[doc_id], index, doc_id))
        return claims


def _identity(work: Work) -> Identity:
    items = work.items
    proofs = [key for item in items for key in item.proofs]
    proofs += [item.reading.key for item in items if item.reading and item.file]
    hints = [hint for one in items for hint in (*one.identifiers, *([one.source] if one.file else []))]
    titles = [title for item in items for title in item.titles] or [items[0].file_name]
    added = max(item.added for item in items)
    return Identity(distinct(proofs), distinct(hints), distinct(titles), work.private, added=added)


def _has_lost_its_file(work: Work) -> bool:
    has_file = any(item.file for item in work.items)
    return not has_file and any(item.missing_files for item in work.items)


def _may_be(now: Identity, known: Identity) -> bool:
    """A shared identifier never leads from a private paper to a public one. A shared path or entry can."""
    identifiers = [set(one.hints) - set(one.paths) for one in (now, known)]
    conflict = all(identifiers) and identifiers[0].isdisjoint(identifiers[1])
    same_place = bool(set(now.clues).intersection(known.clues) - identifiers[0])
    return (now.private == known.private or same_place) and not conflict and any_titles_agree(now.titles, known.titles)
