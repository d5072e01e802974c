"""Citations by number or key: `[3, 5–7]`, `(3)`, raised numbers, `ref. 3` and `[Knu84]`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from jarvis_core.text.strings import squash
from jarvis_pipeline.convert.printed.raised import LOWER, RAISE, RAISED, is_exponent, unmarked

_DASH = "[-‐‑‒–—−~]"
_NUMBERS = rf"\d{{1,4}}[a-z]?(?: ?(?:[,;]|{_DASH}{{1,2}}|,? ?and|&) ?\d{{1,4}}[a-z]?)*"
_RANGE = re.compile(rf"(\d+)[a-z]?(?:\]? ?{_DASH}{{1,2}} ?\[?(\d+))?")
_LEAD_IN = r"(?:(?:see(?: also)?|e\.g\.|cf\.|reviewed in|[Rr]efs?\.?),? ){0,2}"
_LOCATOR = r"(?:[,:] ?(?:pp?\.|[A-Z§]|chap|sec|page)[^\[\]()]{0,30})?"
_BRACKETS = re.compile(rf"\[ ?{_LEAD_IN}({_NUMBERS}(?:\] ?{_DASH} ?\[\d{{1,4}})?)[•*,]*{_LOCATOR} ?\]")
_PARENTHESES = re.compile(rf"\( ?(?:[^()]{{1,60}}; )??{_LEAD_IN}({_NUMBERS})(?:, pp?\. ?[\d–-]+)? ?\)")
_RAISED_NUMBERS = re.compile(rf"[\[(,]? ?({_NUMBERS}) ?[\]),.]?")
_SPELLED_OUT = re.compile(rf"\b[Rr]ef(?:s?\.|s|erences?)? ?({_NUMBERS})\b")
_KEYS = re.compile(r"\[([^\[\]]{2,200})\]")
_NOT_CITING = re.compile(r"(?:\b(?i:eqs?|eqn|equations?|formula|figs?|figure|table|steps?|compounds?)\.? ?|[=∈×] ?)$")
_LOWER_CASE_WORD = re.compile(r"\b(?!and\b|van\b|von\b|der\b|del\b)[a-z]{3,}")
_BYLINE = re.compile(rf"(?:(?:[A-Z][^ {RAISE}]* ){{1,3}}[A-Z][^ {RAISE}]* ?{RAISED.pattern}\W{{1,4}}(?:and )?){{2}}")
_LONGEST_RANGE = 100


@dataclass(frozen=True)
class Citation:
    offset: int
    """Where it is in its sentence's marked text."""
    entries: list[int]
    """The indexes of the entries that it cites."""


def in_brackets(text: str, numbers: Mapping[int, int]) -> Iterator[Citation]:
    """`numbers` gives the index of the entry with each number, here and below."""
    for found in _BRACKETS.finditer(text):
        if not text[: found.start()].rstrip().endswith(("∈", "=")):
            yield Citation(found.start(), _entries(found[1], numbers))


def in_parentheses(text: str, numbers: Mapping[int, int]) -> Iterator[Citation]:
    for found in _PARENTHESES.finditer(text):
        before = text[max(found.start() - 14, 0) : found.start()]
        # An item of an enumeration opens its clause, and the argument of a function touches its name.
        opens_clause = not before.strip() or before.endswith((": ", "; "))
        is_attached = bool(re.search(r"(?:\d|\b\w)$", before))
        if not (opens_clause or is_attached or _NOT_CITING.search(before)) and _LOWER_CASE_WORD.search(text):
            yield Citation(found.start(), _entries(found[1], numbers))


def raised(text: str, numbers: Mapping[int, int]) -> Iterator[Citation]:
    marks = list(RAISED.finditer(text))
    if not marks or _is_byline(text):
        return
    for mark in marks:
        found = _RAISED_NUMBERS.fullmatch(mark[1].strip())
        if found and not is_exponent(mark) and not _is_prefix(mark):
            yield Citation(mark.start(), _entries(found[1], numbers))


def spelled_out(text: str, numbers: Mapping[int, int]) -> Iterator[Citation]:
    for found in _SPELLED_OUT.finditer(text):
        yield Citation(found.start(), _entries(found[1], numbers))


def by_key(text: str, keys: Mapping[str, int]) -> Iterator[Citation]:
    """`keys` gives the index of the entry with each squashed key."""
    for found in _KEYS.finditer(text):
        inside = unmarked(found[1])
        parts = [squash(part) for part in (*inside.split(";"), *re.split("[,;]", inside))]
        yield Citation(found.start(), [keys[part] for part in parts if part in keys])


def _entries(listed: str, numbers: Mapping[int, int]) -> list[int]:
    """The entries that `3, 5–7` names. With any number that the list cannot have, it is a measurement."""
    cited: list[int] = []
    for found in _RANGE.finditer(listed):
        first = int(found[1])
        last = int(found[2] or first)
        if last < first and len(found[2]) < len(found[1]):
            last = int(found[1][: -len(found[2])] + found[2])
        if found[1].startswith("0") or not 0 <= last - first <= _LONGEST_RANGE:
            return []
        if first not in numbers and last not in numbers and first - 1 not in numbers:
            return []
        cited += [numbers[number] for number in range(first, last + 1) if number in numbers]
    return cited


def _is_byline(text: str) -> bool:
    """Whether the text is names or addresses, whose raised numbers tie authors to their affiliations."""
    if "et al" in text:
        return False
    if _BYLINE.match(text):
        return True
    capitalised = sum(word[0].isupper() for word in text.split())
    is_one_name = capitalised == 1 and text.endswith(LOWER)
    return (capitalised >= 2 or is_one_name) and capitalised > 3 * len(_LOWER_CASE_WORD.findall(text))


def _is_prefix(mark: re.Match[str]) -> bool:
    """Whether the number belongs to what follows it, as in an isotope, a footnote or an address."""
    before = mark.string[: mark.start()]
    after = mark.string[mark.end() : mark.end() + 1]
    return not before.strip() or (before[-1] in " ([/-" and after.isalpha())
