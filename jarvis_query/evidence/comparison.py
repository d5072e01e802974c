"""One claim beside one source: how much of the claim each of the source's statements is about."""

import math
from collections.abc import Collection
from functools import cached_property

import numpy as np

from jarvis_query.evidence.claims import Claim
from jarvis_query.evidence.overlap import Shares
from jarvis_query.evidence.source_text import SourceText

_UNKNOWN_WORD = 0.5
"""The weight of a word that the source lacks, against that of its rarest. It is most often the writer's synonym."""
_NEIGHBOUR = 0.5
_SAME_PART = 0.3
_TITLE = 0.5
MEANING = 0.3
"""What the chunk that is nearest in meaning adds to the rank of its statements."""


class Comparison:
    def __init__(self, claim: Claim, source: SourceText, cosines: Shares | None = None) -> None:
        """`cosines` are the claim's with each of the source's parts, and NaN where a part has no vector."""
        self.claim = claim
        self.source = source
        self.terms = sorted(claim.terms)
        self.held = np.zeros((len(self.terms), len(source.places)))
        """For each term and statement, how far the statement has the term."""
        self.stand_ins: dict[str, dict[int, float]] = {}
        """For each of the source's terms, which of the claim's it can stand for, and what it counts for there."""
        for index, term in enumerate(self.terms):
            for variant, share in source.variants(term).items():
                np.maximum(self.held[index], share * source.index.holders(variant), out=self.held[index])
                self.stand_ins.setdefault(variant, {})[index] = share
        self.weights = np.array([self._weight(row) for row in self.held])
        self.meaning = _scaled(cosines)[source.part_numbers] if cosines is not None else np.zeros(len(source.places))
        """From 0 for a statement in a chunk of median closeness to the claim, to 1 in the closest."""
        self._shares: dict[frozenset[str], Shares] = {}

    @cached_property
    def around(self) -> Shares:
        """For each term and statement, how far the term is understood there: from the title, or what stands nearby."""
        around = np.zeros_like(self.held)
        parts = self.source.part_numbers
        in_prose = self.held * ~self.source.is_row
        for row, held, term in zip(around, in_prose, self.terms, strict=True):
            in_part = np.zeros(len(self.source.parts))
            holders = np.flatnonzero(held)
            np.maximum.at(in_part, parts[holders], held[holders])
            row[:] = np.maximum(_SAME_PART * in_part[parts], _TITLE * (term in self.source.title_terms))
        np.maximum(around[:, 1:], _NEIGHBOUR * in_prose[:, :-1], out=around[:, 1:])
        np.maximum(around[:, :-1], _NEIGHBOUR * in_prose[:, 1:], out=around[:, :-1])
        return around

    @cached_property
    def _understood(self) -> Shares:
        return np.maximum(self.held, self.around)

    def shares(self, without: Collection[str] = ()) -> Shares:
        """For each statement, the share of the claim's weighted terms that it has or is understood to have."""
        left_out = frozenset(without)
        if left_out not in self._shares:
            weights = self.weights * [term not in left_out for term in self.terms]
            self._shares[left_out] = np.asarray(weights @ self._understood / (weights.sum() or 1))
        return self._shares[left_out]

    def ranks(self, without: Collection[str] = ()) -> Shares:
        return np.asarray((self.shares(without) + MEANING * self.meaning) * self.source.weights)

    def closest(self, count: int, without: Collection[str] = ()) -> list[int]:
        """The positions of the statements that are most about the claim, best first."""
        ranks = self.ranks(without)
        best = np.argpartition(-ranks, count)[:count] if len(ranks) > count else np.arange(len(ranks))
        return sorted(best.tolist(), key=lambda position: (-ranks[position], position))

    def _weight(self, held: Shares) -> float:
        count = held.sum()
        rarity = math.log(1 + (1 + len(held)) / (1 + max(count, 1)))
        return rarity if count else _UNKNOWN_WORD * rarity


def _scaled(cosines: Shares) -> Shares:
    """Models differ in their range of cosines, so a part is placed between the median part and the best."""
    known = cosines[~np.isnan(cosines)]
    if len(known) < 2 or known.max() == np.median(known):
        return np.zeros(len(cosines))
    median = np.median(known)
    return np.asarray(np.clip(np.nan_to_num((cosines - median) / (known.max() - median)), 0, 1))
