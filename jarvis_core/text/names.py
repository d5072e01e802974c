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
    """`A B; C D`, `A B and C D`, `A B, C D` or `B, A`."""
    names = []
    for part in re.split(r";| and ", typed):
        pieces = [one_line(piece) for piece in part.split(",") if piece.strip()]
        inverted = len(pieces) == 2 and (";" in typed or any(" " not in piece for piece in pieces))
        names += [given_family(part)] if inverted else pieces
    return names


def abridged(authors: list[str], most: int) -> str:
    return ", ".join(authors[:most]) + " et al." * (len(authors) > most)


def titles_agree(one: str | None, other: str | None) -> bool:
    """Whether two titles can be of the same work, allowing for a lost subtitle or a small change between versions."""
    if not one or not other:
        return False
    first, second = sorted(
        (words(re.sub(r"^retracted(?: article)?\W+", "", t, flags=re.I)) for t in (one, other)), key=len
    )
    short, long = "".join(first), "".join(second)
    if short == long:
        return bool(short)
    # Part I and Part II, or a paper and its supplement, differ in one word.
    if any(_DERIVED_WORK.fullmatch(word) for word in set(first) ^ set(second)):
        return False
    if [w for w in first if _NUMERAL.fullmatch(w)] != [w for w in second[: len(first) + 1] if _NUMERAL.fullmatch(w)]:
        return False
    main_titles = {squash(re.split(r"[:?.] | [–—-] ", title)[0]) for title in (one, other)}
    cut_short = long.startswith(short) and (len(short) >= 30 or main_titles == {short})
    return cut_short or difflib.SequenceMatcher(None, short, long, autojunk=False).ratio() >= 0.8


def may_be_same_person(followed: str, author: str) -> bool:
    """By family name and first given name, where an initial agrees with any name that it begins."""
    wanted, found = words(given_family(followed)), words(author)
    if not (wanted and found) or wanted[-1] != found[-1]:
        return False
    short, long = sorted((wanted[0], found[0]), key=len)
    return len(wanted) == 1 or short == long or (len(short) == 1 and long.startswith(short))
