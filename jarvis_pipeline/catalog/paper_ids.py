"""Which `doc_id` and citation key each paper had before."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import chain, count

from jarvis_core.home.paths import Home
from jarvis_core.home.portable import read_portable, write_portable
from jarvis_core.lists import distinct
from jarvis_core.text.names import last_name
from jarvis_core.text.strings import squash, words
from jarvis_pipeline.calendar_days import now_in_utc
from jarvis_pipeline.catalog.versions import VERSION_OF, version_hints
from jarvis_pipeline.catalog.works import Work, any_titles_agree
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import Metadata

_OLD_PROOFS_KEPT = 20


@dataclass(frozen=True)
class Identity:
    """How to recognise a paper again."""

    proofs: list[str]
    """The keys that each identify the paper alone: of its bytes, its text, and its entries in reference managers."""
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
    is_supplement: bool = False
    supplement_to: str | None = None
    """The id of a supplement's paper. It is kept when that paper goes, so that a private one's stays private."""
    first_seen: str | None = None
    """When it got its id."""

    @property
    def paths(self) -> list[str]:
        return [hint for hint in self.hints if hint.startswith("/")]

    @property
    def portable_hints(self) -> list[str]:
        """Its hints, and its keys in `.bib` files without the file's path, which changes when that is moved."""
        return self.hints + [f"#{proof.rpartition('#')[2]}" for proof in self.proofs if proof.startswith("/")]


@dataclass(frozen=True, order=True)
class Claim:
    """An id that a work could have.

    The best sort first: proven, a paper's before its supplement's, in use, of the same visibility, and oldest.
    """

    by_hint: bool
    by_supplement: bool
    absent: bool
    other_visibility: bool
    age: int
    index: int
    doc_id: str


class PaperIds:
    """The ids and citation keys given to papers so far. It is the user's data: their edits attach to these ids."""

    def __init__(self, home: Home) -> None:
        self._root = home.root
        self.path = home.user / "documents.json"
        self._stored = read_portable(home.root, self.path, dict[str, Identity], {})
        self.known = dict(self._stored)
        self._taken_keys = {key for known in self.known.values() for key in (known.citation_key, known.imported_key)}

    def identify(self, works: list[Work], unread_ids: dict[str, str]) -> list[Work]:
        """Give each work its id. `unread_ids` has, by path, the ids of files that could not be read until now."""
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
        for work, current in zip(works, identities, strict=True):
            self._record(work, current, [unread_ids[path] for path in current.paths if path in unread_ids])
        return works

    def recognise_damaged(self, works: list[Work]) -> None:
        """Give a file that cannot be read the id of the paper that was last at its path, if that is not in use."""
        last_at = {path: doc_id for doc_id, known in self.known.items() if not known.present for path in known.paths}
        given: set[str] = set()
        for work in works:
            doc_id = last_at.get(work.items[0].source)
            if doc_id and doc_id not in given:
                known = self.known[doc_id]
                work.doc_id = doc_id
                work.former_ids = list(known.former_ids)
                work.added = known.added
                work.first_seen = known.first_seen
                work.supplement_to = known.supplement_to
                given.add(doc_id)

    def link_supplement(self, supplement: Work, paper: Work | None) -> None:
        """Record the supplement's paper. Without one, the supplement keeps the link that it had."""
        known = self.known[supplement.doc_id]
        supplement.supplement_to = paper.doc_id if paper else known.supplement_to
        self.known[supplement.doc_id] = replace(known, supplement_to=supplement.supplement_to)

    def separate(self, supplement: Work, paper: Work) -> None:
        """Forget that the two were one document, so that the user's choices for that apply to the paper alone."""
        supplement.former_ids = [doc_id for doc_id in supplement.former_ids if doc_id != paper.doc_id]
        supplement_proofs = _identity(supplement).proofs
        known = self.known[paper.doc_id]
        self.known[paper.doc_id] = replace(known, proofs=[key for key in known.proofs if key not in supplement_proofs])

    def ids(self) -> set[str]:
        """Every id that a paper has or has had."""
        former_ids = {doc_id for known in self.known.values() for doc_id in known.former_ids}
        return self.known.keys() | former_ids

    def is_new(self, doc_id: str) -> bool:
        """Whether a paper has got this id only now."""
        return doc_id in self.known and doc_id not in self._stored

    def remember_imported_key(self, doc_id: str, key: str) -> None:
        self.known[doc_id] = replace(self.known[doc_id], imported_key=key)

    def citation_key(self, doc_id: str, authors: list[str], year: int | None, title: str, taken: set[str]) -> str:
        """Return the paper's earlier key if it is free, or else make and record one such as `vaswani2017attention`."""
        known = self.known[doc_id]
        for key in (known.imported_key, known.citation_key):
            if key and key not in taken:
                return key
        family = squash(last_name(authors[0])) if authors and authors[0].split() else "anon"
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

    def _record(self, work: Work, current: Identity, unread_ids: list[str]) -> None:
        """Store how to recognise the work again, and give it a new id if it has none."""
        if not work.doc_id:
            fresh = (key_of(current.proofs[0], attempt)[:12] for attempt in count())
            work.doc_id = next(doc_id for doc_id in chain(unread_ids, fresh) if doc_id not in self.known)
            work.split_from = list(work.former_ids)
        old = self.known.get(work.doc_id, current)
        former_ids = [doc_id for doc_id in distinct(old.former_ids + unread_ids) if doc_id != work.doc_id]
        work.former_ids = distinct(former_ids + work.former_ids)
        work.added = max(old.added, current.added)
        work.first_seen = old.first_seen if work.doc_id in self.known else now_in_utc()
        self.known[work.doc_id] = replace(
            current,
            proofs=distinct(current.proofs + old.proofs)[: len(current.proofs) + _OLD_PROOFS_KEPT],
            citation_key=old.citation_key,
            imported_key=old.imported_key,
            former_ids=former_ids,
            supplement_to=old.supplement_to if current.is_supplement else None,
            added=work.added,
            first_seen=work.first_seen,
        )

    def _with_entries_rejoined(self, works: list[Work]) -> list[Work]:
        """An entry whose PDF has been renamed or moved goes on describing that PDF."""
        without_file = {index for index, work in enumerate(works) if _has_lost_its_file(work)}
        if not without_file:
            return works
        claims = sorted(self._claims([_identity(work) for work in works]))
        with_file: dict[str, Work] = {}
        for claim in claims:
            if not claim.by_hint and works[claim.index].has_file:
                with_file.setdefault(claim.doc_id, works[claim.index])
        joined = set()
        for claim in claims:
            if claim.index in without_file and claim.index not in joined and claim.doc_id in with_file:
                with_file[claim.doc_id].items += works[claim.index].items
                joined.add(claim.index)
        return [work for index, work in enumerate(works) if index not in joined]

    def _claims(self, identities: list[Identity]) -> set[Claim]:
        owners: dict[str, list[str]] = defaultdict(list)
        for doc_id, known in self.known.items():
            for key in (*known.proofs, *known.portable_hints):
                owners[key].append(doc_id)
        age = {doc_id: position for position, doc_id in enumerate(self.known)}
        claims = set()
        for index, current in enumerate(identities):
            proven = {doc_id for key in current.proofs for doc_id in owners.get(key, ())}
            hinted = {doc_id for key in current.portable_hints for doc_id in owners.get(key, ())} - proven
            plausible = {doc_id for doc_id in hinted if _may_be_same_paper(current, self.known[doc_id])}
            for doc_id in proven | plausible:
                known = self.known[doc_id]
                claim = Claim(
                    by_hint=doc_id in hinted,
                    by_supplement=current.is_supplement,
                    absent=not known.present,
                    other_visibility=known.private != current.private,
                    age=age[doc_id],
                    index=index,
                    doc_id=doc_id,
                )
                claims.add(claim)
        return claims


def _identity(work: Work) -> Identity:
    items = work.items
    proofs = [key for item in items for key in item.proofs]
    proofs += [item.reading.key for item in items if item.reading and item.file]
    hints = []
    for item in items:
        hints += item.identifiers + version_hints(item)
        hints += [hint for reference in item.references for hint in reference.hints]
        if item.file:
            hints.append(item.source)
    titles = [title for item in items for title in item.titles] or [items[0].file_name]
    added = max(item.added for item in items)
    return Identity(
        distinct(proofs), distinct(hints), distinct(titles), work.private, added=added, is_supplement=work.is_supplement
    )


def _has_lost_its_file(work: Work) -> bool:
    """Whether it is an entry whose PDF is not where it says, or one that is too damaged to say."""
    is_damaged = any(reference.metadata == Metadata(origin="bibtex") for reference in work.references)
    return not work.has_file and (is_damaged or any(item.missing_files for item in work.items))


def _may_be_same_paper(current: Identity, known: Identity) -> bool:
    """Whether a shared hint is enough.

    A shared path or entry can cross from private to public, or from a paper to a supplement. An identifier cannot.
    """
    identifiers = set(current.hints) - set(current.paths)
    known_identifiers = set(known.hints) - set(known.paths)
    if identifiers and known_identifiers and identifiers.isdisjoint(known_identifiers):
        return False
    shared_places = set(current.portable_hints).intersection(known.portable_hints) - identifiers
    is_same_sort = current.private == known.private and current.is_supplement == known.is_supplement
    if not (is_same_sort or shared_places):
        return False
    is_version = any(hint.startswith(VERSION_OF) for hint in identifiers & known_identifiers)
    return is_version or any_titles_agree(current.titles, known.titles)
