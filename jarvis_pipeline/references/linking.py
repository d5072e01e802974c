"""Finding the held paper that a reference cites: by identifier, else by title, else by where it appeared."""

import difflib
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from jarvis_core.model.identifiers import canonical_ids
from jarvis_core.model.references import CitedWork
from jarvis_core.text.names import titles_agree
from jarvis_core.text.strings import squash, words

DISTINCTIVE_TITLE = 25
"""A title of fewer letters and digits, such as "Deep learning", may be that of several works."""
# A paper is often cited by the year in which it came online, or by that of its preprint.
_YEARS_APART = 1
_PARTICLES = {"de", "del", "della", "der", "di", "du", "la", "le", "van", "von", "jr"}


@dataclass(frozen=True, kw_only=True)
class HeldPaper:
    doc_id: str
    title: str
    first_author: str | None = None
    year: int | None = None
    identifiers: tuple[str, ...] = ()
    volume: str | None = None
    first_page: str | None = None

    @cached_property
    def surname(self) -> str:
        return surname_of(self.first_author)

    @cached_property
    def title_words(self) -> frozenset[str]:
        return frozenset(words(self.title))


def surname_of(name: str | None) -> str:
    """The last word of a name, which styles that differ over particles and double names still agree on."""
    parts = [word for word in words(name or "") if word not in _PARTICLES]
    return parts[-1] if parts else ""


class Linker:
    def __init__(self, papers: list[HeldPaper]) -> None:
        """Where two papers match equally well, the earlier in the list is taken."""
        self._by_identifier: dict[str, HeldPaper] = {}
        self._by_title: dict[str, list[HeldPaper]] = defaultdict(list)
        self._by_author_and_year: dict[tuple[str, int], list[HeldPaper]] = defaultdict(list)
        for paper in papers:
            for identifier in paper.identifiers:
                self._by_identifier.setdefault(identifier, paper)
            self._by_title[squash(paper.title)].append(paper)
            if paper.surname and paper.year:
                for year in range(paper.year - _YEARS_APART, paper.year + _YEARS_APART + 1):
                    self._by_author_and_year[paper.surname, year].append(paper)

    def find(self, work: CitedWork, text: str) -> HeldPaper | None:
        """`text` is the whole entry as it is printed, which may hold a title that was parsed wrongly."""
        return self._with_identifier(work) or self._with_title(work) or self._by_same_author(work, text)

    def _with_identifier(self, work: CitedWork) -> HeldPaper | None:
        for identifier in canonical_ids(work.doi, work.arxiv_id):
            if identifier in self._by_identifier:
                return self._by_identifier[identifier]
        return None

    def _with_title(self, work: CitedWork) -> HeldPaper | None:
        title = squash(work.title or "")
        for paper in self._by_title.get(title, ()) if title else ():
            cited_surnames = {surname_of(name) for name in (work.first_family_name, *work.authors)}
            has_author = bool(paper.surname) and paper.surname in cited_surnames
            has_year = bool(work.year and paper.year and abs(work.year - paper.year) <= _YEARS_APART)
            if len(title) < DISTINCTIVE_TITLE:
                is_same = has_author and has_year
            else:
                is_same = has_author or (not paper.surname and (has_year or not paper.year))
                is_same = is_same or (has_year and not _has_another_doi(work, paper))
            if is_same:
                return paper
        return None

    def _by_same_author(self, work: CitedWork, text: str) -> HeldPaper | None:
        """A paper of the same first author and about the same year, with nearly the same title or the same place."""
        papers = self._by_author_and_year.get((surname_of(work.first_family_name), work.year or 0))
        if not papers:
            return None
        entry_words = set(words(text))
        for paper in papers:
            is_in_same_place = _has_same_place(work, paper)
            if not is_in_same_place and (_has_another_place(work, paper) or _has_another_doi(work, paper)):
                continue
            shared = len(paper.title_words & entry_words) / max(len(paper.title_words), 1)
            if is_in_same_place and (not work.title or shared >= 0.5):
                return paper
            if shared >= 0.8 and _has_nearly_its_title(work, text, paper):
                return paper
        return None


def _has_same_place(work: CitedWork, paper: HeldPaper) -> bool:
    is_known = bool(paper.volume and paper.first_page)
    return is_known and work.volume == paper.volume and _page(work.first_page) == _page(paper.first_page)


def _has_another_place(work: CitedWork, paper: HeldPaper) -> bool:
    return bool(work.volume and paper.volume) and work.volume != paper.volume


def _has_another_doi(work: CitedWork, paper: HeldPaper) -> bool:
    """A DOI that is the start of the paper's was only cut short at the end of a line."""
    dois = [identifier for identifier in paper.identifiers if identifier.startswith("10.")]
    cited = (work.doi or "").lower()
    return bool(cited and dois) and not any(doi.startswith(cited) or cited.startswith(doi) for doi in dois)


def _has_nearly_its_title(work: CitedWork, text: str, paper: HeldPaper) -> bool:
    title = squash(paper.title)
    if len(title) < DISTINCTIVE_TITLE:
        return False
    cited = squash(work.title or "")
    if len(cited) < len(title) and title in squash(text):
        return True
    # An author's papers on two organisms, or two places, can differ in one word.
    other_words = set(words(work.title or "")) - paper.title_words
    has_no_other_word = all(word in title or _is_misspelt(word, paper) for word in other_words)
    return has_no_other_word and titles_agree(work.title, paper.title)


def _is_misspelt(word: str, paper: HeldPaper) -> bool:
    return bool(difflib.get_close_matches(word, paper.title_words, 1, 0.8))


def _page(first_page: str | None) -> str:
    """`e0207097` and `207097` are the same article number."""
    return (first_page or "").lower().lstrip("e0")
