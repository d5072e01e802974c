"""Finding marked words again in a PDF that has changed. In doubt they are not found."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from jarvis_core.text.strings import fold

CONTEXT_LETTERS = 24
# Fewer letters than this could occur by chance, so they count only beside the words that they had around them.
DISTINCTIVE_LETTERS = 32
_NOT_COMPARED = re.compile(r"[^\w.<>=≤≥+−%]+")


@dataclass(frozen=True)
class Anchor:
    """A run of words on one page, and what stands on either side. All three are in the form that `letters` gives."""

    page: int
    words: str
    before: str
    after: str


@dataclass(frozen=True)
class Place:
    page: int
    start: int
    """An offset into the page's `letters`."""


def letters(text: str) -> str:
    """The text's letters, digits and the signs that change a number's meaning, without spaces, hyphens or case."""
    return _NOT_COMPARED.sub("", fold(text))


def anchor_at(page: int, page_letters: str, span: range) -> Anchor:
    before = page_letters[max(span.start - CONTEXT_LETTERS, 0) : span.start]
    after = page_letters[span.stop : span.stop + CONTEXT_LETTERS]
    return Anchor(page, page_letters[span.start : span.stop], before, after)


def occurrences(words: str, page_letters: str) -> Iterator[int]:
    start = page_letters.find(words)
    while start >= 0:
        yield start
        start = page_letters.find(words, start + 1)


def find_anchor(anchor: Anchor, pages: Sequence[str]) -> Place | None:
    """The one place that has the anchor's words and most of its context, given the `letters` of each page."""
    by_agreement: dict[int, list[Place]] = {}
    for number, page in enumerate(pages, 1):
        for start in occurrences(anchor.words, page):
            by_agreement.setdefault(_agreeing_sides(anchor, page, start), []).append(Place(number, start))
    if not by_agreement:
        return None
    sides = max(by_agreement)
    is_certain = len(by_agreement[sides]) == 1 and (sides > 0 or len(anchor.words) >= DISTINCTIVE_LETTERS)
    return by_agreement[sides][0] if is_certain else None


def _agreeing_sides(anchor: Anchor, page: str, start: int) -> int:
    """On how many sides the context is as it was. The little that stands at a page's edge proves nothing."""
    agrees_before = len(anchor.before) == CONTEXT_LETTERS and page.endswith(anchor.before, 0, start)
    agrees_after = len(anchor.after) == CONTEXT_LETTERS and page.startswith(anchor.after, start + len(anchor.words))
    return sum((agrees_before, agrees_after))
