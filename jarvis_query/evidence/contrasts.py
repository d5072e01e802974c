"""Telling apart the subjects of numbers that one sentence sets side by side."""

import re
from itertools import pairwise, takewhile

from jarvis_query.evidence.mentions import ELSEWHERE, Mention, Token

_IN_ANOTHER_CLAUSE = -0.5
_CLAUSE_EDGES = ("and", "while", "whereas", "but", "versus", "vs", "compared", "than", "against")
_PAIR = re.compile(r" ?(?:[(\[][^()\[\]]*[)\]])?,? ?(?:\w+ )?(?:(?P<listed>and)|vs\.?|versus|compared (?:with|to)) ")
_AND = re.compile(r"\band\b")
_AGAINST = re.compile(r"\b(?:than|compared|relative to|versus|vs)\b")
_ASIDE = re.compile(r" ?[(\[][^()\[\]]*[)\]]| ?± ?[\d.]+%?\)?|\)")
"""What stands between a number and the next clause: its interval, its error or its closing bracket."""
_ARTICLES = ("a", "an", "the")
_LONGEST_NAME = 3


def tell_apart(text: str, tokens: list[Token], mentions: list[Mention]) -> None:
    """Mark in each mention's `nearness` the words that describe its neighbour instead."""
    for first, second in _pairs(text, mentions):
        _share_out(text, tokens, first, second)
    for first, second in pairwise(mentions):
        if first.quantity.dimension == second.quantity.dimension:
            _part_clauses(tokens, first, second)
    for first in mentions:
        aside = _ASIDE.match(text, first.quantity.end)
        end = aside.end() if aside else first.quantity.end
        following = next((mention for mention in mentions if mention.quantity.start >= end), None)
        if following and following.quantity.dimension == first.quantity.dimension:
            between = [token for token in tokens if end <= token.start < following.quantity.start]
            _part_parallels(tokens, between, first, following)


def _pairs(text: str, mentions: list[Mention]) -> list[tuple[Mention, Mention]]:
    """The quantities that are set side by side, as in `10 vs 15 days`, whatever stands in brackets between them."""
    pairs = []
    for position, first in enumerate(mentions):
        link = _PAIR.match(text, first.quantity.end)
        if link and (not link["listed"] or "respective" in text):
            later = (other for other in mentions[position:] if other.quantity.start == link.end())
            pairs += [(first, second) for second in later][:1]
    return pairs


def _share_out(text: str, tokens: list[Token], first: Mention, second: Mention) -> None:
    """Give each of two paired quantities its own subject, from the `A and B` or `A than B` that they answer to."""
    between = range(first.quantity.start, second.quantity.end)
    is_listed = text[: second.quantity.start].endswith("and ")
    links = [link for link in (_AND if is_listed else _AGAINST).finditer(text) if link.start() not in between]
    if not links:
        return
    link = min(links, key=lambda found: abs(found.start() - between.start))
    words = [token for token in tokens if token.terms and token.start not in between]
    left = [token for token in words if token.start < link.start()]
    right = list(takewhile(lambda token: token.text.isalnum(), (token for token in tokens if token.start > link.end())))
    subjects = _contrasted(left, [token for token in right if token.terms and token.start not in between][:3])
    for terms, own, other in ((subjects[0], first, second), (subjects[1], second, first)):
        for term in terms:
            own.nearness[term] = 1
            other.nearness[term] = ELSEWHERE


def _part_clauses(tokens: list[Token], first: Mention, second: Mention) -> None:
    """In `10 days with A and 15 days with B`, keep the words of each clause from the other's number."""
    between = [token for token in tokens if first.quantity.end <= token.start < second.quantity.start]
    edge = next((token.start for token in reversed(between) if token.text in _CLAUSE_EDGES), None)
    if edge is None:
        return
    trailing = [token for token in between if token.start < edge and token.terms]
    leading = [token for token in between if token.start > edge and token.terms]
    following = [token for token in tokens if token.start >= second.quantity.end and token.terms]
    second_words = leading or following[: len(trailing)]
    first_terms = frozenset().union(*(token.terms for token in trailing))
    second_terms = frozenset().union(*(token.terms for token in second_words))
    said_before = frozenset().union(*(token.terms for token in tokens if token.start < edge))
    first.nearness.update(dict.fromkeys(second_terms - said_before, _IN_ANOTHER_CLAUSE))
    if not leading and second_terms:
        second.nearness.update(dict.fromkeys(first_terms - second_terms - first.counted, _IN_ANOTHER_CLAUSE))


def _contrasted(left: list[Token], right: list[Token]) -> tuple[frozenset[str], frozenset[str]]:
    """The terms that two sides of a comparison set against each other, as in `given A ... than those given B`."""
    said_before = frozenset().union(*(token.terms for token in left))
    new = next((index for index, token in enumerate(right) if not token.terms <= said_before), None)
    if new is None or not left:
        return frozenset(), frozenset()
    for index in (new - 1, new + 1):
        repeated = right[index].terms if 0 <= index < len(right) else None
        for position in reversed(range(len(left))):
            counterpart = position + new - index
            if left[position].terms == repeated and 0 <= counterpart < len(left):
                return left[counterpart].terms, right[new].terms
    is_comparative = left[-1].text.endswith("er")
    return frozenset() if is_comparative else left[-1].terms, right[new].terms


def _part_parallels(tokens: list[Token], between: list[Token], first: Mention, second: Mention) -> None:
    """In `precision was 0.9, recall was 0.7`, give each number the name that leads up to it in the same way."""
    before = [token for token in tokens if token.start < first.quantity.start]
    first_link, second_link = _link(before), _link(between)
    edges = [index for index, token in enumerate(between) if token.text in (",", ";", *_CLAUSE_EDGES)]
    if not edges or first_link != second_link or (edges[0] > 0 and not first_link):
        return
    name = [token for token in between[edges[-1] + 1 : len(between) - len(second_link)] if token.text not in _ARTICLES]
    if not 0 < len(name) <= _LONGEST_NAME or not all(token.terms for token in name):
        return
    # The verb of `nausea occurred in 31% and headache in 9%` is of both.
    nouns = [token for token in before if token.terms and not token.text.endswith("ed")]
    first_name = frozenset().union(*(token.terms for token in nouns[-len(name) :]))
    second_name = frozenset().union(*(token.terms for token in name))
    for terms, own, other in ((first_name - second_name, first, second), (second_name - first_name, second, first)):
        for term in terms:
            own.nearness[term] = 1
            other.nearness[term] = _IN_ANOTHER_CLAUSE


def _link(tokens: list[Token]) -> list[str]:
    """The small words, such as `was` or `of`, with which the tokens end."""
    return [token.text for token in takewhile(lambda token: not token.terms, reversed(tokens))]
