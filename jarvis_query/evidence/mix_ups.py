"""Numbers that the source has, and that the claim may have put in the wrong place."""

import re

from jarvis_core.text.analyser import terms
from jarvis_query.evidence.candidates import Candidate
from jarvis_query.evidence.claims import Claim, ClaimedNumber
from jarvis_query.evidence.comparison import Comparison
from jarvis_query.evidence.findings import Finding, Outcome
from jarvis_query.evidence.mentions import Mention
from jarvis_query.evidence.overlap import overlap_terms
from jarvis_query.evidence.vocabulary import DOWN, UP

DOUBTING_LEAD_TOGETHER = 0.02
"""Within one sentence or table, the same words are used for the same thing, so a small lead tells."""
_CLEAR_LEAD_CROSSED = 0.12
_NEAR = 0.2
# What a claim compares with is not what its number is of.
_COMPARED_WITH = re.compile(r"\b(?:than|compared|relative to|versus|vs|against|over|unlike|outperform\w*)\b[^,;\d]*")


def are_together(comparison: Comparison, first: Candidate, second: Candidate) -> bool:
    """Whether two numbers are in one sentence or one table."""
    headers = {comparison.source.statement(found.position).header for found in (first, second)}
    return first.position == second.position or (len(headers) == 1 and "" not in headers)


def rightful_owner(claim: Claim, number: ClaimedNumber, match: Candidate, rivals: list[Candidate]) -> Candidate | None:
    """The number beside the match that has the claim's subject, as 9% has in `nausea in 31% and headache in 9%`."""
    subject = _subject(claim, number)
    for rival in rivals:
        if rival.position == match.position:
            is_its_own = _only_of(rival.mention, match.mention, subject)
            if is_its_own and not _only_of(match.mention, rival.mention, subject):
                return rival
    return None


def crossed(
    comparison: Comparison,
    numbers: tuple[ClaimedNumber, ClaimedNumber],
    matches: tuple[Candidate, Candidate],
    candidates: tuple[list[Candidate], list[Candidate]],
) -> list[Finding]:
    """The findings for two claimed numbers, if the source has each in the other's place."""
    first, second = matches
    differs = [Finding(Outcome.DIFFERS, other.position, other.fit, other.mention.written) for other in (second, first)]
    doubt = f"{{source}} may have {first.mention.written} and {second.mention.written} the other way round."
    unsure = [Finding(Outcome.UNSURE, match.position, doubt=doubt) for match in matches]
    if first.mention.quantity.value == second.mention.quantity.value:
        return []
    if _is_change(numbers[0].mention, numbers[1].mention):
        if first.position == second.position and _is_change(second.mention, first.mention):
            return differs
        if _runs_against_its_verb(*numbers):
            return unsure
    swaps = []
    for match, other, found in ((first, second, candidates[0]), (second, first, candidates[1])):
        rival = next((candidate for candidate in found if candidate.mention is other.mention), None)
        if rival is None or rival.agreement or rival.fit < match.fit:
            return []
        swaps.append((match, rival))
    lead = sum(rival.fit - match.fit for match, rival in swaps)
    if lead <= DOUBTING_LEAD_TOGETHER:
        return []
    is_clear = lead >= _CLEAR_LEAD_CROSSED and all(rival.shared >= match.shared for match, rival in swaps)
    return differs if is_clear and are_together(comparison, first, second) else unsure


def _subject(claim: Claim, number: ClaimedNumber) -> set[str]:
    """The claim's words that stand near this number, and no nearer to another."""
    compared_with = overlap_terms(" ".join(_COMPARED_WITH.findall(claim.text)))
    subject = set()
    for term in claim.terms - compared_with:
        nearest = max(other.mention.nearness.get(term, 0) for other in claim.numbers)
        if term.isalpha() and number.mention.nearness.get(term, 0) >= max(nearest, _NEAR):
            subject.add(term)
    return subject


def _only_of(mention: Mention, other: Mention, subject: set[str]) -> bool:
    """Whether a word of the subject describes this number, and is known not to describe the other."""
    return any(mention.nearness.get(term, 0) > 0 > other.nearness.get(term, 0) for term in subject)


def _is_change(start: Mention, end: Mention) -> bool:
    """Whether the two read `from 11 to 7`."""
    is_in_order = start.quantity.start < end.quantity.start
    return is_in_order and start.before[:1] == ("from",) and end.before[:1] == ("to",)


def _runs_against_its_verb(start: ClaimedNumber, end: ClaimedNumber) -> bool:
    """Whether it is such as `fell from 7 to 11`."""
    verbs = set(terms(" ".join(start.mention.before)))
    if start.quantity.unit != end.quantity.unit or min(start.quantity.value, end.quantity.value) < 0:
        return False
    said, unsaid = (DOWN, UP) if end.quantity.value > start.quantity.value else (UP, DOWN)
    return bool(verbs & said) and not verbs & unsaid
