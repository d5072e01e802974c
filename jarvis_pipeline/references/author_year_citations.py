"""Citations by author and year: `(Curie 1903; Bohr et al., 1913a,b)` and `Curie and Joliot (1934)`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from jarvis_core.model.references import CitedWork
from jarvis_core.text.strings import squash
from jarvis_pipeline.references.cues import PARTICLES
from jarvis_pipeline.references.labelled_citations import Citation

_DATE = re.compile(
    r"(?<![\d.])(?P<year>(?:1[6-9]|20)\d\d)(?P<letters>[a-z](?:(?:, ?|; ?|[–-]| and )[a-z](?![\w.]))*)?(?!\w)"
    r"|\b(?P<undated>[Ii]n press|forthcoming|n\.d\.|submitted)"
)
_BETWEEN_YEARS = re.compile(r"(?:\[\d+\]|[,:] ?(?:pp?\. ?)?[\d–-]{1,9})?(?:[,;/] ?|,? (?:and|&) )")
_ET_AL = re.compile(r"(?:,? ?\bet\.? ?al\b\.?|,? (?:and|&) (?:colleagues|co-?workers|others)| u\. ?a\.)$")
_BEFORE_YEAR = re.compile(r"(?:[’']s?)?[ ,\])]*[(\[]? ?(?:(?:e\.g\.|see|cf\.),? )?$")
_CONNECTORS = frozenset({"and", "&", "und", "et", "y", "e", "of", "for", "the", "on"})
_LOOK_BACK = 120
_MOST_NAMESAKES = 100


@dataclass(frozen=True)
class _Cited:
    """What a citation says of one work."""

    names: list[str]
    has_et_al: bool
    year: str
    letter: str


@dataclass(frozen=True)
class _Work:
    index: int
    letter: str
    """The `a` of `2010a`, if it has one."""
    author_count: int
    names: list[str]
    """The squashed words with which its entry opens."""


class AuthorYearIndex:
    """The entries of a document, looked up by their first author and their year."""

    def __init__(self, works: list[CitedWork], texts: list[str]) -> None:
        self._works: dict[tuple[str, str], list[_Work]] = defaultdict(list)
        for index, (work, text) in enumerate(zip(works, texts, strict=True)):
            dates = list(_DATE.finditer(text))
            opening = text[: dates[0].start()] if dates else text
            names = [squash(word) for word in opening[:300].replace(",", " ").split()]
            letters = {_year_of(date): (date["letters"] or "")[:1] for date in reversed(dates)}
            # The first year in the entry serves too, in case the parser has taken another.
            years = {str(work.year), *map(_year_of, dates[:1])}
            for name in _first_names(work, opening):
                for year in years:
                    self._works[name, year].append(_Work(index, letters.get(year, ""), len(work.authors), names))

    def citations(self, text: str, preferred: range) -> Iterator[Citation]:
        """The citations in a sentence. Where several lists have a work, the entry in `preferred` is taken."""
        names: list[str] = []
        has_et_al = False
        previous_end = 0
        for date in _DATE.finditer(text):
            between = text[max(previous_end, date.start() - _LOOK_BACK) : date.start()]
            if not (previous_end and _BETWEEN_YEARS.fullmatch(between)):
                phrase = between.removesuffix(_trailing_marks(between))
                has_et_al = bool(_ET_AL.search(phrase))
                names = _trailing_names(_ET_AL.sub("", phrase))
            previous_end = date.end()
            letters = re.findall(r"\b[a-z]\b", date["letters"] or "") or [""]
            found = [self._best(_Cited(names, has_et_al, _year_of(date), letter), preferred) for letter in letters]
            yield Citation(date.start(), [index for index in found if index is not None])

    def _best(self, cited: _Cited, preferred: range) -> int | None:
        """The entry that accounts for the most of the cited names, whose first few may be ordinary words."""
        for start, name in enumerate(cited.names):
            others = cited.names[start + 1 :]
            works = self._works.get((name, cited.year), [])[:_MOST_NAMESAKES]
            fitting = [work for work in works if all(other in work.names for other in others)]
            if fitting:
                near = [work for work in fitting if work.index in preferred] or fitting
                return min(near, key=lambda work: _misfit(work, cited, len(others) + 1)).index
        return None


def _year_of(date: re.Match[str]) -> str:
    return date["year"] or squash(date["undated"])


def _first_names(work: CitedWork, opening: str) -> set[str]:
    """The squashed words by which a citation may name the first author. An organisation may go by its initials."""
    family = (work.first_family_name or "").split()
    first_author = re.split(r"[.,]| \($", opening)[0].split()
    names = {*family[:1], *family[-1:], "".join(family)}
    if not family or family[0] in first_author[:3] or len(first_author) == 1:
        names.update(first_author[:1])
    initials = "".join(word[0] for word in first_author if word[0].isupper())
    if len(initials) >= 3:
        names.add(initials)
    names.update(re.findall(r"[(\[]([A-Z]{2,8})[)\]]", opening[:120]))
    return {squash(name) for name in names} - {""}


def _trailing_marks(text: str) -> str:
    found = _BEFORE_YEAR.search(text[-20:])
    return found[0] if found else ""


def _trailing_names(phrase: str) -> list[str]:
    """The capitalised words with which a phrase ends, squashed."""
    names: list[str] = []
    for word in reversed(re.split(r"[;(\[:]", phrase)[-1].replace(",", " ").replace("&", " & ").split()):
        if names and (word in _CONNECTORS or word in PARTICLES):
            continue
        if word.islower() or not squash(word):
            break
        if not re.fullmatch(r"(?:\w\.-?)+", word):
            names.append(squash(word))
    return names[::-1]


def _misfit(work: _Work, cited: _Cited, name_count: int) -> int:
    """How badly a work suits the form of a citation: its letter matters most, then its number of authors."""
    suits_count = work.author_count > 2 if cited.has_et_al else work.author_count == name_count
    return 2 * (work.letter != cited.letter) + (not suits_count)
