"""People's names and titles of works, as different sources write them."""

import difflib
import re

from jarvis_core.text.strings import one_line, squash, words

_DERIVED_WORK = re.compile(r"supplementa\w+|supporting|appendix|erratum|corrigendum|correction|comment|reply|response")
_NUMERAL = re.compile(r"\d+|i{1,3}|iv|vi{0,3}")


def given_family(name: str) -> str:
    """`Curie, Marie` becomes `Marie Curie`."""
    family, _, given = one_line(name).partition(",")
    return f"{given.strip()} {family.strip()}".strip()


def split_names(typed: str) -> list[str]:
    """The names in a typed list: `A B; C D`, `A B and C D`, `A B, C D` or `B, A`."""
    names = []
    for part in re.split(r";| and ", typed):
        pieces = [one_line(piece) for piece in part.split(",") if piece.strip()]
        inverted = len(pieces) == 2 and (";" in typed or any(" " not in piece for piece in pieces))
        names += [given_family(part)] if inverted else pieces
    return names


def abridged(authors: list[str], most: int) -> str:
    shown = ", ".join(authors[:most])
    return f"{shown} et al." if len(authors) > most else shown


def titles_agree(one: str | None, other: str | None) -> bool:
    """Whether two titles can be of the same work, allowing for a lost subtitle or a small change between versions."""
    if not one or not other:
        return False
    short_words, long_words = sorted((_title_words(one), _title_words(other)), key=len)
    short = "".join(short_words)
    long = "".join(long_words)
    if short == long:
        return bool(short)
    # Part I and Part II, or a paper and its supplement, differ in one word.
    if any(_DERIVED_WORK.fullmatch(word) for word in set(short_words) ^ set(long_words)):
        return False
    if _numerals(short_words) != _numerals(long_words[: len(short_words) + 1]):
        return False
    main_titles = {squash(re.split(r"[:?.] | [–—-] ", title)[0]) for title in (one, other)}
    cut_short = long.startswith(short) and (len(short) >= 30 or main_titles == {short})
    return cut_short or difflib.SequenceMatcher(None, short, long, autojunk=False).ratio() >= 0.8


def _title_words(title: str) -> list[str]:
    """The words of a title, without the "Retracted" that a publisher puts before it."""
    return words(re.sub(r"^retracted(?: article)?\W+", "", title, flags=re.I))


def _numerals(title_words: list[str]) -> list[str]:
    return [word for word in title_words if _NUMERAL.fullmatch(word)]


def may_be_same_person(followed: str, author: str) -> bool:
    """Whether an author may be a followed one, by family name and first given name.

    An initial agrees with any name that it begins.
    """
    wanted = words(given_family(followed))
    found = words(author)
    if not (wanted and found) or wanted[-1] != found[-1]:
        return False
    if len(wanted) == 1:
        return True
    short, long = sorted((wanted[0], found[0]), key=len)
    is_initial = len(short) == 1
    return short == long or (is_initial and long.startswith(short))
