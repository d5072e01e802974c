"""Listing documents while a person types: matching names, sorting, and counting what there is to pick from.

These work on a table in memory, since folding every title in SQL for each key costs more than a key may take.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from heapq import nsmallest
from itertools import chain, filterfalse
from typing import Any

from jarvis_core.model.documents import Document
from jarvis_core.model.identifiers import as_arxiv_id, as_doi, as_pmid, unversioned
from jarvis_core.snapshot.cache import once_per_snapshot
from jarvis_core.snapshot.conditions import FRONTMATTER_KEYS
from jarvis_core.snapshot.filters import Filters, one_of
from jarvis_core.snapshot.queries import filtered_ids
from jarvis_core.snapshot.records import Counts, DocumentList
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.snapshot.tables import Tables
from jarvis_core.text.strings import fold

SORTS = ("title", "author", "year", "venue", "added")
FACETS = ("kind", "tag", "author", "collection", "category", "status")
_MAX_WORDS = 20
_LISTS_KEPT = 32
_PLAIN_PUNCTUATION = str.maketrans("‘’“”‐‑‒–—", "''\"\"-----")

_ENTRIES = """
    SELECT doc_id, kind, state, title, year, venue, citation_key, list_distinct(authors), tags,
        concat_ws(' ', title, array_to_string(authors || aliases, ' '), doi, arxiv_id, pmid, citation_key),
        if(len(people) > 0, people[1].organisation || people[1].family, string_split(authors[1], ' ')[-1]),
        added,
        [p.value FOR p IN properties IF p.key = 'collection'],
        list_distinct([p.value FOR p IN properties IF list_contains($1, p.key)]),
        list_distinct([read_status] || [p.value FOR p IN properties IF p.key = 'status'])
    FROM delta.documents ORDER BY source
"""


@dataclass(frozen=True, kw_only=True)
class Listing:
    """Which documents a list has, and in what order."""

    filters: Filters
    words: str = ""
    """Each must be in a document's title, authors, aliases or identifiers."""
    state: str = ""
    sort: str = "title"
    descending: bool = False


@dataclass(frozen=True, slots=True)
class _Entry:
    doc_id: str
    kind: str
    state: str
    title: str
    year: int | None
    venue: str | None
    citation_key: str | None
    authors: list[str]
    tags: list[str]
    names: str
    """The text in which typed words are looked for. `_entries` folds it."""
    first_surname: str | None
    added: str | None
    collections: list[str]
    categories: list[str]
    statuses: list[str]


_SORT_KEYS: dict[str, Callable[[_Entry], Any]] = {
    "author": lambda entry: fold(entry.first_surname or ""),
    "year": lambda entry: entry.year,
    "venue": lambda entry: fold(entry.venue or ""),
    "added": lambda entry: entry.added,
}
_FACET_VALUES: dict[str, Callable[[_Entry], list[str]]] = {
    "kind": lambda entry: [entry.kind],
    "tag": lambda entry: entry.tags,
    "author": lambda entry: entry.authors,
    "collection": lambda entry: entry.collections,
    "category": lambda entry: entry.categories,
    "status": lambda entry: entry.statuses,
}


def browse(snapshot: Snapshot, listing: Listing, part: slice) -> DocumentList:
    entries = _matching(snapshot, listing)
    return DocumentList(len(entries), _documents(snapshot, entries[part]))


def facet(snapshot: Snapshot, listing: Listing, name: str, typed: str, limit: int) -> Counts:
    """How many of the listed documents have each value that contains the typed words, the most used value first."""
    values_of = _FACET_VALUES[one_of("facet", name, FACETS)]
    counts = Counter(chain.from_iterable(map(values_of, _matching(snapshot, listing))))
    found = list(counts)
    for word in _words(typed):
        found = [value for value in found if word in _comparable(value)]
    most_used = nsmallest(limit, found, key=lambda value: (-counts[value], value.casefold()))
    return {value: counts[value] for value in most_used}


def papers_to_cite(snapshot: Snapshot, typed: str, limit: int) -> list[Document]:
    """The papers that have the text in their names or identifiers.

    First come those whose key begins with it, and then those in which another word does.
    """
    wanted = _comparable(typed)
    papers = [entry for entry in _entries(snapshot.tables) if entry.kind == "paper" and entry.citation_key]

    def order(entry: _Entry) -> tuple[bool, bool, str]:
        key = entry.citation_key or ""
        begins_a_word = f" {wanted}" in f" {entry.names}"
        return not fold(key).startswith(wanted), not begins_a_word, key

    return _documents(snapshot, nsmallest(limit, (entry for entry in papers if wanted in entry.names), key=order))


@once_per_snapshot
def _entries(tables: Tables) -> list[_Entry]:
    """Every document, by title."""
    entries = []
    for row in tables.rows(_ENTRIES, [FRONTMATTER_KEYS["category"]]):
        values = dict(zip(_Entry.__slots__, row, strict=True))
        values["names"] = _comparable(values["names"])
        entries.append(_Entry(**values))
    return sorted(entries, key=lambda entry: fold(entry.title))


@once_per_snapshot
def _recent_lists(tables: Tables) -> dict[str, list[_Entry]]:
    return {}


def _matching(snapshot: Snapshot, listing: Listing) -> list[_Entry]:
    """A list is filtered and sorted once, since it is asked for again with each key and each page."""
    recent = _recent_lists(snapshot.tables)
    key = repr(replace(listing, words=""))
    entries = recent.get(key)
    if entries is None:
        if len(recent) >= _LISTS_KEPT:
            recent.clear()
        entries = recent[key] = _sorted(_filtered(snapshot, listing), listing)
    for word in _words(listing.words):
        entries = [entry for entry in entries if word in entry.names]
    return entries


def _filtered(snapshot: Snapshot, listing: Listing) -> list[_Entry]:
    entries = _entries(snapshot.tables)
    if listing.state:
        entries = [entry for entry in entries if entry.state == listing.state]
    if listing.filters.is_empty:
        return entries
    passing = set(filtered_ids(snapshot, listing.filters))
    return [entry for entry in entries if entry.doc_id in passing]


def _sorted(by_title: list[_Entry], listing: Listing) -> list[_Entry]:
    """Equal values stay in the order of their titles, and documents with no value come last in either direction."""
    sort = one_of("sort", listing.sort, SORTS)
    if sort == "title":
        return by_title[::-1] if listing.descending else by_title
    value_of = _SORT_KEYS[sort]
    with_value = sorted(filter(value_of, by_title), key=value_of, reverse=listing.descending)
    return with_value + list(filterfalse(value_of, by_title))


def _documents(snapshot: Snapshot, entries: list[_Entry]) -> list[Document]:
    doc_ids = [entry.doc_id for entry in entries]
    by_id = {document.doc_id: document for document in snapshot.documents_with_ids(doc_ids)}
    return [by_id[doc_id] for doc_id in doc_ids]


def _words(typed: str) -> list[str]:
    """An identifier may be pasted as a link, and a name as `Curie, Marie`."""
    if pmid := as_pmid(typed):
        return [pmid]
    pasted = (unversioned(as_arxiv_id(word) or "") or as_doi(word) or word for word in typed.split()[:_MAX_WORDS])
    return [_comparable(word).strip(",;") for word in pasted]


def _comparable(text: str) -> str:
    folded = fold(text)
    return folded if folded.isascii() else folded.translate(_PLAIN_PUNCTUATION)
