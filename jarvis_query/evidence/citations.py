"""Resolving the passage ids in a model's answer, and checking each sentence against what it cites."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from jarvis_core.lists import distinct
from jarvis_query.evidence.sentences import cited_sentences
from jarvis_query.evidence.wording import unsupported

# Plain numbers would be mistaken for the papers' own references, which models copy.
MARKER = re.compile(r"[\[【] ?P\d{1,6}\??(?:(?:[ ,;–-]|and)+P?\d{1,6}\??|,? (?:pp?\.|page) ?[\d–-]+)* ?[\]】]", re.I)
_LONGEST_RANGE = 20


@dataclass(frozen=True, kw_only=True)
class Passage:
    id: str
    doc_id: str
    title: str
    source: str
    page: int | None
    section: str | None
    text: str
    link: str
    year: int | None = None

    @property
    def place(self) -> str:
        return self.title + f", page {self.page}" * bool(self.page)


@dataclass(frozen=True, kw_only=True)
class Citation(Passage):
    verified: bool
    missing: list[str] = field(default_factory=list)
    """The quotations and numbers that were not found."""


@dataclass(frozen=True)
class CheckedAnswer:
    text: str
    """Each citation reads `[P3]`, or `[P3?]` where its sentence did not pass."""
    citations: list[Citation]
    dropped: list[str]


def check_answer(answer: str, passages: Mapping[str, Passage]) -> CheckedAnswer:
    missing: dict[str, list[str]] = {}
    doubted = set()
    for sentence in cited_sentences(answer, MARKER):
        cited = [passages[one] for marker in sentence.citations for one in _ids(marker[0]) if one in passages]
        pages = "|".join(str(one.page) for one in cited)
        claim = re.sub(rf"\b(?:p\.|page) ?(?:{pages})\b", "", sentence.claim, flags=re.I)
        lacking = unsupported(claim, [text for one in cited for text in (one.text, f"{one.title} {one.year or ''}")])
        for passage in cited:
            missing[passage.id] = distinct(missing.get(passage.id, []) + lacking)
        doubted |= {marker.end() for marker in sentence.citations if lacking}
    named = dict.fromkeys(one for marker in MARKER.findall(answer) for one in _ids(marker))
    return CheckedAnswer(
        resolved(answer, passages, doubted).strip(),
        [Citation(**vars(passages[one]), verified=not lacking, missing=lacking) for one, lacking in missing.items()],
        [one for one in named if one not in passages],
    )


def resolved(answer: str, passages: Mapping[str, Passage], doubted: set[int] | None = None) -> str:
    """With one id to a marker, and without the ids that were never retrieved."""

    def rewritten(marker: re.Match[str]) -> str:
        mark = "?" * (marker.end() in (doubted or ()))
        kept = "".join(f"[{one}{mark}]" for one in _ids(marker[0]) if one in passages)
        return kept and marker[1] + kept

    return re.sub(f"( ?){MARKER.pattern}", rewritten, answer, flags=re.I)


def settled(partial: str, passages: Mapping[str, Passage]) -> str:
    """As much of an unfinished answer as later words cannot change."""
    return resolved(re.sub(r"[\[【][^\[\]】\n]{0,80}\Z", "", partial), passages).strip()


def _ids(marker: str) -> list[str]:
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[–-] ?P?(\d+))?", re.sub(r"(?i)(pp?\.|page) ?[\d–-]+", "", marker)):
        is_range = last and 0 < int(last) - int(first) <= _LONGEST_RANGE
        numbers += range(int(first), int(last) + 1) if is_range else map(int, filter(None, (first, last)))
    return [f"P{number}" for number in dict.fromkeys(numbers)]
