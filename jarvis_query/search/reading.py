"""Reading a passage statement by statement, to see how much of a query each has."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import log

from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.analyser import Analyser
from jarvis_query.evidence.statements import Statement, split_statements

Weights = Mapping[str, float]
"""How much each of a query's terms says."""


@dataclass(frozen=True)
class ReadPassage:
    statements: list[Statement]
    terms: list[list[str]]
    """The terms of each statement in order, without stop words. A row's begin with those of its caption and columns."""
    all_terms: frozenset[str]


@lru_cache(maxsize=1024)
def read(text: str, analyser: Analyser) -> ReadPassage:
    statements = split_statements(text)
    terms = [analyser.content_terms(f"{statement.context} {statement.text}") for statement in statements]
    return ReadPassage(statements, terms, frozenset().union(*terms or [analyser.terms(text)]))


def rarities(snapshot: Snapshot, keywords: list[str]) -> Weights:
    """Each term's inverse document frequency, as BM25 has it. A term that the library lacks weighs most."""
    chunks = snapshot.searcher.num_docs
    holders = {term: min(snapshot.searcher.doc_freq("words", term), chunks) for term in keywords}
    return {term: log(1 + (chunks - count + 0.5) / (count + 0.5)) for term, count in holders.items()}


def share(weights: Weights, terms: Collection[str]) -> float:
    """How much of the whole weight these terms have, from 0 to 1."""
    return sum(weights[term] for term in weights.keys() & terms) / (sum(weights.values()) or 1)
