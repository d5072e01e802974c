"""Searching the keyword index. Queries are built from terms, since tantivy's parser raises on everyday text."""

from tantivy import Occur, Query

from jarvis_core.model.documents import Role
from jarvis_core.snapshot.keywords import schema
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.search.query import ParsedQuery
from jarvis_query.search.selection import Selection

Scores = dict[int, float]
"""A score for each row, best first."""


class KeywordSearch:
    def __init__(self, snapshot: Snapshot, query: ParsedQuery, selection: Selection) -> None:
        self._snapshot = snapshot
        self._query = query
        terms = snapshot.analyser.terms
        self._phrases = [terms(text) for text in query.phrases]
        required = [_any(_phrase("text", phrase), _phrase("names", phrase)) for phrase in self._phrases]
        if query.only_identifiers:
            required.append(_any(*(_has_identifier(name, terms(name)) for name in query.identifiers)))
        self.is_strict = bool(required)
        self._clauses = list(selection.clauses)
        self._clauses += [(Occur.Must, Query.const_score_query(clause, 0)) for clause in required]

    def admitted(self, limit: int) -> list[int]:
        """The rows that have the quoted phrases or the identifiers."""
        return list(self._search(Query.all_query(), limit))

    def bm25(self, depth: int) -> Scores:
        words = _any(*(_term("words", term, "freq") for term in self._query.keywords))
        if self.is_strict:
            words = _any(words, Query.const_score_query(Query.all_query(), 0.001))
        return self._uncrowded(words, depth)

    def worded(self, depth: int) -> Scores:
        """The chunks that have the whole query as a phrase, word endings aside."""
        return self._uncrowded(_phrase("text", self._query.terms), depth)

    def described(self, depth: int) -> Scores:
        """The first chunks of documents that have the query in their title, aliases, tags or fields."""
        return self._search(_phrase("names", self._query.terms), depth)

    def titled(self, depth: int) -> Scores:
        """The first chunks of documents that have a quoted phrase in their title, aliases, tags or fields."""
        return self._search(_any(*(_phrase("names", phrase) for phrase in self._phrases)), depth)

    def named(self, depth: int) -> Scores:
        """The first chunks of documents that the query names by identifier, by whole title, or by author."""
        query = self._query
        title = self._snapshot.analyser.squash(query.text)
        ways = [_term("identifiers", name) for name in (*query.identifiers, title)]
        if query.author and max(map(len, query.author)) > 1:
            ways.append(_phrase("authors", query.author, slop=2))
        return self._search(_any(*ways), depth)

    def _uncrowded(self, query: Query, depth: int) -> Scores:
        """The best matches. Where most are reference lists, as for a much-cited title, the best others are added."""
        found = self._search(query, depth)
        cited = sum(self._snapshot.is_reference[list(found)])
        if len(found) == depth and cited > depth / 2:
            others = Query.boolean_query([(Occur.Must, query), (Occur.MustNot, _term("role", int(Role.REFERENCES)))])
            found |= self._search(others, depth)
        return found

    def _search(self, query: Query, limit: int) -> Scores:
        searcher = self._snapshot.searcher
        whole = Query.boolean_query([(Occur.Must, query), *self._clauses]) if self._clauses else query
        hits = searcher.search(whole, limit, count=False).hits
        rows = searcher.fast_field_values("row", [address for _, address in hits])
        return {int(row or 0): score for row, (score, _) in zip(rows, hits, strict=True)}


def _term(field: str, value: str | int, detail: str = "basic") -> Query:
    return Query.term_query(schema(), field, value, detail)


def _phrase(field: str, words: list[str], slop: int = 0) -> Query:
    if len(words) > 1:
        return Query.phrase_query(schema(), field, list(words), slop)
    return _term(field, words[0], "freq") if words else Query.empty_query()


def _has_identifier(identifier: str, words: list[str]) -> Query:
    return _any(_phrase("text", words), _term("identifiers", identifier))


def _any(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])
