"""One score per chunk: keywords and vectors fused to 0–1, plus a bonus for the query's own wording."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import coverage
from jarvis_query.search.keywords import KeywordSearch, Scores
from jarvis_query.search.query import ParsedQuery
from jarvis_query.search.reading import Weights, rarities
from jarvis_query.search.selection import Selection
from jarvis_query.search.vectors import Graph, Vector, nearest

DEPTH = 100
# A bonus outranks any fused score of the tier below.
SAME_STEMS = 1.0
SAME_WORDS = 2.0
NAMED = 3.0
_REFERENCE_WEIGHT = 0.4
_REFERENCES_PROMOTED = 2
_TEXTS_READ = 20
_SENTENCE_TERMS = 6
_MOST_OF_SENTENCE = 0.45
_BEYOND_TITLE = 0.2
_MAX_ADMITTED = 5000


@dataclass(frozen=True)
class Scored:
    row: int
    fused: float
    bonus: float = 0
    keyword: float | None = None
    dense: float | None = None
    weak: bool = False

    @property
    def score(self) -> float:
        return self.fused + self.bonus


@dataclass(frozen=True)
class Ranker:
    snapshot: Snapshot
    query: ParsedQuery
    vector: Vector | None
    graph: Graph | None = None
    hybrid: bool = True
    unrelated: Vector | None = None
    """The vector of a query on no subject of the library's. It shows how close any passage is to any query."""

    @cached_property
    def weights(self) -> Weights:
        return rarities(self.snapshot, self.query.keywords)

    def rank(self, selection: Selection, depth: int = DEPTH) -> list[Scored]:
        keywords = KeywordSearch(self.snapshot, self.query, selection)
        bm25 = keywords.bm25(depth)
        dense = self._dense(keywords, selection, depth)
        # A list of keyword matches shorter than the depth is complete, so the next best score is zero.
        matched = _normalised(bm25, floor=0 if len(bm25) < depth else None)
        if not self.hybrid and self.vector is not None:
            # Keywords stand in only for the chunks that have no vector.
            fused = {row: score for row, score in matched.items() if self._lacks_vector(row)} | _normalised(dense)
            bonuses: Scores = {}
        else:
            fused = self._fuse(matched, _normalised(dense))
            bonuses = self._bonuses(keywords, fused, bm25, depth)
        rows = list(fused | bonuses)
        if self.query.phrases:
            titled = keywords.titled(depth)
            rows = [row for row in rows if row in titled or self._has_phrases(row)]
        scored = (Scored(row, fused.get(row, 0), bonuses.get(row, 0), bm25.get(row), dense.get(row)) for row in rows)
        return sorted(scored, key=lambda chunk: (-chunk.score, chunk.row))

    def _dense(self, keywords: KeywordSearch, selection: Selection, depth: int) -> Scores:
        if self.vector is None:
            return {}
        rows = selection.rows
        if keywords.is_strict:
            rows = np.zeros(len(rows), bool)
            rows[keywords.admitted(_MAX_ADMITTED)] = True
        return nearest(self.snapshot, self.vector, rows, depth, self.graph)

    def _fuse(self, bm25: Scores, dense: Scores) -> Scores:
        fused = {}
        cited = 0
        for row in bm25 | dense:
            if self._is_reference(row):
                # Fifty papers that cite one title are one finding, so each further list counts for less.
                cited += 1
                fused[row] = _REFERENCE_WEIGHT * bm25.get(row, 0) / cited
            elif self.vector is None or self.snapshot.slots[row] < 0:
                fused[row] = bm25[row]
            else:
                fused[row] = (bm25.get(row, 0) + dense.get(row, 0)) / 2
        return fused

    def _bonuses(self, keywords: KeywordSearch, fused: Scores, bm25: Scores, depth: int) -> Scores:
        squash = self.snapshot.analyser.squash
        wanted = squash(self.query.text)
        is_sentence = len(self.query.terms) >= _SENTENCE_TERMS
        worded = sorted(keywords.worded(depth), key=lambda row: (self._is_reference(row), -fused.get(row, 0)))
        bonuses = dict.fromkeys([*worded, *keywords.described(depth)], SAME_STEMS)
        rows_to_read = worded[:_TEXTS_READ]
        if is_sentence:
            rows_to_read += list(bm25)[:_TEXTS_READ]
        for row in dict.fromkeys(rows_to_read):
            # A pasted sentence has the PDF's hyphens and footnote marks, and may run over a chunk's end.
            share = coverage(wanted, squash(self.snapshot.passage(row).text))
            if share == 1 or (is_sentence and self._is_most_of_sentence(row, share)):
                bonuses[row] = max(bonuses.get(row, 0), SAME_WORDS if share == 1 else share)
        bonuses |= dict.fromkeys(keywords.named(depth), NAMED)
        # A reference list leads only where nothing else has the wording, and then only the best two do.
        best_elsewhere = max((bonus for row, bonus in bonuses.items() if not self._is_reference(row)), default=0)
        cited = sorted(filter(self._is_reference, bonuses), key=lambda row: -bonuses[row] - fused.get(row, 0))
        for position, row in enumerate(cited):
            if position >= _REFERENCES_PROMOTED or bonuses[row] <= best_elsewhere:
                bonuses[row] = 0
            elif is_sentence:
                # Makes up for its lower weight.
                bonuses[row] += 1 - _REFERENCE_WEIGHT
        return bonuses

    def _is_most_of_sentence(self, row: int, share: float) -> bool:
        """Whether this share of the query's wording is a pasted sentence's, and not only the paper's title."""
        if share <= _MOST_OF_SENTENCE:
            return False
        squash = self.snapshot.analyser.squash
        title = self.snapshot.documents_by_row([row])[row].title
        return share > coverage(squash(self.query.text), squash(title)) + _BEYOND_TITLE

    def _has_phrases(self, row: int) -> bool:
        """Whether the chunk has each quoted phrase letter for letter. The index matches only their stems."""
        squash = self.snapshot.analyser.squash
        text = squash(self.snapshot.passage(row).text)
        return all(squash(phrase) in text for phrase in self.query.phrases)

    def _is_reference(self, row: int) -> bool:
        return bool(self.snapshot.is_reference[row])

    def _lacks_vector(self, row: int) -> bool:
        return bool(self.snapshot.slots[row] < 0) and not self._is_reference(row)


def reranked(top: list[Scored], judge: Callable[[list[int]], list[float]]) -> list[Scored]:
    """Blend the fused scores half and half with a reranker's, keeping their range so that the rest stay below."""
    if len(top) < 2:
        return top
    fused = np.array([chunk.fused for chunk in top])
    judged = np.array(judge([chunk.row for chunk in top]))
    above_lowest = max(np.ptp(fused), 0.01) * (judged - judged.min()) / (np.ptp(judged) or 1)
    blended = (fused + fused.min() + above_lowest) / 2
    rescored = [replace(chunk, fused=float(score)) for chunk, score in zip(top, blended, strict=True)]
    return sorted(rescored, key=lambda chunk: -chunk.score)


def _normalised(scores: Scores, floor: float | None = None) -> Scores:
    """The scores scaled so that the highest is 1 and the lowest, or `floor`, is 0.

    Cosines never get a floor: within one paper they are all high, and would then hardly differ.
    """
    if not scores:
        return {}
    high = max(scores.values())
    low = min(scores.values()) if floor is None else floor
    return {row: (score - low) / (high - low) if high > low else 1.0 for row, score in scores.items()}
