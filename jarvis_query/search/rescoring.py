"""A second look at the best chunks, sentence by sentence and row by row.

A document's place comes from how well its best chunk answers. Which of its chunks comes first is left to `page_choice`.
The weights were fitted on labelled questions.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from jarvis_query.search.keywords import Scores
from jarvis_query.search.page_choice import fits
from jarvis_query.search.ranking import Ranker, Scored
from jarvis_query.search.reading import read, share

RESCORED = 20
# The weights beside the fused score's 1.
_MEANING = 3.4
_STATEMENT = 1.3
_PAIRS = 0.65
_WITHIN_DOCUMENT = 0.55
"""How far the differences between one document's chunks count against other documents."""


def rescored(ranker: Ranker, ranked: list[Scored]) -> list[Scored]:
    """The chunks in a better order. The best keep the range of their fused scores, so that the rest stay below."""
    snapshot = ranker.snapshot
    top = [chunk for chunk in ranked[:RESCORED] if not snapshot.is_reference[chunk.row]]
    if len(top) < 2 or not ranker.hybrid:
        return ranked
    meaning = _closeness(ranker, [chunk.row for chunk in top])
    by_document: dict[int, Scores] = defaultdict(dict)
    for chunk in top:
        by_document[snapshot.first_row(chunk.row)][chunk.row] = chunk.fused + _MEANING * meaning[chunk.row]
    documents = snapshot.documents_at(list(by_document))
    scores: Scores = {}
    for first_row, own in by_document.items():
        best = max(score + _wording(ranker, row) for row, score in own.items())
        fit = fits(ranker, own, documents[first_row].title) if len(own) > 1 else own
        scores |= {row: best - _WITHIN_DOCUMENT * (max(fit.values()) - score) for row, score in fit.items()}
    fused = _in_range(scores, min(chunk.fused for chunk in top), max(chunk.fused for chunk in top))
    reordered = (replace(chunk, fused=fused[chunk.row]) if chunk.row in fused else chunk for chunk in ranked)
    return sorted(reordered, key=lambda chunk: -chunk.score)


def _closeness(ranker: Ranker, rows: list[int]) -> Scores:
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


def _in_range(scores: Scores, low: float, high: float) -> Scores:
    least, most = min(scores.values()), max(scores.values())
    return {row: high - (high - low) * (most - score) / ((most - least) or 1) for row, score in scores.items()}
