"""Correcting a misspelt word of a query to one that the library has."""

import re
from difflib import get_close_matches
from functools import cache
from string import ascii_lowercase
from typing import TYPE_CHECKING

from tantivy import Occur, Query

from jarvis_core.snapshot.keywords import schema
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import words
from jarvis_query.search.query import QUOTED, parse_query

if TYPE_CHECKING:
    from spellchecker import SpellChecker

MOST_CORRECTIONS = 3
# Shorter words, and those with digits or inner capitals, are mostly symbols that differ by one letter on purpose.
_WORD = re.compile(r"(?<![\w/.:@-])[A-Za-z][a-z]{4,29}(?![\w/@])")
_LETTERS_FOR_TWO_SLIPS = 9
_LEAST_LIKENESS = 0.75
_PASSAGES_READ = 8


def corrected(snapshot: Snapshot, typed: str) -> str | None:
    """The query with each misspelt word replaced, or None if it has none. Quoted words and identifiers stay.

    A word is misspelt if neither the library nor an English dictionary has it, and the library has one very like it.
    """
    query = parse_query(typed, snapshot.analyser)
    if query.only_identifiers:
        return None
    unquoted = QUOTED.sub(lambda phrase: " " * len(phrase[0]), query.text)
    unknown = [word for word in _WORD.finditer(unquoted) if not _is_indexed(snapshot, word[0])]
    text = query.text
    for word in reversed(unknown[:MOST_CORRECTIONS]):
        closest = _closest_word(snapshot, word[0].lower(), query.keywords)
        if closest and word[0].lower() not in _dictionary():
            text = text[: word.start()] + (closest.title() if word[0].istitle() else closest) + text[word.end() :]
    return None if text == query.text else text


def _is_indexed(snapshot: Snapshot, word: str) -> bool:
    return any(snapshot.searcher.doc_freq("words", term) for term in snapshot.analyser.terms(word))


def _closest_word(snapshot: Snapshot, word: str, keywords: list[str]) -> str | None:
    """The word most like this one, in the passages that have a similar word and most of the query's others."""
    # The index holds stems, and a slip in a word's ending changes its stem by more than a letter.
    stems = set(snapshot.analyser.terms(" ".join(_one_slip_away(word))))
    similar = [(Occur.Should, Query.term_set_query(schema(), "text", sorted(stems)))]
    if len(word) >= _LETTERS_FOR_TWO_SLIPS:
        (stem,) = snapshot.analyser.terms(word)
        similar.append((Occur.Should, Query.fuzzy_term_query(schema(), "text", stem, distance=2)))
    others = [(Occur.Should, Query.term_query(schema(), "words", term, "freq")) for term in keywords]
    wanted = Query.boolean_query([(Occur.Must, Query.boolean_query(similar)), *others])
    addresses = [address for _, address in snapshot.searcher.search(wanted, _PASSAGES_READ, count=False).hits]
    rows = snapshot.searcher.fast_field_values("row", addresses)
    found = {printed for row in rows for printed in words(snapshot.passage(int(row or 0)).text) if printed.isalpha()}
    alike = get_close_matches(word, found, cutoff=_LEAST_LIKENESS)
    return next((other for other in alike if _is_mistyped(word, other)), None)


def _is_mistyped(word: str, other: str) -> bool:
    """Whether one slip turns the other word into this one. A long word may have two, if it keeps its ending."""
    variants = _one_slip_away(word)
    if other in variants:
        return True
    # Another ending mostly makes another word, as in `cytokinin` and `cytokines`.
    allows_two = len(word) >= _LETTERS_FOR_TWO_SLIPS and word[-1] == other[-1]
    return allows_two and not variants.isdisjoint(_one_slip_away(other))


def _one_slip_away(word: str) -> set[str]:
    """What the word would be with one letter less, more or changed, or with two neighbours swapped."""
    variants = []
    for position in range(len(word) + 1):
        before, after = word[:position], word[position:]
        variants += [before + after[1:], before + after[1:2] + after[:1] + after[2:]]
        for letter in ascii_lowercase:
            variants += [before + letter + after, before + letter + after[1:]]
    return set(variants)


@cache
def _dictionary() -> "SpellChecker":
    """English words. Reading them takes a fifth of a second, so it waits until a word is about to be replaced."""
    from spellchecker import SpellChecker

    return SpellChecker()
