"""Telling the hits that may answer a query from those that are only the closest.

Fused scores are scaled for each query, so they cannot tell. What counts is how close a passage is in meaning, and how
much of the query's wording it has.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from jarvis_query.search.ranking import SAME_STEMS, Ranker, Scored
from jarvis_query.search.reading import read, share

_WORDING_WEIGHT = 0.5
# The more chunks a library has, the closer the nearest one comes by chance.
_CHUNKS = (20, 2000)
_NEEDED = (0.33, 0.585)
_NEEDED_OF_WORDING_ALONE = 0.37
_RELATED = 0.75
"""The support that a further hit needs, once one has all that is needed."""


def with_weakness(ranker: Ranker, hits: list[Scored]) -> list[Scored]:
    documents = ranker.snapshot.documents_by_row([hit.row for hit in hits])
    supports = [_support(ranker, hit, documents[hit.row].title) for hit in hits]
    is_answered = max(supports, default=0) >= 1
    return [
        replace(hit, weak=not is_answered or support < _RELATED) for hit, support in zip(hits, supports, strict=True)
    ]


def _support(ranker: Ranker, hit: Scored, title: str) -> float:
    """How much suggests that the hit answers the query, where 1 is enough."""
    if hit.bonus >= SAME_STEMS or ranker.query.phrases or ranker.query.only_identifiers:
        return 1
    vector = ranker.snapshot.vector_at(hit.row)
    if vector is None or ranker.vector is None or ranker.unrelated is None:
        return _wording(ranker, hit.row, title) / _NEEDED_OF_WORDING_ALONE
    floor = float(vector @ ranker.unrelated)
    closeness = (float(vector @ ranker.vector) - floor) / (1 - floor)
    needed = _needed(ranker.snapshot.manifest.chunks)
    if closeness >= needed:
        return 1
    return (closeness + _WORDING_WEIGHT * _wording(ranker, hit.row, title)) / needed


@lru_cache(maxsize=1)
def _needed(chunks: int) -> float:
    return float(np.interp(np.log(chunks), np.log(_CHUNKS), _NEEDED))


def _wording(ranker: Ranker, row: int, title: str) -> float:
    """The share of the query that is in a chunk, its headings or its document's title."""
    analyser = ranker.snapshot.analyser
    passage = ranker.snapshot.passage(row)
    names = analyser.terms(f"{title} {passage.section or ''}")
    return share(ranker.weights, read(passage.text, analyser).all_terms.union(names))
