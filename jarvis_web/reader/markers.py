"""Finding the in-text citations, such as `[3, 5–7]` or `Curie 1903`, within the sentences that cite each reference.

The library knows which references a sentence cites, so all that is left to decide is which words stand for which.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from jarvis_core.model.references import Mention
from jarvis_core.snapshot.structure import Reference
from jarvis_core.text.names import parse_person
from jarvis_core.text.strings import squash

_DASH = "[-‐‑‒–—−~]"
_NUMBERS = rf"\d{{1,4}}[a-z]?(?: ?(?:[,;]|\]? ?{_DASH}{{1,2}} ?\[?|,? ?and|&) ?\d{{1,4}}[a-z]?)*"
_RANGE = re.compile(rf"(\d+)[a-z]?(?: ?\]? ?{_DASH}{{1,2}} ?\[? ?(\d+))?")
_SPELLED_OUT = rf"\b[Rr]ef(?:s?\.|s|erences?)? ?({_NUMBERS})\b"
# A stored sentence has its raised citations in brackets.
_NUMBERED_STYLES = (
    re.compile(rf"\[(?:[^\d\[\]]{{0,20}} )?({_NUMBERS})[^\[\]]{{0,35}}\]|{_SPELLED_OUT}"),
    re.compile(rf"(?:\(|; )(?:[^\d()]{{0,20}} )?({_NUMBERS})(?:, pp?\. ?[\d–-]+)? ?\)|{_SPELLED_OUT}"),
)
_YEAR = re.compile(r"(?<![\d.])((?:1[6-9]|20)\d\d)([a-z](?:(?:, ?|[–-])[a-z](?![\w.]))*)?(?!\w)")
_WORD = re.compile(r"[^\s,;:()\[\]]+")
_KEY = re.compile(r"(?<=[\[,; ])([^\W\d][^\s\d,;\[\]]*) ?(\d\d)[a-z]?(?=[\],;])")
_LONGEST_RANGE = 100
_LOOK_BACK = 120
_CONTEXT = 60


@dataclass(frozen=True)
class Marker:
    """An in-text citation, with the text on either side by which it is found on its page."""

    page: int
    before: str
    text: str
    after: str
    positions: list[int]
    """The references that it stands for."""


@dataclass(frozen=True)
class _Span:
    start: int
    end: int
    positions: list[int]


def printed_numbers(references: list[Reference]) -> dict[int, int]:
    """The number by which each reference is cited, by its position. It is empty if the paper cites by name."""
    style = _numbered_style(references)
    return _numbers_in_style(references, style) if style else {}


def find_markers(references: list[Reference]) -> list[Marker]:
    cited_in: dict[Mention, list[Reference]] = defaultdict(list)
    for reference in references:
        for mention in reference.mentions:
            cited_in[mention].append(reference)
    style = _numbered_style(references)
    numbers = _numbers_in_style(references, style) if style else {}
    markers = []
    for mention, cited in cited_in.items():
        if style:
            spans = list(_by_number(mention.text, style, cited, numbers))
        else:
            spans = list(_by_author_and_year(mention.text, cited)) or list(_by_key(mention.text, cited))
        markers += [_marker(mention, span) for span in spans if span.positions]
    return sorted(markers, key=lambda marker: marker.page)


def _marker(mention: Mention, span: _Span) -> Marker:
    return Marker(
        page=mention.page,
        before=mention.text[max(span.start - _CONTEXT, 0) : span.start],
        text=mention.text[span.start : span.end],
        after=mention.text[span.end : span.end + _CONTEXT],
        positions=span.positions,
    )


def _numbered_style(references: list[Reference]) -> re.Pattern[str] | None:
    """The style whose numbers account for the most references, if they account for most."""
    cited_count = sum(bool(reference.mentions) for reference in references)
    best = max(_NUMBERED_STYLES, key=lambda style: _reach(references, style))
    return best if _reach(references, best) > cited_count / 2 else None


def _reach(references: list[Reference], style: re.Pattern[str]) -> int:
    """How many references could have a number. One stray `(2)` cannot stand for all that its sentence cites."""
    possible = _possible_numbers(references, style)
    cited_together = Counter(tuple(reference.mentions) for reference in references)
    cited = [reference for reference in references if reference.mentions]
    return sum(len(possible[entry.position]) >= cited_together[tuple(entry.mentions)] for entry in cited)


def _possible_numbers(references: list[Reference], style: re.Pattern[str]) -> dict[int, set[int]]:
    """For the position of each cited reference, the numbers that occur in every sentence that cites it."""
    highest = len(references) + _LONGEST_RANGE
    possible = {}
    for reference in references:
        if reference.mentions:
            common = set.intersection(*(_numbers_in(mention.text, style) for mention in reference.mentions))
            possible[reference.position] = {number for number in common if number <= highest}
    return possible


def _numbers_in_style(references: list[Reference], style: re.Pattern[str]) -> dict[int, int]:
    """A reference's number is its position, until an entry was misread or a second list starts from 1 again."""
    possible = {position: found for position, found in _possible_numbers(references, style).items() if found}
    positions = list(possible)

    def run_length(start: int, shift: int) -> int:
        return len(list(takewhile(lambda position: position - shift in possible[position], positions[start:])))

    shift = 0
    numbers = {}
    for index, position in enumerate(positions):
        if position - shift not in possible[position]:
            shifts = sorted(position - number for number in possible[position])
            lengths = [run_length(index, candidate) for candidate in shifts]
            shift = shifts[lengths.index(max(lengths))]
        numbers[position] = position - shift
    return numbers


def _numbers_in(sentence: str, style: re.Pattern[str]) -> set[int]:
    numbers: set[int] = set()
    for found in style.finditer(sentence):
        numbers.update(_listed(found[1] or found[2]))
    return numbers


def _listed(text: str) -> list[int]:
    """The numbers that `3, 5–7` names. `123–5` is short for `123–125`."""
    numbers: list[int] = []
    for first, last in _RANGE.findall(text):
        whole_last = first[: max(len(first) - len(last), 0)] + last
        numbers += range(int(first), min(int(whole_last), int(first) + _LONGEST_RANGE) + 1)
    return numbers


def _by_number(
    sentence: str, style: re.Pattern[str], cited: list[Reference], numbers: dict[int, int]
) -> Iterator[_Span]:
    for found in style.finditer(sentence):
        group = 1 if found[1] else 2
        listed = _listed(found[group])
        positions = [reference.position for reference in cited if numbers.get(reference.position) in listed]
        yield _Span(*found.span(group), positions)


def _by_author_and_year(sentence: str, cited: list[Reference]) -> Iterator[_Span]:
    words: list[re.Match[str]] = []
    previous_end = 0
    for year in _YEAR.finditer(sentence):
        since_last_year = _WORD.finditer(sentence, max(previous_end, year.start() - _LOOK_BACK), year.start())
        own_words = [word for word in since_last_year if not word[0].islower()]
        # In `Curie 1898, 1903`, the second year shares the name of the first.
        words = own_words or words
        previous_end = year.end()
        dated = [reference for reference in cited if _has_date(reference, year)]
        for word in words:
            if named := [reference.position for reference in dated if _is_name_of(reference, word[0])]:
                yield _Span(word.start() if own_words else year.start(), year.end(), named)
                break


def _has_date(reference: Reference, year: re.Match[str]) -> bool:
    """Whether the entry has this year and, where both give one, this letter."""
    printed = next((found for found in _YEAR.finditer(reference.text) if found[1] == year[1]), None)
    return printed is not None and not (printed[2] and year[2] and printed[2][0] not in year[2])


def _is_name_of(reference: Reference, word: str) -> bool:
    """Whether a citation may name the entry's first author by this word. An organisation may go by its initials."""
    opening = reference.text.split()[:1]
    author = parse_person(reference.authors[0]) if reference.authors else None
    surname = author.surname.split() if author else []
    initials = "".join(part[0] for part in reference.text.partition(".")[0].split() if part[0].isupper())
    names = {squash(name) for name in (*opening, *surname, initials)}
    name = squash(re.sub(r"[’']s$", "", word))
    return len(name) > 1 and name in names


def _by_key(sentence: str, cited: list[Reference]) -> Iterator[_Span]:
    """A key such as `Knu84` has the first author's initial and the end of the year."""
    for key in _KEY.finditer(sentence):
        dated = [reference for reference in cited if str(reference.year).endswith(key[2])]
        named = [reference for reference in dated if _initial(reference) == squash(key[1])[:1]]
        yield _Span(*key.span(), [reference.position for reference in named or dated])


def _initial(reference: Reference) -> str:
    return squash(parse_person(reference.authors[0]).surname)[:1] if reference.authors else ""
