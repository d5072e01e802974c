"""What a number is a number of: the words that stand near it, or the row and column of its cell."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise, takewhile

from jarvis_query.evidence.overlap import overlap_terms
from jarvis_query.evidence.quantities import Form, Hedge, Quantity, every_reading
from jarvis_query.evidence.statements import Statement
from jarvis_query.evidence.typography import blanked, plain
from jarvis_query.evidence.units import PERCENT, unit_at
from jarvis_query.evidence.vocabulary import FUNCTION_TERMS, PEOPLE

Nearness = dict[str, float]
"""For each term, how surely it describes a number: 1 beside it, 0 far from it, and below 0 if it describes another."""

_TOKEN = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?(?![^\W\d])|[^\W_]+|[,;:)\]]")
# How many words apart a mark or a conjunction sets what stands on its two sides.
_BREAKS = {",": 2, ")": 2, "]": 2, ";": 5, ":": 0, "and": 2, "while": 5, "whereas": 5, "but": 5, "than": 3}
_BREAKS |= {"compared": 3, "versus": 3, "vs": 3, "against": 3}
_NUMBER_WIDTH = 3
_REACH = 5
_ELSEWHERE = -1.0
_IN_ANOTHER_CELL = -0.5
_IN_ANOTHER_CLAUSE = -0.5
_CLAUSE_EDGES = ("and", "while", "whereas", "but", "versus", "vs", "compared", "than", "against")
_IN_GROUP = 0.7
_PAIR = re.compile(r" ?(?:[(\[][^()\[\]]*[)\]])?,? ?(?:\w+ )?(?:(?P<listed>and)|vs\.?|versus|compared (?:with|to)) ")
_AND = re.compile(r"\band\b")
_AGAINST = re.compile(r"\b(?:than|compared|relative to|versus|vs)\b")
_BRACKETED_UNIT = re.compile(
    r"(?P<count>\b(?:[nN]|[Nn]o\.?) ?)?[(\[,] ?(?:in )?(?P<name>[^\s()\[\],/]+)(?:/\S+)?[)\]]?$"
)
_NEIGHBOURS = 4
_SYMBOL = re.compile(r"\b([^\W\d]{1,2})(?:[ -]value)? ?[=<>≤≥] ?$")
_NUMERIC_CELL = re.compile(r"\W*\d[^a-z]*")
_LONGEST_NAME = 120
_COUNT_HEADING = re.compile(r"\b(?:n|no|number)\b", re.I)
_PLURAL = re.compile(r"[^\W\d]{2,}[^\Wisu]s|mice|loci|data")
_BEFORE_SPREAD = re.compile(r"(?:±|\+/-|\bS[DE]M?[ =:,]*) ?$")
_LEVEL = re.compile(r" ?(?:CI|CrI|confidence|credible)\b")
LABEL = re.compile(
    r"\b(?:Figure|Fig\.?|Table|Section|Chapter|Equation|Eq\.|Appendix|Additional file|[Rr]ef\.)s? ?\(?"
    r"[A-Z]?\d(?:[\d.]*\d)?[A-Za-z]?\b\)?(?:(?:[–-]|,? and |, )\d{1,2}\b(?![.%]\d))*",
    re.I,
)
"""Such as `Table 2`, whose number is no quantity."""
_SAMPLE_SIZE = re.compile(r"\b[nN] ?= ?$")


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    terms: frozenset[str]
    place: int
    """Its distance in words from the start of the text."""


@dataclass(frozen=True)
class Mention:
    """A quantity in a sentence or a cell, with its subject."""

    quantity: Quantity
    written: str
    nearness: Nearness
    counted: frozenset[str]
    """The terms that follow it at once, such as the `wheat lines` of `6 wheat lines`."""
    label: frozenset[str]
    """The terms of the word before it, such as the `day` of `day 15`."""
    before: tuple[str, ...]
    after: tuple[str, ...]
    """The few words and marks on either side, the nearest first."""
    symbol: str
    """The `p` of `p < 0.05`, or the `or` of `OR = 2`."""
    is_count: bool
    """Whether it is a whole number of things, with a plural after it."""
    is_spread: bool
    """Whether it only qualifies another number, as an error or the 95 of `95% CI` does."""
    is_cell: bool = False


def tokens_of(text: str) -> list[Token]:
    tokens = []
    place = 0
    for found in _TOKEN.finditer(text):
        place += _BREAKS.get(found[0], _NUMBER_WIDTH if found[0][0].isdigit() else 1)
        tokens.append(Token(found[0], found.start(), _terms(found[0]), place))
    return tokens


def mentions_in(text: str, quantities: list[Quantity]) -> list[Mention]:
    """Each of the quantities of a `plain` sentence, with the words around it."""
    if not quantities:
        return []
    tokens = tokens_of(text)
    mentions = [_mention(text, tokens, quantity) for quantity in quantities]
    for first, second in _pairs(text, mentions):
        _share_out(text, tokens, first, second)
    for first, second in pairwise(mentions):
        if first.quantity.dimension == second.quantity.dimension:
            _part_clauses(tokens, first, second)
    return mentions


def mentions_of(statement: Statement) -> list[Mention]:
    if not statement.is_row:
        text = blanked(LABEL, plain(statement.text))
        return mentions_in(text, every_reading(text))
    mentions = []
    for column, cell in enumerate(statement.cells):
        name = statement.columns[column] if column < len(statement.columns) else ""
        mentions += _cell_mentions(statement, plain(cell), plain(name))
    return mentions


def header_mentions(row: Statement) -> list[Mention]:
    """The quantities in the names of a row's columns, such as the sizes of its groups."""
    mentions = []
    for name in map(plain, row.columns):
        mentions += mentions_in(name, every_reading(name))
    return mentions


@lru_cache(maxsize=100_000)
def _terms(words: str) -> frozenset[str]:
    return frozenset(overlap_terms(words) - FUNCTION_TERMS)


def _mention(text: str, tokens: list[Token], quantity: Quantity) -> Mention:
    figure_end = quantity.start + len(quantity.figure)
    before = [token for token in tokens if token.start < quantity.start]
    after = [token for token in tokens if token.start >= figure_end]
    own = tokens[len(before) : len(tokens) - len(after)] or before[-1:] or after[:1]
    nearness: Nearness = {}
    for token in [*before, *after]:
        distance = max(own[0].place - token.place, token.place - own[-1].place, 1)
        for term in token.terms:
            nearness[term] = max(nearness.get(term, 0), math.exp((1 - distance) / _REACH))
    following = [token for token in after if token.start >= quantity.end][:3]
    nouns = list(takewhile(lambda token: _may_be_counted(text, token), following))
    counted = frozenset().union(*(token.terms for token in nouns))
    if counted & PEOPLE or _SAMPLE_SIZE.search(text, max(quantity.start - 5, 0), quantity.start):
        counted |= {"people"}
    label = before[-1].terms if before else frozenset()
    has_plural = "people" in counted or any(_PLURAL.fullmatch(token.text) for token in nouns)
    is_count = has_plural and quantity.unit is None and quantity.step >= 1
    is_spread = _BEFORE_SPREAD.search(text, max(quantity.start - 8, 0), quantity.start) or _LEVEL.match(
        text, quantity.end
    )
    symbol = _SYMBOL.search(text, max(quantity.start - 10, 0), quantity.start)
    return Mention(
        quantity=quantity,
        written=_written(text, quantity),
        nearness=nearness,
        counted=counted,
        label=label,
        before=tuple(token.text.lower() for token in reversed(before[-_NEIGHBOURS:])),
        after=tuple(token.text.lower() for token in after[:_NEIGHBOURS]),
        symbol=symbol[1].lower() if symbol else "",
        is_count=is_count,
        is_spread=bool(is_spread),
    )


def _may_be_counted(text: str, token: Token) -> bool:
    return bool(token.terms) and not token.text[0].isdigit() and text[token.start - 1] != "("


def _written(text: str, quantity: Quantity) -> str:
    """The quantity as the text has it, with the percent sign that it may share with another."""
    written = text[quantity.start : quantity.end]
    bound = quantity.hedge_words if quantity.hedge in (Hedge.OVER, Hedge.UNDER) else ""
    lacks_sign = quantity.dimension == PERCENT and quantity.form is Form.DIGITS and written[-1].isdigit()
    return f"{bound}{written}%" if lacks_sign else bound + written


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
            other.nearness[term] = _ELSEWHERE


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


def _cell_mentions(row: Statement, cell: str, column: str) -> list[Mention]:
    quantities = every_reading(cell)
    if not quantities:
        return []
    labels = [other for other in row.cells[:2] if not _NUMERIC_CELL.fullmatch(other)] or [row.cells[0]]
    names = " ".join(name for name in (*labels, column) if len(name) <= _LONGEST_NAME)
    nearness = dict.fromkeys(_terms(" ".join(row.columns)), _ELSEWHERE)
    nearness |= dict.fromkeys(_terms(row.text), _IN_ANOTHER_CELL)
    nearness |= dict.fromkeys(_terms(f"{row.caption} {' '.join(row.columns[:1])}"), 0.0)
    nearness |= dict.fromkeys(_terms(row.group), _IN_GROUP)
    nearness |= dict.fromkeys(_terms(names), 1.0)
    counts = _COUNT_HEADING.search(f"{names} {row.group}") is not None
    mentions = []
    for found in mentions_in(cell, quantities):
        mention = found if found.quantity.unit else _with_heading_unit(found, cell, (column, row.cells[0], row.group))
        is_count = mention.is_count or (counts and mention.quantity.unit is None and mention.quantity.step == 1)
        mentions.append(replace(mention, nearness=nearness | mention.nearness, is_count=is_count, is_cell=True))
    return mentions


def _with_heading_unit(mention: Mention, cell: str, headings: tuple[str, ...]) -> Mention:
    """The mention with the unit of a heading such as `Dose (mg)`. That of `n (%)` is for what is in brackets."""
    start = mention.quantity.start
    is_bracketed = cell.rfind("(", 0, start) > cell.rfind(")", 0, start)
    for heading in headings:
        found = _BRACKETED_UNIT.search(heading)
        unit, end = unit_at(heading, found.start("name")) if found else (None, 0)
        if found and unit:
            if found["count"] and not is_bracketed:
                return mention
            written = f"{mention.written} {heading[found.start('name') : end]}".replace(" %", "%")
            return replace(mention, quantity=replace(mention.quantity, unit=unit), written=written)
    return mention
