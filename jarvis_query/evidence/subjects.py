"""What a number is a number of: the words that stand near it, or the row and column of its cell."""

import math
import re
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from jarvis_query.evidence.contrasts import tell_apart
from jarvis_query.evidence.mentions import ELSEWHERE, Mention, Nearness, Token
from jarvis_query.evidence.overlap import overlap_terms
from jarvis_query.evidence.quantities import Form, Hedge, Quantity, every_reading
from jarvis_query.evidence.statements import Statement
from jarvis_query.evidence.typography import blanked, plain
from jarvis_query.evidence.units import PERCENT, unit_at
from jarvis_query.evidence.vocabulary import FUNCTION_TERMS, PEOPLE

_TOKEN = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?(?![^\W\d])|[^\W_]+|[,;:)\]]")
# How many words apart a mark or a conjunction sets what stands on its two sides.
_BREAKS = {",": 2, ")": 2, "]": 2, ";": 5, ":": 0, "and": 2, "while": 5, "whereas": 5, "but": 5, "than": 3}
_BREAKS |= {"compared": 3, "versus": 3, "vs": 3, "against": 3}
_NUMBER_WIDTH = 3
_REACH = 5
_IN_ANOTHER_CELL = -0.5
_IN_GROUP = 0.7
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
_JOINED = re.compile(r"-[^\W\d]")
_LEVEL = re.compile(r" ?(?:CI|CrI|confidence|credible)\b")
LABEL = re.compile(
    r"\b(?:Figure|Fig\.?|Table|Section|Chapter|Equation|Eq\.|Appendix|Additional file|[Rr]ef\.)s? ?\(?"
    r"[A-Z]?\d(?:[\d.]*\d)?[A-Za-z]?\b\)?(?:(?:[–-]|,? and |, )\d{1,2}\b(?![.%]\d))*",
    re.I,
)
"""Such as `Table 2`, whose number is no quantity."""
_SAMPLE_SIZE = re.compile(r"\b[nN] ?= ?$")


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
    tell_apart(text, tokens, mentions)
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
        is_prefix=_JOINED.match(text, quantity.end) is not None,
    )


def _may_be_counted(text: str, token: Token) -> bool:
    return bool(token.terms) and not token.text[0].isdigit() and text[token.start - 1] != "("


def _written(text: str, quantity: Quantity) -> str:
    """The quantity as the text has it, with the percent sign that it may share with another."""
    written = text[quantity.start : quantity.end]
    bound = quantity.hedge_words if quantity.hedge in (Hedge.OVER, Hedge.UNDER) else ""
    lacks_sign = quantity.dimension == PERCENT and quantity.form is Form.DIGITS and written[-1].isdigit()
    return f"{bound}{written}%" if lacks_sign else bound + written


def _cell_mentions(row: Statement, cell: str, column: str) -> list[Mention]:
    quantities = every_reading(cell)
    if not quantities:
        return []
    labels = [other for other in row.cells[:2] if not _NUMERIC_CELL.fullmatch(other)] or [row.cells[0]]
    names = " ".join(name for name in (*labels, column) if len(name) <= _LONGEST_NAME)
    nearness = dict.fromkeys(_terms(" ".join(row.columns)), ELSEWHERE)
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
