"""Finding a passage in another version of a paper, where lines are numbered afresh and pages break elsewhere."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from jarvis_core.text.anchors import DISTINCTIVE_LETTERS, letters, occurrences
from jarvis_core.text.hyphens import unwrap, vocabulary
from jarvis_core.text.strings import squash

_NUMBER_ON_ITS_OWN_LINE = re.compile(r"^[ \t]*\d{1,4}[ \t]*$\n?", re.M)
# Footers, footnotes and running heads stand between the two parts of a passage that a page break has cut.
_MARGIN_LETTERS = 1200
_MIN_PART_LETTERS = 6
_MIN_SIMILAR_WORDS = 4
_MIN_SIMILARITY = 0.6
_SLACK_WORDS = 8


@dataclass(frozen=True)
class Part:
    """The part of a passage that is on one page."""

    page: int
    span: range
    """Offsets into the page's `unnumbered_letters`."""


@dataclass(frozen=True)
class Rewording:
    page: int
    text: str


def unnumbered_letters(page_text: str) -> str:
    """The `letters` of a page, without its line numbers."""
    return letters(_NUMBER_ON_ITS_OWN_LINE.sub("", page_text))


def find_passage(text: str, pages: Sequence[str]) -> list[Part]:
    """The one place that has all of the text's words, given the `unnumbered_letters` of each page. In doubt, none."""
    for words in _spellings(text):
        if len(words) < DISTINCTIVE_LETTERS:
            continue
        places = list(_on_one_page(words, pages)) or list(_over_a_page_break(words, pages))
        if places:
            return places[0] if len(places) == 1 else []
    return []


def find_rewording(text: str, page_texts: Sequence[str]) -> Rewording | None:
    """The passage that has most of the text's words in their order, if any has."""
    wanted = [squash(word) for word in text.split()]
    best: Rewording | None = None
    most = max(_MIN_SIMILAR_WORDS, _MIN_SIMILARITY * len(wanted)) - 0.01
    for number, page_text in enumerate(page_texts, 1):
        unnumbered = _NUMBER_ON_ITS_OWN_LINE.sub("", page_text)
        printed = unwrap(unnumbered, vocabulary(unnumbered)).split()
        plain = [squash(word) for word in printed]
        start = max(_likeliest_start(wanted, plain) - _SLACK_WORDS, 0)
        nearby = plain[start : start + len(wanted) + 2 * _SLACK_WORDS]
        blocks = SequenceMatcher(None, wanted, nearby, autojunk=False).get_matching_blocks()[:-1]
        shared = sum(block.size for block in blocks)
        if shared > most:
            first = max(start + blocks[0].b - blocks[0].a, 0)
            end = start + blocks[-1].b + len(wanted) - blocks[-1].a
            best, most = Rewording(number, " ".join(printed[first:end])), shared
    return best


def _spellings(text: str) -> Iterator[str]:
    """The text's letters, and then the same without each rising run of numbers, which may be line numbers."""
    yield letters(text)
    words = text.split()
    for start, first in enumerate(words):
        if re.fullmatch("[0-9]{1,4}", first):
            kept = words[:start]
            line_number = int(first)
            for word in words[start:]:
                if word == str(line_number):
                    line_number += 1
                else:
                    kept.append(word)
            yield letters("".join(kept))


def _on_one_page(words: str, pages: Sequence[str]) -> Iterator[list[Part]]:
    for number, page in enumerate(pages, 1):
        for start in occurrences(words, page):
            yield [Part(number, range(start, start + len(words)))]


def _over_a_page_break(words: str, pages: Sequence[str]) -> Iterator[list[Part]]:
    for number, (page, following) in enumerate(pairwise(pages), 1):
        foot = max(len(page) - _MARGIN_LETTERS - len(words), 0)
        cut = _MIN_PART_LETTERS - 1
        while cut < len(words) - _MIN_PART_LETTERS and page.find(words[: cut + 1], foot) >= 0:
            cut += 1
        # The footer may happen to begin with the passage's next letters.
        for length in range(cut, max(cut - 4, _MIN_PART_LETTERS - 1), -1):
            rest = following.find(words[length:], 0, _MARGIN_LETTERS + len(words))
            if rest >= 0:
                start = page.rfind(words[:length])
                yield [
                    Part(number, range(start, start + length)),
                    Part(number + 1, range(rest, rest + len(words) - length)),
                ]
                break


def _likeliest_start(wanted: list[str], page_words: list[str]) -> int:
    """Where the stretch of the page begins that is as long as the wanted words, and has the most of them."""
    lacking = Counter(wanted)
    shared = most = best = 0
    for end, word in enumerate(page_words):
        lacking[word] -= 1
        shared += lacking[word] >= 0
        if end >= len(wanted):
            passed = page_words[end - len(wanted)]
            lacking[passed] += 1
            shared -= lacking[passed] > 0
        if shared > most:
            most, best = shared, max(end - len(wanted) + 1, 0)
    return best
