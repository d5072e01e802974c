"""A cited paper or passage, prepared once so that many claims can be compared with it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby

import numpy as np

from jarvis_query.evidence.mentions import Mention
from jarvis_query.evidence.overlap import StatementIndex, overlap_terms
from jarvis_query.evidence.statements import Statement, split_statements
from jarvis_query.evidence.subjects import header_mentions, mentions_of
from jarvis_query.evidence.typography import without_markdown
from jarvis_query.evidence.vocabulary import SYNONYMS
from jarvis_query.evidence.wording import Wording

_HEADING = re.compile(r"^#{1,6} +(\S.*)", re.M)
_LINE_END_HYPHEN = re.compile(r"(?<=[a-z])-\n(?=[a-z])")
_ABBREVIATION = re.compile(r"\(([A-Za-z][A-Z][A-Za-z\d-]{0,7}?)s?[),;]")
_SPELLING = re.compile(r"(?<=[a-z])[ao](?=e[a-z])|(?<=[a-z]{2}o)u(?=r)|(?<=[a-z]{3})i[sz](?:ation)?$")
_FIGURE = re.compile(r"\d+(?:\.\d+)?", re.A)
_ROOT_LENGTH = 6
_SHORT = 30
# What a term counts for where the paper has only a related one.
_SAME_MEANING = 0.9
_SIMILAR_MEANING = 0.6
# How far a statement's rank is trusted.
_HEADING_WEIGHT = 0.7
_REFERENCE_WEIGHT = 0.5


@dataclass(frozen=True)
class Part:
    """A chunk or a passage. The parts of one page, joined, are that page's text."""

    text: str
    page: int | None = None
    is_references: bool = False


@dataclass(frozen=True)
class Place:
    statement: Statement
    part: int
    is_heading: bool = False


class SourceText:
    def __init__(self, parts: Sequence[Part], title: str = "", year: int | None = None) -> None:
        self.parts = parts
        self.title = title
        self.year = year
        self.places = _places(parts)
        if title and parts:
            self.places.append(Place(Statement(title, 0, len(title)), 0, is_heading=True))
        self.index = StatementIndex([place.statement for place in self.places])
        self.title_terms = overlap_terms(title)
        self.part_numbers = np.array([place.part for place in self.places], int)
        self.weights = np.array([self._weight(place) for place in self.places])
        self.is_row = np.array([place.statement.is_row for place in self.places], bool)
        self._mentions: dict[int, list[Mention]] = {}
        self._variants: dict[str, dict[str, float]] = {}

    @property
    def is_short(self) -> bool:
        """Whether it is no more than a passage or an abstract."""
        return len(self.places) <= _SHORT

    @cached_property
    def wording(self) -> Wording:
        return Wording(" ".join([self.title, *(part.text for part in self.parts)]))

    def statement(self, position: int) -> Statement:
        return self.places[position].statement

    def page(self, position: int) -> int | None:
        return self.parts[self.places[position].part].page

    def shown(self, position: int) -> str:
        """A statement for the reader. A row comes with its caption and the names of its columns."""
        statement = self.statement(position)
        return without_markdown(" — ".join(filter(None, (statement.caption, statement.readable))))

    def mentions(self, position: int) -> list[Mention]:
        """The quantities of a statement. A table's first row also has those of its header."""
        if position not in self._mentions:
            statement = self.statement(position)
            mentions = mentions_of(statement)
            if statement.is_row and (position == 0 or self.statement(position - 1).header != statement.header):
                mentions += header_mentions(statement)
            self._mentions[position] = mentions
        return self._mentions[position]

    def figures_between(self, low: float, high: float) -> list[str]:
        """The source's terms that are numbers in that range."""
        return self._figures[bisect_left(self._figures, low, key=float) : bisect_right(self._figures, high, key=float)]

    def variants(self, term: str) -> dict[str, float]:
        """The paper's terms that can stand for one of a claim, each with what it counts for."""
        if term not in self._variants:
            variants: dict[str, float] = {}
            for synonyms in SYNONYMS:
                if term in synonyms:
                    variants |= dict.fromkeys(synonyms, _SIMILAR_MEANING)
            variants |= self._abbreviations.get(term, {})
            variants |= dict.fromkeys(self._by_root.get(_root(term), ()), _SAME_MEANING)
            variants[term] = 1
            self._variants[term] = {other: share for other, share in variants.items() if self.index.has(other)}
        return self._variants[term]

    def _weight(self, place: Place) -> float:
        if self.parts[place.part].is_references:
            return _REFERENCE_WEIGHT
        return _HEADING_WEIGHT if place.is_heading else 1

    @cached_property
    def _figures(self) -> list[str]:
        return sorted(filter(_FIGURE.fullmatch, self.index.terms), key=float)

    @cached_property
    def _by_root(self) -> dict[str, list[str]]:
        by_root = defaultdict(list)
        for term in self.index.terms:
            by_root[_root(term)].append(term)
        return by_root

    @cached_property
    def _abbreviations(self) -> dict[str, dict[str, float]]:
        """From a definition such as `diabetic ketoacidosis (DKA)`: the short form for each word, and the reverse."""
        linked: dict[str, dict[str, float]] = defaultdict(dict)
        for part in self.parts:
            for found in _ABBREVIATION.finditer(part.text):
                before = part.text[max(found.start() - 100, 0) : found.start()]
                long_terms = overlap_terms(_long_form(found[1], before))
                for short in overlap_terms(found[1]):
                    linked[short] |= dict.fromkeys(long_terms, _SIMILAR_MEANING)
                    for term in long_terms:
                        linked[term][short] = _SAME_MEANING
        return linked


def _places(parts: Sequence[Part]) -> list[Place]:
    """The statements and headings of each page. A page is split whole, since a table can span several parts."""
    places = []
    for _, group in groupby(range(len(parts)), lambda number: parts[number].page):
        numbers = list(group)
        texts = [_LINE_END_HYPHEN.sub("", parts[number].text) for number in numbers]
        ends = list(accumulate(map(len, texts)))
        page = "".join(texts)
        headings = {Statement(found[1], *found.span(1)) for found in _HEADING.finditer(page)}
        for statement in sorted([*split_statements(page), *headings], key=lambda found: found.start):
            part = numbers[bisect_right(ends, statement.start)]
            places.append(Place(statement, part, not statement.is_row and statement in headings))
    return places


def _root(term: str) -> str:
    """What a stem shares with its other spellings and with the words derived from it. A name or number is its own."""
    return _SPELLING.sub("", term)[:_ROOT_LENGTH] if term.isalpha() and len(term) >= _ROOT_LENGTH else term


def _long_form(short: str, before: str) -> str:
    """The fewest words at the end of `before` that have the abbreviation's letters in order, and begin as it does."""
    letters = [letter for letter in short.lower() if letter.isalpha()]
    words = before.lower().split()[-len(letters) - 2 :]
    for count in range(1, len(words) + 1):
        long_form = " ".join(words[-count:])
        remaining = iter(long_form)
        if long_form.startswith(letters[0]) and all(letter in remaining for letter in letters):
            return long_form
    return ""
