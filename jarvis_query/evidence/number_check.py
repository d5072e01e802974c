"""Comparing a claimed number with those of a source: is there one of that value, and is it of the same thing?

The best candidate that agrees is the match. A rival has another value, and may be what the claim gets wrong.
"""

import math
import re
from dataclasses import dataclass
from itertools import combinations, pairwise

from jarvis_query.evidence.agreement import Agreement, agreement, is_cut_short, meets_bound
from jarvis_query.evidence.candidates import Candidate, candidates_for
from jarvis_query.evidence.claims import ClaimedNumber
from jarvis_query.evidence.comparison import Comparison
from jarvis_query.evidence.findings import Finding, Outcome
from jarvis_query.evidence.mix_ups import DOUBTING_LEAD_TOGETHER, are_together, crossed, rightful_owner
from jarvis_query.evidence.overlap import overlap_terms
from jarvis_query.evidence.quantities import Form, Hedge, Quantity
from jarvis_query.evidence.units import PERCENT
from jarvis_query.evidence.vocabulary import DOWN


@dataclass(frozen=True)
class _Limits:
    least_fit: float
    """Below this, a match is taken for a coincidence."""
    sure_fit: float
    """From this, a match bears the number out."""
    doubting_lead: float
    """A rival that fits better by this much withholds the tick."""
    clear_lead: float
    """A rival with this lead is the paper's own value."""


# The more digits agree, the less likely is a coincidence, and the less the subject has to show.
_BY_DIGITS = (
    _Limits(0.4, 0.6, 0, 0.15),
    _Limits(0.35, 0.5, 0.05, 0.25),
    _Limits(0.22, 0.4, 0.1, 0.35),
    _Limits(0.05, 0.3, 0.15, 0.3),
)
_CLEAR_LEAD_TOGETHER = 0.04
_WIDE_LEAD_TOGETHER = 0.15
_RIVALS_TRIED = 8
_RIVAL_FIT = 0.45
_LEAST_SHARE = 0.1
_RIVAL_SHARE = 0.4
_OWNER_SHARE = 0.6
_RIVAL_FIT_FOR_OWN = 0.8
_COPIED_FIT = 0.9
_WIDEST_ERROR = 12
"""A number that is this many times larger or smaller is of something else, unless its sentence was copied."""
_COUNTED_AT_A_GLANCE = 4
_NEARLY = 0.05
_SLIP_PER_DIGIT = 0.12
_SIGN_WORDS = DOWN | overlap_terms("negative minus inverse below difference save avoid")
_CHANGE = re.compile(r"\b(?:by|more|less|fewer|\w+er than|earlier|later|improv|reduc|increas|decreas|differen)")


def check_numbers(comparison: Comparison) -> list[Finding]:
    """A finding for each of the claim's numbers."""
    numbers = comparison.claim.numbers
    candidates = candidates_for(comparison)
    matches = [_match(found) for found in candidates]
    spoken_for = {id(match.mention) for match in matches if match}
    findings = []
    for number, found, match in zip(numbers, candidates, matches, strict=True):
        others = [rival for rival in found if _is_rival(number, rival)]
        rivals = [rival for rival in others if id(rival.mention) not in spoken_for]
        if match is None:
            findings.append(_unmatched(comparison, number, rivals))
            continue
        finding = _matched(comparison, number, match, rivals)
        owner = rightful_owner(comparison.claim, number, match, others)
        findings.append(_disowned(number, match, owner) if owner and finding.outcome >= Outcome.UNSURE else finding)
    matched = {index: match for index, match in enumerate(matches) if match}
    for first, second in combinations(matched, 2):
        pair = (numbers[first], numbers[second])
        swapped = crossed(comparison, pair, (matched[first], matched[second]), (candidates[first], candidates[second]))
        for index, finding in zip((first, second), swapped, strict=False):
            findings[index] = min(finding, findings[index], key=lambda found: found.outcome)
    return findings


def _match(candidates: list[Candidate]) -> Candidate | None:
    agreeing = [candidate for candidate in candidates if candidate.agreement]
    return max(agreeing, key=lambda candidate: candidate.fit + 0.05 * candidate.agreement, default=None)


def _is_rival(number: ClaimedNumber, candidate: Candidate) -> bool:
    claimed, stated = number.quantity, candidate.mention.quantity
    if candidate.agreement or not candidate.is_alike or candidate.mention.is_spread != number.mention.is_spread:
        return False
    # The share that `3 of 12` works out to is no value that the source gives.
    if stated.form is Form.FRACTION and stated.figure[0].isdigit():
        return False
    is_in_reach = abs(claimed.value) / _WIDEST_ERROR <= abs(stated.value) <= abs(claimed.value) * _WIDEST_ERROR
    # Prose is full of `one`, `two` and `three`, and of names such as `4-carene`.
    if not stated.unit and (candidate.mention.is_prefix or (stated.form is Form.WORDS and stated.value <= 3)):
        return is_in_reach and bool(number.mention.counted & candidate.mention.counted)
    has_symbol = bool(number.mention.symbol) and number.mention.symbol == candidate.mention.symbol
    return is_in_reach or has_symbol or candidate.fit >= _COPIED_FIT


def _matched(comparison: Comparison, number: ClaimedNumber, match: Candidate, rivals: list[Candidate]) -> Finding:
    digits = _telling_digits(number.quantity, match)
    limits = _BY_DIGITS[digits]
    leaders = []
    doubters = []
    # The `3 times` beside an odds ratio of 3.42 is the same value, rounded.
    rivals = [rival for rival in rivals if not agreement(rival.mention.quantity, match.mention.quantity)]
    for rival in rivals[:_RIVALS_TRIED]:
        is_beside = are_together(comparison, rival, match)
        lead = rival.lead_over(match)
        leads = lead > (_CLEAR_LEAD_TOGETHER if is_beside else limits.clear_lead)
        is_on_subject = rival.shared >= _RIVAL_SHARE or (is_beside and lead >= _WIDE_LEAD_TOGETHER)
        if leads and is_on_subject and not _is_nearly(number.quantity, rival):
            leaders.append(rival)
        if rival.fit - match.fit > (DOUBTING_LEAD_TOGETHER if is_beside else limits.doubting_lead):
            doubters.append(rival)
    if leaders:
        return _unmatched(comparison, number, leaders)
    # In one passage, a number of the right value is no coincidence.
    is_passage = comparison.source.is_short
    is_outdone = not match.shared or any(rival.fit >= match.fit for rival in rivals)
    if match.fit < limits.least_fit and is_outdone and not is_passage:
        return _unmatched(comparison, number, rivals)
    theirs = match.mention.written
    if doubters:
        doubt = f"{{source}} has {theirs}, but its {doubters[0].mention.written} fits this sentence as well."
    elif match.fit < (_BY_DIGITS[-1] if is_passage else limits).sure_fit or not _shares_subject(match):
        doubt = f"{{source}} has {theirs}, but not clearly of the same thing."
    elif _lacks_percent_sign(number.quantity, match):
        doubt = f"{{source}} has {theirs} with no percent sign, and the sentence has {number.mention.written}."
    elif _has_other_sign(comparison, number.quantity, match):
        return Finding(Outcome.DIFFERS, match.position, match.fit, match.mention.written)
    else:
        return Finding(Outcome.BORNE_OUT, match.position, match.fit + digits)
    return Finding(Outcome.UNSURE, match.position, match.fit + digits, doubt=doubt)


def _shares_subject(match: Candidate) -> bool:
    """Some chunk is always the nearest in meaning, so that alone earns no tick. A bare value has no words to share."""
    return match.shared >= _LEAST_SHARE or match.fit >= _COPIED_FIT


def _disowned(number: ClaimedNumber, match: Candidate, owner: Candidate) -> Finding:
    """The finding for a number that the source gives of something else, beside the value for the claim's subject."""
    if owner.shared >= _OWNER_SHARE and not number.may_be_own:
        return Finding(Outcome.DIFFERS, owner.position, owner.fit, owner.mention.written)
    doubt = f"{{source}} has {match.mention.written}, but its {owner.mention.written} fits this sentence as well."
    return Finding(Outcome.UNSURE, owner.position, owner.fit, doubt=doubt)


def _lacks_percent_sign(claimed: Quantity, match: Candidate) -> bool:
    """Whether it is `0.87%` for a sentence's 0.87, which is more likely 87%."""
    stated = match.mention.quantity
    is_same_figure = math.isclose(claimed.value, stated.value) and abs(stated.value) < 1
    return is_same_figure and claimed.dimension == PERCENT and stated.unit is None and not match.mention.is_cell


def _telling_digits(claimed: Quantity, match: Candidate) -> int:
    """How many digits agree that could have differed, up to three."""
    if claimed.is_year:
        return 2
    digits = claimed.digits + (abs(claimed.value) >= 1000) - (match.agreement is not Agreement.EXACT)
    return min(digits, len(_BY_DIGITS) - 1)


def _is_nearly(claimed: Quantity, rival: Candidate) -> bool:
    return claimed.hedge is Hedge.ABOUT and math.isclose(claimed.value, rival.mention.quantity.value, rel_tol=_NEARLY)


def _unmatched(comparison: Comparison, number: ClaimedNumber, rivals: list[Candidate]) -> Finding:
    """The finding for a number that the source does not give for this subject."""
    claimed, written = number.quantity, number.mention.written
    rival = max(rivals, key=lambda other: other.fit + _resemblance(claimed, other.mention.quantity), default=None)
    if claimed.is_year and claimed.value == comparison.source.year:
        return Finding(Outcome.BORNE_OUT)
    # Of a `p < 0.05`, only another `p` can tell.
    symbol = number.mention.symbol
    bounded = next((other for other in rivals if symbol and other.mention.symbol == symbol), rival)
    if bounded and _is_loosely_bounded(number, bounded):
        doubt = f"{{source}} has {bounded.mention.written}, which is within the bound of {written} but far from it."
        return Finding(Outcome.UNSURE, bounded.position, bounded.fit, doubt=doubt)
    if rival and rival.fit >= _RIVAL_FIT and is_cut_short(claimed, rival.mention.quantity):
        doubt = f"{{source}} has {rival.mention.written}, which does not round to {written}."
        return Finding(Outcome.UNSURE, rival.position, rival.fit, doubt=doubt)
    position = rival.position if rival and _is_the_rest(claimed, rival) else _change_at(comparison, claimed)
    if position is not None:
        doubt = f"{{source}} does not state {written}, though it can be worked out from its numbers."
        return Finding(Outcome.UNSURE, position, doubt=doubt)
    least_fit = _RIVAL_FIT_FOR_OWN if number.may_be_own and not number.is_name else _RIVAL_FIT
    if rival and _is_meant(claimed, rival, least_fit):
        return Finding(Outcome.DIFFERS, rival.position, rival.fit, rival.mention.written)
    if number.may_be_own:
        return Finding(Outcome.UNSURE, doubt=f"{{source}} does not give “{written}”, which may be the writer's own.")
    # A paper often lists a few things without saying how many they are.
    if claimed.unit is None and claimed.step == 1 and 0 < claimed.value <= _COUNTED_AT_A_GLANCE:
        doubt = f"{{source}} does not give “{written}”, which may be the writer's own count."
        return Finding(Outcome.UNSURE, doubt=doubt)
    return Finding(Outcome.ABSENT)


def _is_loosely_bounded(number: ClaimedNumber, rival: Candidate) -> bool:
    """Whether the claim's bound is true of the rival. A copied `less than 10%` that reads 18% is a slip instead."""
    claimed, stated = number.quantity, rival.mention.quantity
    is_miscopied = rival.fit >= _COPIED_FIT and stated.hedge is claimed.hedge and not number.mention.symbol
    return rival.fit >= _RIVAL_FIT and meets_bound(claimed, stated) and not is_miscopied


def _resemblance(claimed: Quantity, stated: Quantity) -> float:
    """What a rival gains if the claimed number looks like a slip in copying it: one digit wrong, or two in turn."""
    ours, theirs = (re.sub(r"[^\d.]", "", quantity.figure) for quantity in (claimed, stated))
    if len(ours) != len(theirs) or claimed.step != stated.step or not ours:
        return 0
    wrong = sum(first != second for first, second in zip(ours, theirs, strict=True))
    is_slip = wrong == 1 or sorted(ours) == sorted(theirs)
    return _SLIP_PER_DIGIT * min(len(ours.lstrip("0.").replace(".", "")), 3) if is_slip else _SLIP_PER_DIGIT


def _is_meant(claimed: Quantity, rival: Candidate, least_fit: float) -> bool:
    """Whether the rival is surely enough of the claim's subject to be shown as the source's own value."""
    gain = max(_resemblance(claimed, rival.mention.quantity) - _SLIP_PER_DIGIT, 0)
    has_no_subject = not rival.described.any() and rival.fit >= _COPIED_FIT
    return rival.fit + gain >= least_fit and (rival.shared + gain >= _RIVAL_SHARE or has_no_subject)


def _is_the_rest(claimed: Quantity, rival: Candidate) -> bool:
    """Whether it is the 35.6% that remain of the source's 64.4%."""
    total = claimed.value + rival.mention.quantity.value
    return claimed.dimension == PERCENT and claimed.digits > 2 and math.isclose(total, 100)


def _change_at(comparison: Comparison, claimed: Quantity) -> int | None:
    """The statement from which a claimed change follows: as the difference of two values, or from a ratio."""
    if not claimed.unit or not _CHANGE.search(comparison.claim.text, max(claimed.start - 20, 0), claimed.end + 20):
        return None
    positions = comparison.closest(3)
    decimals = [number.quantity.figure for number in comparison.claim.numbers if number.quantity.step < 1]
    for figure in sorted(overlap_terms(" ".join(decimals))):
        positions += comparison.source.index.positions(figure)[:3]
    for position in positions:
        stated = [mention.quantity for mention in comparison.source.mentions(position)]
        values = [quantity.value for quantity in stated if quantity.unit == claimed.unit]
        changes = [abs(first - second) for first, second in pairwise(values)]
        if claimed.dimension == PERCENT:
            ratios = [ratio for ratio in stated if ratio.unit is None and ratio.step < 1 and not ratio.in_range]
            changes += [100 * abs(1 - ratio.value) for ratio in ratios]
        if any(abs(change - claimed.value) <= claimed.step / 2 for change in changes):
            return position
    return None


def _has_other_sign(comparison: Comparison, claimed: Quantity, match: Candidate) -> bool:
    """Whether one is negative and the other not, with no word such as `fell` to stand for the sign."""
    if (claimed.value < 0) == (match.mention.quantity.value < 0):
        return False
    return _SIGN_WORDS.isdisjoint(match.mention.nearness if claimed.value < 0 else comparison.claim.terms)
