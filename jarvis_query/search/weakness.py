"""Telling the hits that may answer a query from those that are only the closest.

Fused scores are scaled for each query, so they cannot tell. What counts is how close a passage is in meaning, and how
much of the query's wording it has.
"""

from dataclasses import replace

import numpy as np

from jarvis_query.search.ranking import SAME_STEMS, Ranker, Scored
from jarvis_query.search.reading import read, share

UNRELATED_QUERIES = ["Where can I buy a cheap umbrella?", "Who won the football match?", "When is the rent due?"]
"""Some models give any two texts a cosine of 0.7, and others one of 0. These show which, for the model in use."""
_WORDING_WEIGHT = 0.5
# The more chunks a library has, the closer the nearest one comes by chance.
_CHUNKS = (20, 2000)
_NEEDED = (0.33, 0.585)
_NEEDED_OF_WORDING_ALONE = 0.37
_RELATED = 0.75
"""The support that a further hit needs, once one has all that is needed."""


def with_weakness(ranker: Ranker, hits: list[Scored]) -> list[Scored]:
    supports = [_support(ranker, hit) for hit in hits]
    is_answered = max(supports, default=0) >= 1
    return [
        replace(hit, weak=not is_answered or support < _RELATED) for hit, support in zip(hits, supports, strict=True)
    ]


def _support(ranker: Ranker, hit: Scored) -> float:
    """How much suggests that the hit answers the query, where 1 is enough."""
    if hit.bonus >= SAME_STEMS or ranker.query.phrases or ranker.query.only_identifiers:
        return 1
    wording = share(ranker.weights, _terms_at(ranker, hit.row))
    vector = ranker.snapshot.vector_at(hit.row)
    if vector is None or ranker.vector is None or ranker.unrelated is None:
        return wording / _NEEDED_OF_WORDING_ALONE
    floor = float(vector @ ranker.unrelated)
    closeness = (float(vector @ ranker.vector) - floor) / (1 - floor)
    needed = np.interp(np.log(ranker.snapshot.manifest.chunks), np.log(_CHUNKS), _NEEDED)
    return float((closeness + _WORDING_WEIGHT * wording) / needed)


def _terms_at(ranker: Ranker, row: int) -> set[str]:
    """The terms of a chunk, of its headings and of its document's title."""
    snapshot = ranker.snapshot
    passage = snapshot.passage(row)
    names = f"{snapshot.documents_by_row([row])[row].title} {passage.section or ''}"
    return {*read(passage.text, snapshot.analyser).all_terms, *snapshot.analyser.terms(names)}
