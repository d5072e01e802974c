"""Joining rows into running text, mending the words, numbers, DOIs and URLs that a line's end has broken."""

import re
from collections.abc import Iterable

_SOFT_HYPHEN = "\u00ad"
_HYPHENS = "-‐‑"
_PUNCTUATION = ".,;:!?()[]“”‘’\"'"
_LONGEST_TAIL = 300
_LAST_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_]+$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"https?:|ftp:|www\.|doi\.org|\b10\.\d{4,9}(?:/|$)|doi:10\.", re.I)
_REST_OF_DOI = re.compile(r"\d{4,9}/")
_AFTER_ADDRESS = re.compile(r"[(\[]?(?:[A-Z][a-z]+[,:.]?$|PMC?ID|PMC\d|doi:|DOI|https?:|www\.|arXiv|ISBN|ISSN|URL)")
_YEAR_OR_NOTE = re.compile(r"\((?:19|20)\d\d\)[.,;]?$|[(\[][A-Za-z]")
_PART_OF_ADDRESS = re.compile(r"[/_=%#]|\w\.\w|^[.-]\w|\d")
_ENDINGS = frozenset({"able", "al", "ally", "ation", "ed", "er", "ing", "ity", "less", "ly", "ment", "ness", "tion"})


class LineJoiner:
    """Joins the rows of one document. Its own words tell `well-known` from `experi-ment`."""

    def __init__(self, texts: Iterable[str]) -> None:
        tokens = set(" ".join(_whole_words(texts)).replace(_SOFT_HYPHEN, "").lower().split())
        self._words = {token.strip(_PUNCTUATION) for token in tokens}

    def join(self, texts: list[str]) -> str:
        return "".join(self.pieces(texts))

    def pieces(self, texts: list[str]) -> list[str]:
        """Each text with its end changed so that the next can follow directly."""
        pieces = []
        tail = ""
        for text, following in zip(texts, [*texts[1:], ""], strict=False):
            tail = (tail + text).rpartition(" ")[2][-_LONGEST_TAIL:]
            piece = self._ended(text, tail, following.partition(" ")[0]) if following else text
            if piece.endswith(" "):
                tail = ""
            pieces.append(piece.replace(_SOFT_HYPHEN, ""))
        return pieces

    def _ended(self, text: str, tail: str, head: str) -> str:
        """`tail` is the last word so far, which may have begun on an earlier row, and `head` is the next."""
        if tail.endswith(_SOFT_HYPHEN):
            return text
        if _continues_address(tail, head):
            return text
        if len(tail) < 2 or tail[-1] not in _HYPHENS + "–—/":
            return text + " "
        if tail[-1] not in _HYPHENS:
            return text
        if head in ("and", "or") and tail[:-1].lower() + head not in self._words:
            return text + " "
        return text[:-1] if self._is_one_word(tail[:-1], head) else text

    def _is_one_word(self, tail: str, head: str) -> bool:
        before = _LAST_WORD.search(tail)
        after = _FIRST_WORD.match(head)
        if not before or not after:
            return False
        first = before[0].lower()
        second = after[0].lower()
        if first + second in self._words:
            return True
        if f"{first}-{second}" in self._words or not after[0].islower() or before[0].isupper():
            return False
        are_both_words = first in self._words and second in self._words and second not in _ENDINGS
        return not (are_both_words and len(first) > 3 and len(second) > 3)


def _whole_words(texts: Iterable[str]) -> Iterable[str]:
    """The texts without the second halves of broken words."""
    is_broken = False
    for text in texts:
        yield text.partition(" ")[2] if is_broken else text
        is_broken = text.endswith(("-", "‐", _SOFT_HYPHEN))


def _continues_address(tail: str, head: str) -> bool:
    if tail.endswith("10.") and _REST_OF_DOI.match(head):
        return True
    if tail.endswith(("http", "https")) and head.startswith(":"):
        return True
    if not _ADDRESS.search(tail) or tail[-1] in ",;]":
        return False
    if tail[-1] in _HYPHENS + "_=(" or tail.endswith(("://", "www.", "doi.", "doi.org/")):
        return True
    if _AFTER_ADDRESS.match(head) or _YEAR_OR_NOTE.match(head):
        return False
    if tail[-1] == ")" and tail.count("(") > 0 and tail.startswith("("):
        return False
    return tail[-1] in "/:" or (tail[-1] == "." and head[:1].islower()) or bool(_PART_OF_ADDRESS.search(head))
