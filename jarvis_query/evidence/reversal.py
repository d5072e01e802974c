"""Signs that a statement says the opposite of a claim that shares its words. They only ever withhold a tick."""

import re
from itertools import chain

from jarvis_core.text.analyser import terms
from jarvis_query.evidence.overlap import overlap_terms
from jarvis_query.evidence.typography import plain
from jarvis_query.evidence.vocabulary import FUNCTION_TERMS, NEGATIONS, OPPOSITES

_CLAUSE_END = re.compile(r"[,;:()]|\b(?:but|while|whereas|although|though|and)\b")
# These compare with a number or are set phrases, and give no direction or denial.
_NEUTRAL = re.compile(
    r"\b(?:(?:no|not) )?(?:more|less|fewer|greater) than (?=\d)|\bat (?:least|most)\b"
    r"|\bnot only\b|\bno\b(?! [^\W\d])|\bno \w+er than",
    re.I,
)
_CONTRAST = re.compile(r"\b(?:but|while|whereas|although|though)\b")
_DIRECTIONS = NEGATIONS.union(*chain.from_iterable(OPPOSITES))
_NEGATING_PREFIXES = ("un", "in", "im", "non", "dis", "a")
_NAME = re.compile(r"\b([A-Za-z]{2,})-?(\d+)\b")
_SCOPE = 5


def reversal(claim: str, statement: str) -> str | None:
    """What sets the two against each other, as words for the reader, or None."""
    claim, statement = (_NEUTRAL.sub(" ", plain(text)) for text in (claim, statement))
    statement = _clauses_on(claim, statement)
    claimed, stated = set(terms(claim)), set(terms(statement))
    shared = (overlap_terms(claim) & overlap_terms(statement)) - FUNCTION_TERMS - NEGATIONS
    denied_by_claim, denied_by_source = _denied(claim), _denied(statement)
    if bool(denied_by_claim) != bool(denied_by_source) and (denied_by_claim or denied_by_source & shared):
        return "only one of the two has a negation"
    if denied_by_claim & shared and denied_by_source & shared and not denied_by_claim & denied_by_source:
        return "the two deny different things"
    for first, second in OPPOSITES:
        for ours, theirs in ((first, second), (second, first)):
            if claimed & ours and stated & theirs and not stated & ours:
                return _contrast(claim, claimed & ours, statement, stated & theirs)
    only_claimed, only_stated = claimed - stated, stated - claimed
    for term in sorted(term for term in only_claimed if len(term) > 4):
        opposed = {prefix + term for prefix in _NEGATING_PREFIXES} | set(map(term.removeprefix, _NEGATING_PREFIXES))
        if opposed & only_stated:
            return _contrast(claim, {term}, statement, opposed & only_stated)
    return _other_name(claim, statement)


def _clauses_on(claim: str, statement: str) -> str:
    """Of a statement that sets two findings side by side, the one that the claim is about, or both."""
    subject = overlap_terms(claim) - FUNCTION_TERMS - _DIRECTIONS
    shared = {clause: overlap_terms(clause) & subject for clause in _CONTRAST.split(statement)}
    main = max(shared, key=lambda clause: len(shared[clause]))
    return "; ".join(clause for clause in shared if clause == main or shared[clause] - shared[main])


def _denied(text: str) -> set[str]:
    """The terms that follow a negation within its clause."""
    denied: set[str] = set()
    for clause in _CLAUSE_END.split(re.sub(r"(?<!n['’])\bt\b", "", text, flags=re.I)):
        stems = terms(clause)
        for position, stem in enumerate(stems):
            if stem in NEGATIONS:
                denied.update(stems[position + 1 : position + 1 + _SCOPE] or stems[-_SCOPE:])
    return denied


def _contrast(claim: str, claimed: set[str], statement: str, stated: set[str]) -> str:
    return f"it has “{_word(statement, stated)}” and the sentence “{_word(claim, claimed)}”"


def _word(text: str, stems: set[str]) -> str:
    return next((word for word in re.findall(r"\w+", text) if stems.intersection(terms(word))), min(stems))


def _other_name(claim: str, statement: str) -> str | None:
    """A name that differs only in its number, as `BRCA1` does from `BRCA2`."""
    stated = {(name[1].lower(), name[2]): name[0] for name in _NAME.finditer(statement)}
    for name in _NAME.finditer(claim):
        others = [written for (letters, _), written in stated.items() if letters == name[1].lower()]
        if others and (name[1].lower(), name[2]) not in stated:
            return f"it has “{others[0]}” and the sentence “{name[0]}”"
    return None
