"""The taste model. A paper is scored by the few things of the reader's that it is closest to, not by their average."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer

from jarvis_core.encoders.inference import normalised
from jarvis_core.text.analyser import content_terms

Matrix = NDArray[np.float32]
_NEIGHBOURS = 10
# Shared words give smaller cosines than vectors do.
_WORD_WEIGHT = 2
_AGREEMENT_WEIGHT = 0.3
_DISLIKE_WEIGHT = 0.3
_RESERVED_PLACES = range(4, 40, 5)
_NEARLY_AS_CLOSE = 0.75
_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class TextSpace:
    """Texts as vectors, and as TF-IDF of words and word pairs. A text's first line is its title."""

    vectors: Matrix
    words: Any

    @classmethod
    def of(cls, texts: list[str], vectors: Matrix) -> "TextSpace":
        # Embeddings of any two abstracts are alike, and what tells them apart is what is left without the mean.
        # But in a feed of one field the mean is that field, so the plain vectors count too, at a like scale.
        centred = vectors - vectors.mean(axis=0)
        spread = max(float(np.linalg.norm(centred, axis=1).mean()), 1e-3)
        words = TfidfVectorizer(analyzer=_features, sublinear_tf=True, dtype=np.float32).fit_transform(texts)
        return cls((np.hstack([normalised(centred), vectors / spread]) / 2**0.5).astype(np.float32), words)

    def similarity(self, rows: list[int], others: list[int]) -> Matrix:
        shared = (self.words[rows] @ self.words[others].T).toarray()
        return np.asarray(self.vectors[rows] @ self.vectors[others].T + _WORD_WEIGHT * shared)


@dataclass(frozen=True)
class Taste:
    """The rows of a `TextSpace` that show the reader's taste, by the kind of evidence that they are."""

    library: list[int]
    interests: list[int]
    liked: list[int]
    disliked: list[int]


@dataclass(frozen=True)
class _Match:
    """How well each candidate matches one set of the reader's rows."""

    scores: Matrix
    """Each candidate's score, in standard deviations among the candidates."""
    closest: NDArray[np.int_]
    """The row that each candidate is most similar to."""
    closeness: Matrix
    """Each candidate's similarity to that row."""


def score_candidates(space: TextSpace, taste: Taste, candidates: list[int]) -> tuple[Matrix, list[int | None]]:
    """Each candidate's score, in standard deviations among the candidates, and the row that it is closest to."""
    library_matches = [_library_match(space, candidates, taste.library)] if taste.library else []
    # Each stated interest is judged by itself, since a phrase is less like any abstract than a paper is.
    stated_matches = [_match(space, candidates, [row], neighbours=1) for row in taste.interests]
    if taste.liked:
        stated_matches.append(_match(space, candidates, taste.liked, neighbours=1))
    scores = np.zeros(len(candidates), np.float32)
    closest: list[int | None] = [None] * len(candidates)
    if matches := library_matches + stated_matches:
        table = np.stack([match.scores for match in matches])
        scores = table.max(axis=0)
        best_match = table.argmax(axis=0)
        if library_matches and stated_matches:
            library_scores = table[0]
            stated_scores = table[1:].max(axis=0)
            scores += _AGREEMENT_WEIGHT * np.maximum(np.minimum(library_scores, stated_scores), 0)
            # A paper of their own says more than an interest does, wherever there is one that is close.
            best_match[library_scores > 1] = 0
        closest = [int(matches[which].closest[index]) for index, which in enumerate(best_match)]
    if taste.disliked:
        # One bad paper lowers its field a little, and what is more like it than like anything good a lot.
        dislike = np.maximum(_match(space, candidates, taste.disliked, neighbours=1).scores, 0)
        excess_dislike = np.maximum(dislike - np.maximum(scores, 0), 0)
        scores = scores - _DISLIKE_WEIGHT * dislike - (1 - _DISLIKE_WEIGHT) * excess_dislike
    return scores, closest


def _library_match(space: TextSpace, candidates: list[int], library: list[int]) -> _Match:
    """Match the candidates to the library, so that a small interest is not crowded out by a large one.

    Every fifth place is open to a candidate from a part of the library that no better candidate is near.
    """
    match = _match(space, candidates, library, _NEIGHBOURS)
    order = np.argsort(-match.scores, kind="stable")
    score_by_place = match.scores[order]
    typical = np.median(space.similarity(candidates[:_ROWS_AT_ONCE], library[:_ROWS_AT_ONCE]))
    for place in _RESERVED_PLACES:
        if place >= len(order):
            break
        better = [candidates[index] for index in order[:place]]
        similarity = space.similarity(better, library) - typical
        is_near = similarity >= similarity.max(axis=1, keepdims=True) / 2
        covered_rows = np.asarray(library)[is_near.any(axis=0)]

        rest = order[place:]
        closeness = match.closeness[rest] - typical
        uncovered_closeness = np.where(np.isin(match.closest[rest], covered_rows), 0, closeness)
        best = int(np.argmax(uncovered_closeness))
        if uncovered_closeness[best] > _NEARLY_AS_CLOSE * closeness[0]:
            # The best moves up to this place, and those that it passes move down by one.
            order[place : place + best + 1] = np.roll(order[place : place + best + 1], 1)
    return replace(match, scores=score_by_place[np.argsort(order)])


def _match(space: TextSpace, candidates: list[int], rows: list[int], neighbours: int) -> _Match:
    """Score each candidate by its similarities to its nearest `neighbours` among the rows, weighted 1/2, 1/3, …"""
    nearest = []
    closest = []
    for start in range(0, len(candidates), _ROWS_AT_ONCE):
        similarity = space.similarity(candidates[start : start + _ROWS_AT_ONCE], rows)
        nearest.append(-np.sort(-similarity, axis=1)[:, :neighbours])
        closest.append(np.asarray(rows)[similarity.argmax(axis=1)])
    table = np.concatenate(nearest)
    raw = table @ (1 / np.arange(2, table.shape[1] + 2, dtype=np.float32))
    return _Match((raw - raw.mean()) / (raw.std() or 1), np.concatenate(closest), table[:, 0])


def _features(text: str) -> list[str]:
    """A text's words and word pairs, with the title's twice. Never empty, which the vectoriser would refuse."""
    found = content_terms(text.partition("\n")[0]) + content_terms(text)
    return [*found, *map(" ".join, pairwise(found))] or [""]
