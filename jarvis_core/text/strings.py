"""Comparing text the way a reader would: case, accents and typography aside."""

import re
import unicodedata

# Soft hyphens, zero-width marks, and the free-standing accents that TeX prints beside a letter.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff¨´¯¸ˆˇ˘˙˚˛˜˝\u0300-\u036f\ud800-\udfff]")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_LIGATURES = str.maketrans({ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"})
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NOT_WORD = re.compile(r"[\W_]+")


def fold(text: str) -> str:
    """The text in lower case, without accents, ligatures or invisible characters."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", decomposed)).casefold().translate(_LETTERS)


def composed(text: str) -> str:
    """The text in Unicode's NFC form.

    `é` can be one character or two, and file names, on macOS above all, come in both forms.
    """
    return unicodedata.normalize("NFC", text)


def without_ligatures(text: str) -> str:
    return text.translate(_LIGATURES)


def words(text: str) -> list[str]:
    return _NOT_WORD.sub(" ", fold(text)).split()


def squash(text: str) -> str:
    """The text's letters and digits, so that line breaks, hyphens and glued footnote marks make no difference."""
    return _NOT_WORD.sub("", fold(text))


def coverage(needle: str, haystack: str, width: int = 12) -> float:
    """The share of one squashed text that occurs, in runs of `width` characters, in another."""
    if needle in haystack:
        return 1.0
    starts = range(0, max(len(needle) - width, 0) + 1, 3)
    runs_found = sum(needle[start : start + width] in haystack for start in starts)
    # Only an exact occurrence scores 1.
    return 0.99 * runs_found / len(starts)


def printable(text: str) -> str:
    """The text with a space for each character that could steer a terminal or cannot be stored as UTF-8."""
    return _CONTROLS.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def counted(number: int, noun: str) -> str:
    """The number with its noun, as in `1 page` and `1,200 pages`."""
    plural = "" if number == 1 else "s"
    return f"{number:,} {noun}{plural}"
