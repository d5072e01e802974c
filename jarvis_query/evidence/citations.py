"""Resolving the passage ids in a model's answer, and checking all that each one covers against its passage."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from itertools import chain
from typing import Any

from jarvis_core.lists import distinct
from jarvis_core.model.pages import page_name
from jarvis_query.evidence.findings import Verdict

# Markdown shows an escaped bracket or its entity as a bracket, so a reader sees a citation there too.
_OPENING = r"(?:\\?[\[【［]|&#0*91;|&#x0*5b;|&l(?:sqb|brack);)"
_CLOSING = r"(?:\\?[\]】］]|&#0*93;|&#x0*5d;|&r(?:sqb|brack);)"
# Plain numbers would be mistaken for the papers' own references, which models copy.
_IDS = r"P\d{1,6}\??(?:(?:[ ,;–-]|and)+P?\d{1,6}\??|,? (?:pp?\.|page) ?[\d–-]+)*"
MARKER = re.compile(rf"{_OPENING} ?(?P<ids>{_IDS}) ?{_CLOSING}", re.I)
_SPACED_MARKER = re.compile(f"( ?){MARKER.pattern}", re.I)
_UNFINISHED = re.compile(rf"{_OPENING}(?:(?!{_OPENING}|{_CLOSING}).){{0,80}}\Z|\\\Z|&#?\w{{0,6}}\Z", re.I)
_LONGEST_RANGE = 20
EARLIER_CHECK = "An earlier version found its quotations and numbers in the passage."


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
    """Whether the verdict is `supported`."""
    missing: list[str] = field(default_factory=list)
    """The quotations and numbers that the passage does not bear out."""
    verdict: Verdict = "not found"
    reason: str = ""

    def __post_init__(self) -> None:
        # A conversation from before there were verdicts has neither field.
        if not self.reason:
            lack = f"The passage lacks {', '.join(self.missing)}."
            object.__setattr__(self, "verdict", "supported" if self.verified else "not found")
            object.__setattr__(self, "reason", EARLIER_CHECK if self.verified else lack)


@dataclass(frozen=True)
class CheckedAnswer:
    text: str
    """Each citation reads `[P3]`, or `[P3?]` where what it covers is not supported."""
    citations: list[Citation]
    dropped: list[str]


def check_answer(answer: str, passages: Mapping[str, Passage]) -> CheckedAnswer:
    """A passage that is cited several times gets the worst of its verdicts."""
    from jarvis_query.evidence.answer_check import check_markers

    # Without its invented ids first, since a reader takes their sentences to go with the next citation.
    text = resolved(answer, passages)
    checks = check_markers(text, passages)
    citations = []
    for passage_id in distinct(check.passage_id for check in checks):
        own = [check for check in checks if check.passage_id == passage_id]
        worst = max(own, key=lambda check: check.judgement.gravity).judgement
        missing = distinct(fault.figure for check in own for fault in check.judgement.faults)
        citations.append(
            Citation(
                **_as_passage(passages[passage_id]),
                verified=worst.verdict == "supported",
                missing=missing,
                verdict=worst.verdict,
                reason=worst.reason,
            )
        )
    doubted = {check.end for check in checks if check.judgement.verdict != "supported"}
    written = distinct(chain.from_iterable(_ids(marker["ids"]) for marker in MARKER.finditer(answer)))
    dropped = [passage_id for passage_id in written if passage_id not in passages]
    return CheckedAnswer(_rewritten(text, passages, doubted).strip(), citations, dropped)


def rechecked(answer: str, citations: list[Citation]) -> tuple[str, list[Citation]]:
    """A stored answer and its citations, without any tick of an earlier version that the present check refutes."""
    if all(citation.reason != EARLIER_CHECK for citation in citations):
        return answer, citations
    passages = {old.id: Passage(**_as_passage(old)) for old in citations}
    refuted = {new.id: new for new in check_answer(answer, passages).citations if new.missing}
    doubted = MARKER.sub(lambda found: f"[{found['ids']}?]" if found["ids"] in refuted else found[0], answer)
    return doubted, [refuted.get(citation.id, citation) for citation in citations]


def resolved(answer: str, passages: Mapping[str, Passage]) -> str:
    """The answer with one id to a marker, and without the ids that were never retrieved."""
    text = _rewritten(answer, passages)
    # Taking a marker out can join what stood around it into another.
    while text != answer:
        answer, text = text, _rewritten(text, passages)
    return text


def settled(partial: str, passages: Mapping[str, Passage]) -> str:
    """As much of an unfinished answer as later words cannot change."""
    text = resolved(partial, passages)
    while unfinished := _UNFINISHED.search(text, max(len(text) - 100, 0)):
        text = text[: unfinished.start()]
    return text.strip()


def _as_passage(passage: Passage) -> dict[str, Any]:
    """The values of a passage's own fields, without those that a citation adds."""
    return {own.name: getattr(passage, own.name) for own in fields(Passage)}


def _rewritten(answer: str, passages: Mapping[str, Passage], doubted: Collection[int] = ()) -> str:
    """A marker that ends at one of the `doubted` offsets gets a question mark."""

    def rewritten(marker: re.Match[str]) -> str:
        mark = "?" if marker.end() in doubted else ""
        kept = "".join(f"[{passage_id}{mark}]" for passage_id in _ids(marker["ids"]) if passage_id in passages)
        return marker[1] + kept if kept else ""

    return _SPACED_MARKER.sub(rewritten, answer)


def _ids(marker: str) -> list[str]:
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[–-] ?P?(\d+))?", re.sub(r"(?i)(pp?\.|page) ?[\d–-]+", "", marker)):
        is_range = last and 0 < int(last) - int(first) <= _LONGEST_RANGE
        numbers += range(int(first), int(last) + 1) if is_range else map(int, filter(None, (first, last)))
    return [f"P{number}" for number in dict.fromkeys(numbers)]
