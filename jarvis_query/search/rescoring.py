"""A second look at the best chunks, sentence by sentence and row by row.

A document's place comes from how well its best chunk answers. Which of its chunks comes first is left to `page_choice`.
The weights were fitted on labelled questions.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from jarvis_core.model.documents import Role
from jarvis_query.search.page_choice import fits
from jarvis_query.search.ranking import Ranker, Scored
from jarvis_query.search.reading import read, share

RESCORED = 20
# The weights beside the fused score's 1.
_MEANING = 3.0
_STATEMENT = 1.6
_PAIRS = 0.95


def rescored(ranker: Ranker, ranked: list[Scored]) -> list[Scored]:
    """The chunks in a better order. The best keep the range of their fused scores, so that the rest stay below."""
    snapshot = ranker.snapshot
    top = [chunk for chunk in ranked[:RESCORED] if snapshot.rows["role"][chunk.row] != Role.REFERENCES]
    if len(top) < 2 or not ranker.hybrid:
        return ranked
    meaning = _closeness(ranker, [chunk.row for chunk in top])
    by_document = defaultdict(list)
    for chunk in top:
        by_document[snapshot.first_row(chunk.row)].append(chunk)
    documents = snapshot.documents_at(list(by_document))
    scores: dict[int, float] = {}
    for first_row, chunks in by_document.items():
        best = max(chunk.fused + _MEANING * meaning[chunk.row] + _wording(ranker, chunk.row) for chunk in chunks)
        fit = fits(ranker, chunks, documents[first_row].title) if len(chunks) > 1 else [0.0]
        scores |= {chunk.row: best + own_fit - max(fit) for chunk, own_fit in zip(chunks, fit, strict=True)}
    fused = _in_range(scores, min(chunk.fused for chunk in top), max(chunk.fused for chunk in top))
    reordered = (replace(chunk, fused=fused[chunk.row]) if chunk.row in fused else chunk for chunk in ranked)
    return sorted(reordered, key=lambda chunk: -chunk.score)


def _closeness(ranker: Ranker, rows: list[int]) -> dict[int, float]:
    """Each chunk's cosine with the query, on a scale that models share. A chunk with no vector gets the mean."""
    vectors = {row: vector for row in rows if (vector := ranker.snapshot.vector_at(row)) is not None}
    query, unrelated = ranker.vector, ranker.unrelated
    if query is None or unrelated is None or not vectors:
        return dict.fromkeys(rows, 0)
    spread = 1 - fmean(vector @ unrelated for vector in vectors.values())
    closeness = {row: float(vector @ query) / spread for row, vector in vectors.items()}
    return dict.fromkeys(rows, fmean(closeness.values())) | closeness


def _wording(ranker: Ranker, row: int) -> float:
    """What a chunk gains by having the query's words in one statement, and next to each other."""
    statements = read(ranker.snapshot.passage(row).text, ranker.snapshot.analyser).terms
    best_statement = max((share(ranker.weights, terms) for terms in statements), default=0)
    wanted = set(pairwise(term for term in ranker.query.terms if term in ranker.weights))
    found = wanted.intersection(pair for terms in statements for pair in pairwise(terms))
    return _STATEMENT * best_statement + _PAIRS * len(found) / (len(wanted) or 1)


def _in_range(scores: dict[int, float], low: float, high: float) -> dict[int, float]:
    least, most = min(scores.values()), max(scores.values())
    return {row: high - (high - low) * (most - score) / ((most - least) or 1) for row, score in scores.items()}
