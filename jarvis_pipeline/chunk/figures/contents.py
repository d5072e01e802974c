"""Comparing two readings of a table, which may differ in the order of cells and in where words are parted."""

import re
from collections import Counter
from functools import cached_property

from jarvis_core.text.strings import fold, squash

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_MENDED_SIGNS = "±×+=<>°′()αβγδημστ"
_CONTINUED = re.compile(r"(?i)\(continue[sd]\)")
_SLIP_SHARE = 0.01


def tokens(text: str) -> list[str]:
    """The numbers and words of a text. An exponent is joined to its base, since a reading may not mark it."""
    return _TOKEN.findall(fold(text).replace("^", ""))


class Contents:
    """The numbers and words that a text has."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _tokens(self) -> set[str]:
        return set(tokens(self._text))

    @cached_property
    def _squashed(self) -> str:
        return squash(self._text)

    def share_of(self, other: list[str]) -> float:
        """The share of another text's tokens, by length, that this one has. It is 1 if there are none."""
        found = sum(len(token) for token in other if self._has(token))
        return found / sum(map(len, other)) if other else 1.0

    def _has(self, token: str) -> bool:
        return token in self._tokens or (len(token) > 2 and token.isalpha() and token in self._squashed)


def has_same_text(converted: str, rows: str) -> bool:
    """Whether two readings of a table have the same letters and digits, in any order, but for the converter's slips.

    A symbol font may store `±` as `6`, so each such sign that only `rows` has makes up for one character. The converter
    also doubles or drops a letter on the border of a cell. A whole word, number or line is never such a slip.
    """
    converted = _CONTINUED.sub("", converted)
    mended = sum(max(rows.count(sign) - converted.count(sign), 0) for sign in _MENDED_SIGNS)
    return _is_within(converted, rows, mended) and _is_within(rows, converted, mended)


def _is_within(text: str, other: str, mended: int) -> bool:
    lost = Counter(squash(text)) - Counter(squash(other))
    if not lost:
        return True
    contents = Contents(other)
    absent = [token for token in tokens(text) if not contents.share_of([token])]
    wholes = [token for token in absent if len(token) > 2 or token.isdigit()] + text.split("\n")
    if any(len(whole) > 1 and Counter(whole) <= lost for whole in map(squash, wholes)):
        return False
    digits = sum(count for character, count in lost.items() if character.isdigit())
    return digits <= mended and lost.total() <= mended + _SLIP_SHARE * len(text)
