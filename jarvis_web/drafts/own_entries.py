"""The entries of a draft's own .bib files, which can be cited although the library does not have them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from jarvis_core.errors import UnreadableError
from jarvis_core.text.names import split_people
from jarvis_core.text.strings import one_line
from jarvis_web.drafts.draft import Draft

_OPENING = re.compile(r"@(?!comment|string|preamble)\w+\s*[{(]\s*([^,\s{}]+)\s*,", re.I)
_VALUE = r"""\s*=\s*(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|"[^"]*"|\w+)"""
_MARKUP = re.compile(r"""\\[a-zA-Z]+ ?|\\.|[{}"]""")


@dataclass(frozen=True)
class OwnEntry:
    key: str
    title: str
    by: str
    """Such as `Baker et al. 2020`."""


def own_entries(draft: Draft) -> dict[str, OwnEntry]:
    """By key. They are read loosely, for labels only, since a .bib that is being typed is seldom well formed."""
    entries: dict[str, OwnEntry] = {}
    for name in draft.names():
        if name.lower().endswith(".bib"):
            with suppress(UnreadableError):
                entries |= _entries_in(draft.read(name).text)
    return entries


def short_byline(surnames: list[str], year: int | str | None) -> str:
    if not surnames:
        return ""
    names = f"{surnames[0]} et al." if len(surnames) > 1 else surnames[0]
    return f"{names} {year}" if year else names


@lru_cache(maxsize=8)
def _entries_in(text: str) -> dict[str, OwnEntry]:
    _, *parts = _OPENING.split(text)
    entries = {}
    for key, fields in zip(parts[::2], parts[1::2], strict=True):
        surnames = [person.surname for person in split_people(_field(fields, "author"))]
        year = _field(fields, "year") or _field(fields, "date")[:4]
        entries[key] = OwnEntry(key, _field(fields, "title"), short_byline(surnames, year))
    return entries


def _field(fields: str, name: str) -> str:
    found = re.search(rf"\b{name}{_VALUE}", fields, re.I)
    return one_line(_MARKUP.sub("", found[1])) if found else ""
