"""The numbers of a source that a claimed number may stand for, and how well the subject of each fits the claim's."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from jarvis_query.evidence.agreement import Agreement, agreement, are_alike, rounding_reach
from jarvis_query.evidence.claims import ClaimedNumber
from jarvis_query.evidence.comparison import MEANING, Comparison
from jarvis_query.evidence.mentions import Mention
from jarvis_query.evidence.number_words import word_for
from jarvis_query.evidence.overlap import Shares, overlap_terms
from jarvis_query.evidence.quantities import Form, Hedge, Quantity
from jarvis_query.evidence.units import PERCENT, TIMES

_STATEMENTS_READ = 12
_HOLDERS_READ = 8
# How much a term of the claim says of a number: if it stands far from it, or belongs to another number.
_FAR_IN_CLAIM = 0.2
_ELSEWHERE_IN_CLAIM = 0.05
# How surely a term describes a source's number: from anywhere in its statement, and from outside the statement.
_IN_STATEMENT = 0.55
_AROUND = 0.6
# What is added to a fit for the same noun, label or unit, for each word copied beside the number, and for each other
# number of the claim in the same statement. The first is also what another kind of number loses.
_SAME_KIND = 0.1
_COPIED_WORD = 0.04
_OTHER_NUMBER = 0.15
_MEANING_IN_LEAD = 0.2


@dataclass(frozen=True)
class Candidate:
    position: int
    mention: Mention
    agreement: Agreement
    is_alike: bool
    described: Shares
    """For each of the claim's terms, its weight as far as it describes this number too."""
    shared: float
    """The sum of those: the share of the claimed number's subject that this one has, by words alone."""
    meaning: float
    fit: float

    def lead_over(self, other: "Candidate") -> float:
        """How much better it fits. What only the other has counts double, so that a mixed case gives no lead."""
        lost = float(np.maximum(other.described - self.described, 0).sum())
        return self.fit - other.fit - lost - (MEANING - _MEANING_IN_LEAD) * (self.meaning - other.meaning)


def candidates_for(comparison: Comparison) -> list[list[Candidate]]:
    """For each of the claim's numbers, the source's that have its value or are of its kind, the best fit first."""
    numbers = comparison.claim.numbers
    unranked = [_candidates(comparison, number) for number in numbers]
    holders = [_holders(number, found) for number, found in zip(numbers, unranked, strict=True)]
    ranked = []
    for number, found in zip(numbers, unranked, strict=True):
        others: Counter[int] = Counter()
        for other, positions in zip(numbers, holders, strict=True):
            if other.quantity.value != number.quantity.value:
                others.update(positions)
        raised = [_raised(comparison, candidate, others[candidate.position]) for candidate in found]
        ranked.append(sorted(raised, key=lambda candidate: -candidate.fit))
    return ranked


def _holders(number: ClaimedNumber, candidates: list[Candidate]) -> set[int]:
    """The statements that have the very number, if it is one that few statements would have by chance."""
    if number.mention.is_spread or (number.quantity.digits == 1 and not number.quantity.unit):
        return set()
    return {candidate.position for candidate in candidates if candidate.agreement is Agreement.EXACT}


def _raised(comparison: Comparison, candidate: Candidate, other_numbers: int) -> Candidate:
    if not other_numbers:
        return candidate
    gain = _OTHER_NUMBER * min(other_numbers, 2) * float(comparison.source.weights[candidate.position])
    return replace(candidate, fit=candidate.fit + gain)


def _candidates(comparison: Comparison, number: ClaimedNumber) -> list[Candidate]:
    source = comparison.source
    own_terms = overlap_terms(number.quantity.figure)
    weights = _term_weights(comparison, number.mention, own_terms)
    # A bare value, as in `It is 8.5`, has no subject that could be another.
    bare_bonus = 1 if comparison.claim.terms <= overlap_terms(number.mention.written) else 0
    candidates = []
    for position in _positions(comparison, number.quantity, own_terms):
        for mention in source.mentions(position):
            if _is_another_thing(number, mention):
                continue
            agreed = agreement(number.quantity, mention.quantity)
            is_alike = _is_alike(number.mention, mention)
            if agreed or is_alike:
                described = weights * _described(comparison, mention, position)
                shared = float(described.sum())
                meaning = float(comparison.meaning[position])
                bonus = bare_bonus + _bonus(comparison, number.mention, mention)
                fit = (shared + bonus + MEANING * meaning) * float(source.weights[position])
                candidates.append(Candidate(position, mention, agreed, is_alike, described, shared, meaning, fit))
    return candidates


def _positions(comparison: Comparison, claimed: Quantity, own_terms: set[str]) -> list[int]:
    """The statements closest to the rest of the claim: of all, of those with its figure, and of those near that."""
    source = comparison.source
    value = abs(claimed.value)
    to_share = 0.01 if claimed.dimension == PERCENT else 100
    exact = overlap_terms(f"{value:.10f} {value * to_share:.10f} {claimed.figure} {word_for(value) or ''}")
    reach = rounding_reach(claimed)
    near = source.figures_between(value - reach, value + reach)
    if claimed.dimension == PERCENT:
        near += source.figures_between((value - reach) * to_share, (value + reach) * to_share)
    ranks = comparison.ranks(own_terms)
    positions = set(comparison.closest(_STATEMENTS_READ, own_terms))
    for figures in (exact, set(near) - exact):
        holders = {position for figure in figures for position in source.index.positions(figure)}
        positions.update(sorted(holders, key=lambda position: (-ranks[position], position))[:_HOLDERS_READ])
    return sorted(positions)


def _term_weights(comparison: Comparison, claimed: Mention, own_terms: set[str]) -> Shares:
    """What each of the claim's terms says of this number. The weights sum to 1, unless the claim has no other term."""
    nearness = np.array([claimed.nearness.get(term, 0) for term in comparison.terms])
    shares = np.where(nearness < 0, _ELSEWHERE_IN_CLAIM, _FAR_IN_CLAIM + (1 - _FAR_IN_CLAIM) * nearness)
    weights = comparison.weights * shares * [term not in own_terms for term in comparison.terms]
    return np.asarray(weights / (weights.sum() or 1))


def _described(comparison: Comparison, mention: Mention, position: int) -> Shares:
    """For each of the claim's terms, how surely it describes the source's number."""
    described = _AROUND * comparison.around[:, position]
    for term in comparison.stand_ins.keys() & mention.nearness.keys():
        surety = _IN_STATEMENT + (1 - _IN_STATEMENT) * mention.nearness[term]
        for index, share in comparison.stand_ins[term].items():
            described[index] = max(described[index], share * surety)
    return described


def _bonus(comparison: Comparison, claimed: Mention, stated: Mention) -> float:
    ours, theirs = claimed.quantity, stated.quantity
    variants = comparison.source.variants
    has_noun = any(term in stated.counted or variants(term).keys() & stated.counted for term in claimed.counted)
    has_label = bool(claimed.label & stated.label) or bool(claimed.symbol and claimed.symbol == stated.symbol)
    has_unit = ours.dimension not in (None, PERCENT) and ours.unit == theirs.unit
    is_limit = theirs.in_range or theirs.hedge in (Hedge.OVER, Hedge.UNDER)
    is_point = not ours.in_range and ours.hedge in (Hedge.NONE, Hedge.ABOUT)
    likeness = has_noun + has_label + has_unit - (ours.dimension != theirs.dimension) - (is_limit and is_point)
    copied = _same_words(claimed.before, stated.before) + _same_words(claimed.after, stated.after)
    return _SAME_KIND * likeness + _COPIED_WORD * max(copied - 1, 0)


def _same_words(first: tuple[str, ...], second: tuple[str, ...]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))


def _is_alike(claimed: Mention, stated: Mention) -> bool:
    if claimed.symbol and stated.symbol and claimed.symbol != stated.symbol:
        return False
    # A table often gives its unit where we cannot see it.
    if stated.is_cell and stated.quantity.unit is None and not claimed.quantity.is_year:
        return claimed.quantity.step >= 1 or stated.quantity.step < 1
    is_bare = claimed.quantity.unit is None and not (claimed.counted or claimed.symbol or claimed.quantity.is_year)
    if is_bare and stated.quantity.unit:
        return stated.quantity.form is Form.DIGITS
    return are_alike(claimed.quantity, stated.quantity)


def _is_another_thing(number: ClaimedNumber, stated: Mention) -> bool:
    """Whether the two cannot be one whatever their values, as `21 patients` and `21%`, or `type 2` and `day 2`."""
    claimed = number.mention
    if number.is_name:
        return claimed.label.isdisjoint({*stated.label, *stated.counted, *overlap_terms(stated.written)})
    if claimed.is_count and stated.quantity.step < 1 and claimed.quantity.hedge is Hedge.NONE:
        return True
    pairs = ((claimed, stated), (stated, claimed))
    return any(count.is_count and measure.quantity.dimension not in (None, TIMES) for count, measure in pairs)
