"""Checking a draft's cited sentences against the library. No language model takes part."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from pylatexenc.latex2text import LatexNodes2Text

from jarvis_core.lists import distinct
from jarvis_core.text.strings import one_line, squash
from jarvis_query.evidence.cited_paper import CitedPaper
from jarvis_query.evidence.keys import CITATION, cited_keys, keys_in, papers_by_key, prose_of
from jarvis_query.evidence.sentences import cited_sentences
from jarvis_query.evidence.wording import has_quotation, missing_numbers, overused_numbers, quotations
from jarvis_query.searcher import Searcher

_ESCAPE = re.compile(r"\\(?=[^\w\s])")
_MARK = re.compile(r"\S")
_AROUND = 20
_OWN_LABEL = re.compile(r"\b(?:Figure|Fig\.|Table|Section|Chapter|Equation|Eq\.|Appendix)s?\s+\(?[\d.]*\d\)?")


@dataclass(frozen=True)
class Flag:
    kind: str
    """`unknown key`, `retracted`, `quotation` or `number`."""
    message: str


@dataclass(frozen=True)
class Evidence:
    key: str
    doc_id: str
    title: str
    source: str
    holds: str
    page: int | None
    text: str | None


@dataclass(frozen=True)
class CheckedSentence:
    line: int
    sentence: str
    keys: list[str]
    evidence: list[Evidence] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)


def check_draft(searcher: Searcher, text: str, *, latex: bool) -> list[CheckedSentence]:
    snapshot, prose = searcher.snapshot(), prose_of(text, latex=latex)
    documents = papers_by_key(snapshot.tables, cited_keys(text, latex=latex))
    papers = {key: CitedPaper(snapshot, searcher.engine, document) for key, document in documents.items()}
    checked, line_ends = [], [found.start() for found in re.finditer("\n", text)]
    for sentence in cited_sentences(prose, CITATION):
        if keys := distinct(key for citation in sentence.citations for key in keys_in(citation)):
            first_mark = _MARK.search(prose, sentence.start) or sentence.citations[0]
            claim = _as_printed(sentence.claim) if latex else _ESCAPE.sub("", sentence.claim)
            checked.append(CheckedSentence(bisect_left(line_ends, first_mark.start()) + 1, one_line(claim), keys))
            _weigh(checked[-1], {key: papers[key] for key in keys if key in papers})
    return checked


def _as_printed(latex: str) -> str:
    try:
        return str(LatexNodes2Text().latex_to_text(latex))
    except RecursionError:
        # Hundreds of unclosed braces in one sentence must not cost the check of all the others.
        return latex


def _weigh(checked: CheckedSentence, papers: dict[str, CitedPaper]) -> None:
    """With several citations, a quotation or number may come from any of them."""
    claim, flags, nearby, copied = checked.sentence, checked.flags, [], True
    for key, paper in papers.items():
        document, places = paper.document, paper.closest(claim)
        page, text = (places[0].page, places[0].text) if places else (None, None)
        checked.evidence.append(
            Evidence(key, document.doc_id, document.title, document.source, document.holds, page, text)
        )
        nearby += [*(place.text for place in places), f"{document.title} {document.year or ''}"]
        copied &= all(place.copied for place in places)
        flags += [Flag("retracted", f"{key} has been retracted.")] * document.retracted
    if unknown := [key for key in checked.keys if key not in papers]:
        flags += [Flag("unknown key", f"No paper in the library has the key {key}.") for key in unknown]
    if not papers:
        return
    limit = " Not all of what is cited is in the library." * (
        bool(unknown) or any(paper.document.holds != "full text" for paper in papers.values())
    )
    for quotation in quotations(claim):
        if any(has_quotation(paper.text, quotation) for paper in papers.values()):
            nearby.append(quotation)
        else:
            flags.append(Flag("quotation", f"The paper does not contain “{quotation}”.{limit}"))
    claim = _without_own_labels(claim, nearby)
    for number in overused_numbers(claim, " ".join(nearby)) if copied else ():
        flags.append(Flag("number", f"The closest passages do not have {number} that often."))
    for number in missing_numbers(claim, nearby):
        flags.append(Flag("number", f"The closest passages do not have {number}.{limit}"))


def _without_own_labels(claim: str, nearby: list[str]) -> str:
    """`Table 2` is the draft's own, unless the paper has the same words around a table's number."""
    letters = re.sub(r"\d", "", squash(" ".join(nearby)))

    def kept(label: re.Match[str]) -> str:
        around = claim[max(label.start() - _AROUND, 0) : label.end() + _AROUND]
        return label[0] if re.sub(r"\d", "", squash(around)) in letters else ""

    return _OWN_LABEL.sub(kept, claim)
