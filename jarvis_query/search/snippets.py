"""The part of a passage that shows why it matched."""

import re
from collections.abc import Callable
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
    text = " ".join(word for word in text.split() if word.strip("#"))
    wanted = set(keywords)
    matches = [word for word in _WORD.finditer(text) if not wanted.isdisjoint(_terms(word[0]))]

    def richness(first: re.Match[str]) -> int:
        return len({word[0].lower() for word in matches if first.start() <= word.start() < first.start() + LENGTH - 60})

    anchor = max(matches[:200], key=richness).start() if matches else 0
    start = max(0, min(anchor - 40, len(text) - LENGTH))
    if start > 0:
        # Begin at a whole word, where one begins before the anchor.
        start = max(start, text.find(" ", start, anchor) + 1)
    end = len(text) if start + LENGTH >= len(text) else max(text.rfind(" ", start, start + LENGTH), start + LENGTH - 30)
    spans: list[list[int]] = []
    in_window = [word for word in matches if start <= word.start() and word.end() <= end]
    for word in in_window:
        if spans and text[spans[-1][1] : word.start()] in ("", " ", "-"):
            spans[-1][1] = word.end()
        else:
            spans.append(list(word.span()))
    pieces = ["…"] if start > 0 else []
    position = start
    for first, last in spans:
        pieces += [text[position:first], mark(text[first:last])]
        position = last
    pieces.append(text[position:end])
    if end < len(text):
        pieces.append("…")
    return "".join(pieces)


@lru_cache(maxsize=50_000)
def _terms(word: str) -> list[str]:
    return terms(word)
