"""A number as a text mentions it, with the words that say what it is a number of."""

from dataclasses import dataclass

from jarvis_query.evidence.quantities import Quantity

Nearness = dict[str, float]
"""For each term, how surely it describes a number: 1 beside it, 0 far from it, and below 0 if it describes another."""
ELSEWHERE = -1.0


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
    is_prefix: bool
    """Whether a hyphen joins it to the next word, as in `96-well`."""
    is_cell: bool = False
