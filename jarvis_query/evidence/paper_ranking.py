"""Ranking whole papers for a sentence. A paper is cited for what it is about, which no single chunk shows."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from tantivy import Occur, Query

from jarvis_core.snapshot.keywords import schema
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.search.keywords import KeywordSearch, Scores
from jarvis_query.search.ranking import Ranker
from jarvis_query.search.selection import Selection
from jarvis_query.search.vectors import nearest

_DEPTH = 300
_CANDIDATES = 30
_MOST_TERMS = 60
_MOST_MATCHES = 5000
_OPENING = 3
"""How many chunks hold a paper's title and abstract."""
_CHUNKS_KEPT = 3
# The weights of a paper's best chunk and of its opening, by keywords and by meaning, and of all its words and pairs.
_BEST_BY_KEYWORDS = 1.5
_OPENING_BY_KEYWORDS = 1.5
_BEST_BY_MEANING = 2.5
_OPENING_BY_MEANING = 2.0
_WORDS = 2.5
_PAIRS = 1.0
# BM25's parameters.
_SATURATION = 1.5
_LENGTH_EFFECT = 0.75


@dataclass(frozen=True)
class RankedPaper:
    score: float
    rows: list[int]
    """Its closest chunks, best first."""


def rank_papers(ranker: Ranker, selection: Selection, limit: int) -> list[RankedPaper]:
    """At least the best `limit` of the selection's documents that match at all, best first."""
    snapshot = ranker.snapshot
    depth = max(_DEPTH, 10 * limit)
    by_keywords = _scaled(snapshot, KeywordSearch(snapshot, ranker.query, selection).bm25(depth), depth)
    closest = {} if ranker.vector is None else nearest(snapshot, ranker.vector, selection.rows, depth, ranker.graph)
    by_meaning = _scaled(snapshot, closest, depth=0)
    rows_by_paper: dict[int, list[int]] = {}
    for row in sorted(by_keywords | by_meaning, key=lambda row: -by_keywords.get(row, 0) - by_meaning.get(row, 0)):
        rows_by_paper.setdefault(snapshot.first_row(row), []).append(row)
    scores = {}
    for first_row, rows in rows_by_paper.items():
        opening = [row for row in rows if row < first_row + _OPENING]
        scores[first_row] = (
            _BEST_BY_KEYWORDS * _best(by_keywords, rows)
            + _OPENING_BY_KEYWORDS * _best(by_keywords, opening)
            + _BEST_BY_MEANING * _best(by_meaning, rows)
            + _OPENING_BY_MEANING * _best(by_meaning, opening)
        )
    candidates = sorted(sorted(scores, key=lambda first_row: -scores[first_row])[:_CANDIDATES])
    if candidates:
        for first_row, score in zip(candidates, _whole_text_scores(ranker, selection, candidates), strict=True):
            scores[first_row] += float(score)
    papers = [RankedPaper(scores[first_row], rows[:_CHUNKS_KEPT]) for first_row, rows in rows_by_paper.items()]
    return sorted(papers, key=lambda paper: -paper.score)


def _best(scores: Scores, rows: list[int]) -> float:
    return max((scores.get(row, 0) for row in rows), default=0)


def _scaled(snapshot: Snapshot, scores: Scores, depth: int) -> Scores:
    """The scores from 0 to 1, without reference lists. If there are fewer than `depth`, the next would be zero."""
    kept = {row: score for row, score in scores.items() if not snapshot.is_reference[row]}
    high = max(kept.values(), default=0)
    low = min(kept.values(), default=0) if len(scores) >= depth else 0
    return {row: (score - low) / (high - low) if high > low else 1.0 for row, score in kept.items()}


def _whole_text_scores(ranker: Ranker, selection: Selection, first_rows: list[int]) -> NDArray[np.float64]:
    """BM25 with each candidate paper as one text, for the sentence's words and for its pairs of words."""
    snapshot, query = ranker.snapshot, ranker.query
    among = Query.const_score_query(Query.term_set_query(schema(), "document", first_rows), 0)
    narrowed = replace(selection, clauses=(*selection.clauses, (Occur.Must, among)))
    keywords = query.keywords[:_MOST_TERMS]
    pairs = [list(pair) for pair in dict.fromkeys(pairwise(query.terms)) if set(pair) <= set(keywords)]
    with_word = [KeywordSearch(snapshot, replace(query, keywords=[word]), narrowed) for word in keywords]
    with_pair = [KeywordSearch(snapshot, replace(query, terms=pair), narrowed) for pair in pairs[:_MOST_TERMS]]
    sizes = _count_by_paper(snapshot, np.flatnonzero(np.isin(snapshot.rows["document"], first_rows)), first_rows)
    words = _bm25(snapshot, [search.bm25(_MOST_MATCHES) for search in with_word], first_rows, sizes)
    phrases = _bm25(snapshot, [search.worded(_MOST_MATCHES) for search in with_pair], first_rows, sizes)
    return _WORDS * words + _PAIRS * phrases


def _bm25(
    snapshot: Snapshot, matches: list[Scores], first_rows: list[int], sizes: NDArray[np.int64]
) -> NDArray[np.float64]:
    """A score for each paper, the best being 1. A term's frequency is the number of chunks that have it."""
    scores = np.zeros(len(first_rows))
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * sizes / sizes.mean())
    for rows in matches:
        frequency = _count_by_paper(snapshot, np.array(list(rows), int), first_rows)
        holders = np.count_nonzero(frequency)
        scores += np.log(1 + (len(first_rows) - holders + 0.5) / (holders + 0.5)) * frequency / (frequency + damping)
    return np.asarray(scores / (scores.max() or 1))


def _count_by_paper(snapshot: Snapshot, rows: NDArray[np.int64], first_rows: list[int]) -> NDArray[np.int64]:
    """How many of the rows each paper has, apart from its reference list. `first_rows` is in order."""
    own = rows[~snapshot.is_reference[rows]]
    return np.bincount(np.searchsorted(first_rows, snapshot.rows["document"][own]), minlength=len(first_rows))
