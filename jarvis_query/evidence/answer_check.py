"""Judging each citation in a model's answer by all the claims that it covers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from jarvis_query.evidence.claims import read_claim
from jarvis_query.evidence.comparison import Comparison
from jarvis_query.evidence.coverage import Covered, Piece, covered_claims
from jarvis_query.evidence.judgement import Judgement, judge
from jarvis_query.evidence.source_text import Part, SourceText

if TYPE_CHECKING:
    from jarvis_query.evidence.citations import Passage

_RESOLVED_MARKER = re.compile(r"\[(P\d+)\]")
_NOTHING_TO_COMPARE = Judgement("not found", "The citation covers nothing that can be compared.", [], {}, [])
_SHORT_LEAD_IN = 2


@dataclass(frozen=True)
class MarkerCheck:
    passage_id: str
    end: int
    judgement: Judgement


def check_markers(answer: str, passages: "Mapping[str, Passage]") -> list[MarkerCheck]:
    """A check for each marker of an answer that has been `resolved`."""
    cited = {passage_id: passages[passage_id] for passage_id in _RESOLVED_MARKER.findall(answer)}
    if not cited:
        return []
    sources = {passage_id: _source(passage) for passage_id, passage in cited.items()}
    checks = []
    for covered in covered_claims(answer, _RESOLVED_MARKER, _own_pages(list(cited.values()))):
        markers = covered.citing.sentence.citations
        judgement = _judge_covered(covered, {marker[1]: sources[marker[1]] for marker in markers})
        for marker in markers:
            is_idle = judgement.verdict == "supported" and marker[1] in judgement.idle
            idle = replace(judgement, verdict="not found", reason="The passage has nothing close to this sentence.")
            checks.append(MarkerCheck(marker[1], marker.end(), idle if is_idle else judgement))
    return checks


def _source(passage: "Passage") -> SourceText:
    return SourceText([Part(passage.text, passage.page)], passage.title, passage.year)


def _own_pages(passages: "list[Passage]") -> re.Pattern[str]:
    """Matches `page 7` for a page that is cited. That is where the passage is, and nothing that it says."""
    pages = {re.escape(str(page)) for passage in passages for page in (passage.page, passage.page_label)}
    return re.compile(rf"\b(?:p\.|page) ?(?:{'|'.join(sorted(pages))})\b", re.I)


def _judge_covered(covered: Covered, sources: dict[str, SourceText]) -> Judgement:
    """The worst of the covered pieces' judgements, with the faults of all."""
    groups = [[marker[1]] for marker in covered.citing.sentence.citations]
    judgements = []
    lead_in = ""
    for piece in covered.pieces:
        # A bare value under a lead-in takes its subject from there.
        is_bare = piece.is_item and not any(term.isalpha() for term in piece.claim.terms)
        claim = read_claim(f"{lead_in} {piece.claim.text}") if is_bare and lead_in else piece.claim
        comparisons = {name: Comparison(claim, source) for name, source in sources.items()}
        judgement = judge(claim, comparisons, groups if piece is covered.citing else [], "passage")
        if _asserts_something(piece, judgement, len(sources)) and not _is_aside(piece, covered.citing):
            judgements.append(judgement)
        if piece.introduces and not piece.is_item:
            lead_in = piece.claim.text
    if not judgements:
        return _NOTHING_TO_COMPARE
    worst = max(reversed(judgements), key=lambda judgement: judgement.gravity)
    faults = [fault for judgement in judgements for fault in judgement.faults]
    idle = [name for name in sources if all(name in judgement.idle for judgement in judgements)]
    return replace(worst, faults=faults, idle=idle)


def _asserts_something(piece: Piece, judgement: Judgement, source_count: int) -> bool:
    """Words that only lead in to a list or name its columns need be no more than on the passage's subject."""
    if piece.claim.has_particulars or not (piece.introduces or piece.is_empty):
        return True
    is_off_subject = len(judgement.idle) == source_count and len(piece.claim.terms) > _SHORT_LEAD_IN
    return is_off_subject and not piece.is_item


def _is_aside(piece: Piece, citing: Piece) -> bool:
    """Whether it is a remark with no figure, before a sentence whose own figures the citation plainly stands for."""
    return citing.claim.has_particulars and not (piece.claim.has_particulars or piece.is_item or citing.introduces)
