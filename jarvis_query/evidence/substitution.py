"""Signs that a claim keeps a statement's wording and puts something else in one place. They only withhold a tick."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

from jarvis_core.text.analyser import terms
from jarvis_query.evidence.overlap import overlap_terms
from jarvis_query.evidence.quantities import quantities_in
from jarvis_query.evidence.source_text import SourceText
from jarvis_query.evidence.typography import plain
from jarvis_query.evidence.vocabulary import FUNCTION_TERMS, REPORTING_TERMS

_WORD = re.compile(r"[^\W_]+")
_ARTICLES = ("a", "an", "the")
_EITHER_WAY = frozenset(terms("and or with between versus vs similar equal relate link"))
_LONGEST_TEXT = 1000
_LONGEST_REPLACEMENT = 2
_SHORTEST_FRAME = 4
"""How many words around a place must be the same for it to be the same place."""
_LONGEST_LINK = 4


@dataclass(frozen=True)
class _Word:
    written: str
    stem: str
    is_content: bool


def substitution(claim: str, statement: str, source: SourceText) -> str | None:
    """What the claim has in place of the statement's words, as words for the reader, or None."""
    ours, theirs = _words(claim), _words(statement)
    stated = {word.stem for word in theirs}
    claimed = {variant for word in ours for variant in source.variants(word.stem)}
    for written, replaced in _replacements(ours, theirs):
        is_new = all(stated.isdisjoint(source.variants(word.stem)) for word in written)
        if is_new and claimed.isdisjoint(word.stem for word in replaced):
            return f"it has “{_phrase(replaced)}” where the sentence has “{_phrase(written)}”"
    links = {(first.stem, between, last.stem) for first, between, last in _links(theirs)}
    for first, between, last in _links(ours):
        if (last.stem, between, first.stem) in links and (first.stem, between, last.stem) not in links:
            return f"it has “{first.written}” and “{last.written}” the other way round"
    return None


def _words(text: str) -> list[_Word]:
    """The text's words, with a `0` for each quantity, since those are compared by value. Both ends count as words."""
    text = plain(text)[:_LONGEST_TEXT]
    for quantity in reversed(quantities_in(text)):
        text = f"{text[: quantity.start]} 0 {text[quantity.end :]}"
    end = _Word("", "", is_content=False)
    return [end, *(_word(written) for written in _WORD.findall(text) if written.lower() not in _ARTICLES), end]


@lru_cache(maxsize=100_000)
def _word(written: str) -> _Word:
    is_content = not written.isdigit() and bool(overlap_terms(written) - FUNCTION_TERMS - REPORTING_TERMS)
    return _Word(written, "".join(terms(written)), is_content)


def _replacements(ours: list[_Word], theirs: list[_Word]) -> Iterator[tuple[list[_Word], list[_Word]]]:
    """The few telling words that each side has between the same words."""
    matcher = SequenceMatcher(None, [word.stem for word in ours], [word.stem for word in theirs], autojunk=False)
    blocks = matcher.get_matching_blocks()[:-1]
    for before, after in pairwise(blocks):
        written = ours[before.a + before.size : after.a]
        replaced = theirs[before.b + before.size : after.b]
        if before.size + after.size >= _SHORTEST_FRAME and max(len(written), len(replaced)) <= _LONGEST_REPLACEMENT:
            written = [word for word in written if word.is_content]
            replaced = [word for word in replaced if word.is_content]
            if written and replaced:
                yield written, replaced


def _links(words: list[_Word]) -> Iterator[tuple[_Word, tuple[str, ...], _Word]]:
    """Each two telling words with the stems that lead from one to the other, as in `A is larger than B`."""
    for start, first in enumerate(words):
        for end in range(start + 2, min(start + 2 + _LONGEST_LINK, len(words))):
            if first.is_content and words[end].is_content:
                between = words[start + 1 : end]
                stems = tuple(word.stem for word in between)
                if _EITHER_WAY.isdisjoint(stems) and ("than" in stems or any(word.is_content for word in between)):
                    yield first, stems, words[end]


def _phrase(words: list[_Word]) -> str:
    return " ".join(word.written for word in words)
