"""Ranking statements against a text by the words and numbers that they share, the rare ones counting most."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jarvis_core.text.analyser import content_terms
from jarvis_query.evidence.statements import Statement

Shares = NDArray[np.float64]
# The analyser would cut `8.5` and `1,250` in two.
_FIGURE = re.compile(r"(?<![\w.^])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?")
_CONTEXT_SHARE = 0.8
"""What a word counts for when a row has it only in its caption or header."""


@dataclass(frozen=True)
class RankedStatement:
    statement: Statement
    score: float
    """The share of the text's weighted terms that the statement has, from 0 to 1."""


def overlap_terms(text: str) -> set[str]:
    """The stems of the text's words, without stop words, and its numbers whole."""
    figures = {figure.replace(",", "") for figure in _FIGURE.findall(text)}
    numbers = {figure.rstrip("0").rstrip(".") if "." in figure else figure for figure in figures}
    return numbers.union(content_terms(_FIGURE.sub(" ", text)))


class StatementIndex:
    """The terms of some statements, so that many texts can be ranked against them."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.statements = statements
        self._own: dict[str, list[int]] = defaultdict(list)
        self._in_context: dict[str, list[int]] = defaultdict(list)
        contexts = {context: overlap_terms(context) for context in {statement.context for statement in statements}}
        for position, statement in enumerate(statements):
            own = overlap_terms(statement.text)
            for term in own:
                self._own[term].append(position)
            for term in contexts[statement.context] - own:
                self._in_context[term].append(position)

    def weight(self, term: str) -> float:
        """A term's weight: the fewer statements have it, the higher."""
        return math.log(1 + (1 + len(self.statements)) / (1 + len(self._own.get(term, ()))))

    @property
    def terms(self) -> set[str]:
        return self._own.keys() | self._in_context.keys()

    def positions(self, term: str) -> list[int]:
        """The statements that have the term, in their own words or in their caption or header."""
        return [*self._own.get(term, ()), *self._in_context.get(term, ())]

    def has(self, term: str) -> bool:
        return term in self._own or term in self._in_context

    def holders(self, term: str) -> Shares:
        """How far each statement has the term: 1 in its own words, less in a caption or header, else 0."""
        held = np.zeros(len(self.statements))
        held[self._own.get(term, [])] = 1
        held[self._in_context.get(term, [])] = _CONTEXT_SHARE
        return held

    def shares(self, weights: Mapping[str, float]) -> Shares:
        """For each statement, the share of the weighted terms that it has."""
        shares = np.zeros(len(self.statements))
        for term in sorted(weights):
            shares += weights[term] * self.holders(term)
        return shares / (sum(weights.values()) or 1)


def rank_statements(
    statements: Sequence[Statement], text: str, weights: Mapping[str, float] | None = None
) -> list[RankedStatement]:
    """All the statements, those that share most with the text first, and equal ones in their own order.

    A term weighs by its rarity among the statements, unless `weights` has it. Its keys are `overlap_terms`.
    """
    index = StatementIndex(statements)
    known = weights or {}
    shares = index.shares({term: known.get(term, index.weight(term)) for term in overlap_terms(text)})
    return [RankedStatement(statements[at], float(shares[at])) for at in np.argsort(-shares, kind="stable")]
