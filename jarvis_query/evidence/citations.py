"""Resolving the passage ids in a model's answer, and checking each sentence against what it cites."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain

from jarvis_core.lists import distinct
from jarvis_core.model.pages import page_name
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
    page_label: str | None = None

    @property
    def place(self) -> str:
        return f"{self.title}, {page_name(self.page, self.page_label)}" if self.page else self.title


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
        markers = [marker[0] for marker in sentence.citations]
        cited = [passages[passage_id] for passage_id in _all_ids(markers) if passage_id in passages]
        lacking = _unsupported_by(cited, sentence.claim)
        for passage in cited:
            missing[passage.id] = distinct(missing.get(passage.id, []) + lacking)
        if lacking:
            doubted |= {marker.end() for marker in sentence.citations}
    citations = [
        Citation(**vars(passages[passage_id]), verified=not lacking, missing=lacking)
        for passage_id, lacking in missing.items()
    ]
    dropped = [passage_id for passage_id in _all_ids(MARKER.findall(answer)) if passage_id not in passages]
    return CheckedAnswer(resolved(answer, passages, doubted).strip(), citations, dropped)


def _unsupported_by(cited: list[Passage], claim: str) -> list[str]:
    """The claim's quotations and numbers that the passages lack. Their own pages, titles and years do not count."""
    labels = [re.escape(passage.page_label) for passage in cited if passage.page_label]
    pages = "|".join([*labels, *(str(passage.page) for passage in cited)])
    claim = re.sub(rf"\b(?:p\.|page) ?(?:{pages})\b", "", claim, flags=re.I)
    texts = []
    for passage in cited:
        texts += [passage.text, f"{passage.title} {passage.year or ''}"]
    return unsupported(claim, texts)


def resolved(answer: str, passages: Mapping[str, Passage], doubted: set[int] | None = None) -> str:
    """The answer with one id to a marker, and without the ids that were never retrieved.

    A marker that ends at one of the `doubted` offsets gets a question mark.
    """

    def rewritten(marker: re.Match[str]) -> str:
        mark = "?" if doubted and marker.end() in doubted else ""
        kept = "".join(f"[{passage_id}{mark}]" for passage_id in _ids(marker[0]) if passage_id in passages)
        return marker[1] + kept if kept else ""

    return re.sub(f"( ?){MARKER.pattern}", rewritten, answer, flags=re.I)


def settled(partial: str, passages: Mapping[str, Passage]) -> str:
    """As much of an unfinished answer as later words cannot change."""
    return resolved(re.sub(r"[\[【][^\[\]】\n]{0,80}\Z", "", partial), passages).strip()


def _all_ids(markers: list[str]) -> list[str]:
    return distinct(chain.from_iterable(map(_ids, markers)))


def _ids(marker: str) -> list[str]:
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[–-] ?P?(\d+))?", re.sub(r"(?i)(pp?\.|page) ?[\d–-]+", "", marker)):
        is_range = last and 0 < int(last) - int(first) <= _LONGEST_RANGE
        numbers += range(int(first), int(last) + 1) if is_range else map(int, filter(None, (first, last)))
    return [f"P{number}" for number in dict.fromkeys(numbers)]
