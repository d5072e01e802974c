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
_AGREEMENT = 0.3
_DISLIKE = 0.3
_RESERVED_PLACES = range(4, 40, 5)
_NEARLY_AS_CLOSE = 0.75
_BLOCK = 500


@dataclass(frozen=True)
class Space:
    """Texts as vectors, and as TF-IDF of words and word pairs. A text's first line is its title."""

    vectors: Matrix
    words: Any

    @classmethod
    def of(cls, texts: list[str], vectors: Matrix) -> "Space":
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
    """Rows of a `Space`."""

    library: list[int]
    interests: list[int]
    liked: list[int]
    disliked: list[int]


@dataclass(frozen=True)
class _Match:
    """Of every candidate to some rows."""

    scores: Matrix
    closest: NDArray[np.int_]
    closeness: Matrix


def fit(space: Space, taste: Taste, candidates: list[int]) -> tuple[Matrix, list[int | None]]:
    """Each candidate's score, in standard deviations among the candidates, and the row that it is closest to."""
    own = [_library_match(space, candidates, taste.library)] if taste.library else []
    # Each stated interest is judged by itself, since a phrase is less like any abstract than a paper is.
    stated = [_match(space, candidates, rows, 1) for rows in (*([row] for row in taste.interests), taste.liked) if rows]
    scores = np.zeros(len(candidates), np.float32)
    closest: list[int | None] = [None] * len(candidates)
    if matches := own + stated:
        table = np.stack([match.scores for match in matches])
        scores, named = table.max(axis=0), table.argmax(axis=0)
        if own and stated:
            scores += _AGREEMENT * np.maximum(np.minimum(table[0], table[1:].max(axis=0)), 0)
            # A paper of their own says more than an interest does, wherever there is one that is close.
            named[table[0] > 1] = 0
        closest = [int(matches[which].closest[index]) for index, which in enumerate(named)]
    if taste.disliked:
        # One bad paper lowers its field a little, and what is more like it than like anything good a lot.
        against = np.maximum(_match(space, candidates, taste.disliked, 1).scores, 0)
        scores = scores - _DISLIKE * against - (1 - _DISLIKE) * np.maximum(against - np.maximum(scores, 0), 0)
    return scores, closest


def _library_match(space: Space, candidates: list[int], library: list[int]) -> _Match:
    """Every fifth place is open to a part of the library that no better paper is near: a small interest."""
    match = _match(space, candidates, library, _NEIGHBOURS)
    order = np.argsort(-match.scores, kind="stable")
    ladder, typical = match.scores[order], np.median(space.similarity(candidates[:_BLOCK], library[:_BLOCK]))
    for place in (place for place in _RESERVED_PLACES if place < len(order)):
        above = space.similarity([candidates[index] for index in order[:place]], library) - typical
        served = np.asarray(library)[(above >= above.max(axis=1, keepdims=True) / 2).any(axis=0)]
        closeness = match.closeness[order[place:]] - typical
        best = int(np.argmax(unserved := closeness * ~np.isin(match.closest[order[place:]], served)))
        if unserved[best] > _NEARLY_AS_CLOSE * closeness[0]:
            order[place : place + best + 1] = np.roll(order[place : place + best + 1], 1)
    return replace(match, scores=ladder[np.argsort(order)])


def _match(space: Space, candidates: list[int], rows: list[int], neighbours: int) -> _Match:
    nearest, closest = [], []
    for start in range(0, len(candidates), _BLOCK):
        similarity = space.similarity(candidates[start : start + _BLOCK], rows)
        nearest.append(-np.sort(-similarity, axis=1)[:, :neighbours])
        closest.append(np.asarray(rows)[similarity.argmax(axis=1)])
    table = np.concatenate(nearest)
    raw = table @ (1 / np.arange(2, table.shape[1] + 2, dtype=np.float32))
    return _Match((raw - raw.mean()) / (raw.std() or 1), np.concatenate(closest), table[:, 0])


def _features(text: str) -> list[str]:
    """The title counts twice. No text is without a feature, which the vectoriser would refuse."""
    found = content_terms(text.partition("\n")[0]) + content_terms(text)
    return [*found, *map(" ".join, pairwise(found))] or [""]
