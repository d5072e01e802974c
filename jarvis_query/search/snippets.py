"""Finding a query's words in a text, to mark them or to show the part that has them."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from jarvis_core.text.analyser import CJK, terms

LENGTH = 280
# To `re`, accents and the vowel signs of Hebrew, Arabic, Syriac and the scripts from Devanagari to Lao are no letters.
_MARKS = (
    "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed"
    "\u0711\u0730-\u074a\u08d3-\u0963\u0971-\u0eff"
)
_SIGNS = r"(?<=[A-Za-z])\+\+(?![A-Za-z+])|(?<=[A-Za-z])(?<![A-Za-z0-9]{2})(?:\\?#|♯)(?![A-Za-z#])"
_WORD = re.compile(rf"[{CJK}]|(?:(?![{CJK}])[^\W_]|[{_MARKS}])+(?:{_SIGNS})?")


def snippet(text: str, keywords: list[str], mark: Callable[[str], str] = "**{}**".format) -> str:
    """The window with the most different query words, each passed through `mark`."""
    without_heading_marks = " ".join(word for word in text.split() if word.strip("#"))
    return marked(window(without_heading_marks, keywords, LENGTH), keywords, mark)


def marked(text: str, keywords: Iterable[str], mark: Callable[[str], str] = "**{}**".format) -> str:
    """The text with each run of query words passed through `mark`."""
    spans: list[list[int]] = []
    for word in _matches(text, keywords):
        if spans and text[spans[-1][1] : word.start()] in ("", " ", "-"):
            spans[-1][1] = word.end()
        else:
            spans.append(list(word.span()))
    pieces = []
    position = 0
    for start, end in spans:
        pieces += [text[position:start], mark(text[start:end])]
        position = end
    return "".join([*pieces, text[position:]])


def window(text: str, keywords: Iterable[str], length: int) -> str:
    """The part of the text with the most different query words, in at most `length` characters with its ellipses."""
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    room = length - 2
    matches = _matches(text, keywords)

    def richness(first: re.Match[str]) -> int:
        return len({word[0].lower() for word in matches if first.start() <= word.start() < first.start() + room - 60})

    anchor = max(matches[:200], key=richness).start() if matches else 0
    start = max(0, min(anchor - 40, len(text) - room))
    if start > 0:
        # Begin at a whole word, where one begins before the anchor.
        start = max(start, text.find(" ", start, anchor) + 1)
    end = len(text) if start + room >= len(text) else max(text.rfind(" ", start, start + room), start + room - 30)
    opening = "…" if start > 0 else ""
    closing = "…" if end < len(text) else ""
    return opening + text[start:end] + closing


def _matches(text: str, keywords: Iterable[str]) -> list[re.Match[str]]:
    wanted = set(keywords)
    return [word for word in _WORD.finditer(text) if not wanted.isdisjoint(_terms(word[0]))]


@lru_cache(maxsize=50_000)
def _terms(word: str) -> list[str]:
    return terms(word)
