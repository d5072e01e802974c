"""The papers of a snapshot that are likely to be one work."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import combinations

from jarvis_core.snapshot.cache import once_per_snapshot
from jarvis_core.snapshot.tables import Tables
from jarvis_core.text.names import titles_agree
from jarvis_core.text.same_work import differing_identifiers, family_word, identifier_name, share_a_first_author
from jarvis_core.text.strings import squash, words

_PAPERS = """
    SELECT doc_id, title, authors, year, identifiers, venue, volume, page_range, distinct_from, holds = 'full text',
        len([o FOR o IN origins IF o.key = 'title' AND o.value IN ('page', 'embedded', 'heading', 'file name')]) > 0,
        list_contains(origins, {'key': 'title', 'value': 'file name'})
    FROM delta.documents WHERE kind = 'paper' AND supplement_to IS NULL AND citation_key NOT NULL ORDER BY added, doc_id
"""
MAX_SHARING_A_CLUE = 200
"""A title's opening, or a first author and year, that more papers share than this brings no pair up."""
_CLUE_LETTERS = 20
_DISTINCTIVE_LETTERS = 30
_SAME_SPELLING = 0.8
_NOTICE = re.compile("re|reply|response|comment.*|correction|corrigendum|erratum|addendum|retraction|editorial", re.I)
_SMALL_WORDS = {"a", "an", "the", "and", "of", "on", "in", "for", "to"}


@dataclass(frozen=True)
class DuplicatePair:
    doc_ids: list[str]
    """The one with the better record is first."""
    reason: str


@dataclass(frozen=True)
class _Candidate:
    doc_id: str
    title: str
    authors: list[str]
    year: int | None
    identifiers: list[str]
    venue: str | None
    volume: str | None
    page_range: str | None
    distinct_from: list[str]
    has_full_text: bool
    is_title_read: bool
    """Whether its title was read from its file, and so may be wrong."""
    is_title_a_file_name: bool

    @cached_property
    def letters(self) -> str:
        return squash(self.title)

    @cached_property
    def title_words(self) -> list[str]:
        return words(self.title)


@once_per_snapshot
def duplicate_pairs(tables: Tables) -> list[DuplicatePair]:
    """Each pair once, by title. Only papers that share a clue are compared."""
    papers = [_Candidate(*row) for row in tables.rows(_PAPERS)]
    by_clue: dict[str, list[int]] = defaultdict(list)
    for index, paper in enumerate(papers):
        for clue in set(_clues(paper)):
            by_clue[clue].append(index)
    blocks = (indexes for indexes in by_clue.values() if len(indexes) <= MAX_SHARING_A_CLUE)
    compared = {pair for indexes in blocks for pair in combinations(indexes, 2)}
    found = []
    for index, other in sorted(compared):
        if reason := _reason(papers[index], papers[other]):
            best_first = sorted((papers[index], papers[other]), key=_worth, reverse=True)
            found.append((best_first[0].letters, DuplicatePair([paper.doc_id for paper in best_first], reason)))
    return [pair for _, pair in sorted(found, key=lambda titled: titled[0])]


def _clues(paper: _Candidate) -> Iterator[str]:
    yield from paper.identifiers
    yield f"begins {paper.letters[:_CLUE_LETTERS]}"
    yield f"ends {paper.letters[-_CLUE_LETTERS:]}"
    if paper.authors:
        yield f"by {family_word(paper.authors[0])} {paper.year}"


def _worth(paper: _Candidate) -> tuple[bool, ...]:
    """A sort key by which a record from a reference manager or a service is best, and then a published one."""
    return not paper.is_title_read, bool(paper.volume), bool(paper.venue), bool(paper.identifiers), paper.has_full_text


def _reason(paper: _Candidate, other: _Candidate) -> str | None:
    if other.doc_id in paper.distinct_from:
        return None
    shared = [identifier for identifier in paper.identifiers if identifier in other.identifiers]
    # The chapters of a book often carry its DOI.
    if shared and (paper.is_title_read or other.is_title_read or _titles_are_close(paper, other)):
        return f"same {identifier_name(shared[0])}"
    if paper.is_title_a_file_name or other.is_title_a_file_name or not _titles_are_close(paper, other):
        return None
    is_same_title = paper.letters == other.letters
    is_distinctive = min(len(paper.letters), len(other.letters)) >= _DISTINCTIVE_LETTERS
    is_same_year = paper.year is not None and paper.year == other.year
    if _appeared_apart(paper, other) or not (is_distinctive or is_same_year):
        return None
    title = "same title" if is_same_title else "similar title"
    if not (paper.authors and other.authors):
        has_same_pages = paper.page_range is not None and paper.page_range == other.page_range
        return f"{title}{_caveat(paper, other)}" if is_same_title and (is_distinctive or has_same_pages) else None
    if share_a_first_author(paper.authors, other.authors):
        return f"{title} and same author{_caveat(paper, other)}"
    return None


def _titles_are_close(paper: _Candidate, other: _Candidate) -> bool:
    """Whether the titles differ only by a subtitle, small words or spelling. Another noun makes another paper."""
    if paper.letters == other.letters:
        return bool(paper.letters)
    own_words, other_words = set(paper.title_words), set(other.title_words)
    if 2 * len(own_words & other_words) < min(len(own_words), len(other_words)):
        return False
    if _is_subtitle(paper, other) or _is_subtitle(other, paper):
        return True
    if not titles_agree(paper.title, other.title):
        return False
    if paper.letters.startswith(other.letters) or other.letters.startswith(paper.letters):
        return True
    changes = SequenceMatcher(None, paper.title_words, other.title_words, autojunk=False).get_opcodes()
    return all(
        _is_slight(paper.title_words[start:end], other.title_words[other_start:other_end])
        for _, start, end, other_start, other_end in changes
    )


def _is_subtitle(paper: _Candidate, other: _Candidate) -> bool:
    """Whether the paper's title is the other's without the name before its colon, which is often added late."""
    name, _, subtitle = other.title.partition(": ")
    is_name = len(name.split()) == 1 and not _NOTICE.fullmatch(name)
    return is_name and len(paper.letters) >= _DISTINCTIVE_LETTERS and paper.letters == squash(subtitle)


def _is_slight(old_words: list[str], new_words: list[str]) -> bool:
    if all(word in _SMALL_WORDS for word in (*old_words, *new_words)):
        return True
    return SequenceMatcher(None, "".join(old_words), "".join(new_words)).ratio() >= _SAME_SPELLING


def _appeared_apart(paper: _Candidate, other: _Candidate) -> bool:
    """Whether both say on which pages they appeared, and these differ, as those of a yearly report or a reprint do."""
    first_pages = [squash((found.page_range or "").partition("-")[0]) for found in (paper, other)]
    if not all(first_pages) or first_pages[0] == first_pages[1]:
        return False
    volumes_differ = bool(paper.volume and other.volume) and paper.volume != other.volume
    return volumes_differ or bool(differing_identifiers(paper.identifiers, other.identifiers))


def _caveat(paper: _Candidate, other: _Candidate) -> str:
    """What speaks against the two being copies. They are then more likely versions of one work."""
    differing = differing_identifiers(paper.identifiers, other.identifiers)
    if paper.year and other.year and paper.year != other.year:
        differing.append("year")
    return f", but another {' and '.join(differing)}" if differing else ""
