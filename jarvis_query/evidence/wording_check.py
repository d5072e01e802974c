"""Comparing a claim's quotations, and its own words, with a source."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import pairwise

import numpy as np

from jarvis_query.evidence.claims import Claim, Quotation
from jarvis_query.evidence.comparison import Comparison
from jarvis_query.evidence.findings import Finding, Outcome
from jarvis_query.evidence.overlap import overlap_terms
from jarvis_query.evidence.reversal import reversal
from jarvis_query.evidence.source_text import SourceText
from jarvis_query.evidence.substitution import substitution
from jarvis_query.evidence.wording import has_quotation, nearest_wording

_STATEMENTS_READ = 8
_CLAUSE_EDGE = re.compile(r"\b(?:but|while|whereas|although)\b|, and\b")
_FURTHER = re.compile(r";|, (?:which|and|so|\w+ing that)\b|\b(?:but|while|whereas|because|therefore)\b")
_SAME_SUBJECT = 0.5
_SHORT_QUOTATION = 3
_NEARLY_QUOTED = 0.5
_NEARLY_A_TERM = 0.7
_FEWEST_TERMS = 3
_COPIED = 0.95
_SAME_WORDING = 0.85
"""The share of a claim's weighted words that one statement and its surroundings must have to bear it out."""
RELATED = 0.3
"""The share from which a statement is worth showing as being about the claim."""


def check_quotation(comparison: Comparison, quotation: Quotation) -> Finding:
    source = comparison.source
    shares = source.index.shares({term: source.index.weight(term) for term in overlap_terms(quotation.text)})
    ranks = (shares + 0.5 * comparison.ranks()) * source.weights
    closest = np.argsort(-ranks, kind="stable")[:_STATEMENTS_READ].tolist()
    if not closest:
        return Finding(Outcome.ABSENT)
    if source.wording.has(quotation.text):
        holders = (position for position in closest if has_quotation(source.statement(position).text, quotation.text))
        position = next(holders, closest[0])
        if len(quotation.text.split()) <= _SHORT_QUOTATION and comparison.shares()[position] < _SAME_SUBJECT:
            doubt = f"{{source}} has “{quotation.text}”, but not clearly of the same thing."
            return Finding(Outcome.UNSURE, position, 2, doubt=doubt)
        return Finding(Outcome.BORNE_OUT, position, 4)
    nearest = {position: nearest_wording(source.statement(position).text, quotation.text) for position in closest}
    position = max(closest, key=lambda candidate: nearest[candidate][0] + ranks[candidate])
    likeness, theirs = nearest[position]
    if quotation.may_be_own and likeness <= _NEARLY_A_TERM:
        doubt = f"{{source}} does not contain “{quotation.text}”, which may be the writer's own term."
        return Finding(Outcome.UNSURE, doubt=doubt)
    if likeness >= _NEARLY_QUOTED:
        return Finding(Outcome.DIFFERS, position, 4 * likeness, f"“{theirs}”")
    return Finding(Outcome.ABSENT)


def check_wording(comparison: Comparison) -> Finding:
    """Whether the source says the claim in nearly its words. Other words are no fault: they may mean the same."""
    closest = comparison.closest(_STATEMENTS_READ)
    source = comparison.source
    if not closest or len(comparison.terms) < (1 if source.is_short else _FEWEST_TERMS):
        return Finding(Outcome.UNSURE, doubt="The sentence has too little that can be compared.")
    shares = comparison.shares()
    position = max(closest, key=lambda candidate: shares[candidate] * source.weights[candidate])
    if shares[position] >= _SAME_WORDING and not source.parts[source.places[position].part].is_references:
        return Finding(Outcome.BORNE_OUT, position, shares[position])
    position = closest[0]
    if shares[position] < RELATED:
        return Finding(Outcome.UNSURE, position, doubt="{source} has nothing close to this sentence.")
    doubt = "{source} does not say this in the same words, so it could not be compared. Read the closest passage."
    return Finding(Outcome.UNSURE, position, shares[position], doubt=doubt)


def further_clauses(claim: Claim) -> list[str]:
    """The clauses that go on to say something with no number or quotation, as `, which proves that…` does."""
    edges = [0, *(found.start() for found in _FURTHER.finditer(claim.text)), len(claim.text)]
    clauses = []
    for start, end in pairwise(edges):
        clause = claim.text[start:end]
        has_particulars = any(start <= offset < end for offset in claim.particular_offsets)
        if not has_particulars and len(overlap_terms(clause) & claim.terms) >= _FEWEST_TERMS:
            clauses.append(clause.strip(" .,;"))
    return clauses


def check_clause(comparison: Comparison, clause: str) -> Finding:
    """Whether the source has anything on what a further clause says."""
    shares = comparison.shares(without=comparison.claim.terms - overlap_terms(clause))
    if shares.max(initial=0) >= _SAME_SUBJECT:
        return Finding(Outcome.BORNE_OUT)
    return Finding(Outcome.UNSURE, doubt=f"{{source}} has nothing close to “{clause}”.")


def doubted_if_reversed(comparison: Comparison, finding: Finding, start: int) -> Finding:
    """The finding, made unsure if the statement that bears it out may say the opposite of the claim."""
    if finding.outcome is not Outcome.BORNE_OUT or finding.position is None:
        return finding
    if difference := _difference(_clause_at(comparison.claim, start), comparison.source, finding.position):
        doubt = f"{{source}} may say something else: {difference}. Read the passage."
        return Finding(Outcome.UNSURE, finding.position, finding.strength, doubt=doubt)
    return finding


# The numbers of one clause mostly rest on one statement.
@lru_cache(maxsize=4)
def _difference(clause: str, source: SourceText, position: int) -> str | None:
    statement = source.statement(position)
    if statement.is_row:
        return reversal(clause, f"{statement.context} {statement.readable}")
    return reversal(clause, statement.text) or substitution(clause, statement.text, source)


def _clause_at(claim: Claim, offset: int) -> str:
    """The part of the claim that a number or quotation is in. Other parts may rest on other statements."""
    if len(claim.numbers) + len(claim.quotations) < 2:
        return claim.text
    edges = [0, *(found.start() for found in _CLAUSE_EDGE.finditer(claim.text)), len(claim.text)]
    following = min(bisect_right(edges, offset), len(edges) - 1)
    return claim.text[edges[following - 1] : edges[following]]


def miscopied_labels(comparison: Comparison) -> list[tuple[re.Match[str], Finding]]:
    """The labels, such as `Table 2`, that a sentence copied from the source has changed."""
    claim = comparison.claim
    if not claim.labels or len(comparison.terms) < 6:
        return []
    copied = [position for position in comparison.closest(3) if comparison.shares()[position] > _COPIED]
    miscopied = []
    for label in claim.labels:
        if found := _other_label(comparison, claim, label, copied):
            miscopied.append((label, found))
    return miscopied


def _other_label(comparison: Comparison, claim: Claim, label: re.Match[str], copied: list[int]) -> Finding | None:
    around = " ".join([*claim.text[: label.start()].split()[-3:], label[0], *claim.text[label.end() :].split()[:3]])
    if comparison.source.wording.has(around):
        return None
    for position in copied:
        text = comparison.source.statement(position).text
        if has_quotation(re.sub(r"\d", "", text), re.sub(r"\d", "", around)):
            return Finding(Outcome.DIFFERS, position, 4, f"“{nearest_wording(text, around)[1]}”")
    return None
