"""Checking a draft's cited sentences against the library. No language model takes part."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from pylatexenc.latex2text import LatexNodes2Text

from jarvis_core.lists import distinct
from jarvis_core.model.pages import page_label
from jarvis_core.snapshot import queries
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import one_line, squash
from jarvis_query.evidence.cited_paper import CitedPaper, Place
from jarvis_query.evidence.keys import CITATION, cited_keys, keys_in, prose_of
from jarvis_query.evidence.sentences import cited_sentences
from jarvis_query.evidence.wording import has_quotation, missing_numbers, overused_numbers, quotations
from jarvis_query.search.engine import Engine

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
    page_label: str | None = None


@dataclass(frozen=True)
class CheckedSentence:
    line: int
    sentence: str
    keys: list[str]
    evidence: list[Evidence] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)


def check_draft(snapshot: Snapshot, engine: Engine, text: str, *, latex: bool) -> list[CheckedSentence]:
    prose = prose_of(text, latex=latex)
    documents = queries.papers_by_key(snapshot, cited_keys(text, latex=latex))
    papers = {key: CitedPaper(snapshot, engine, document) for key, document in documents.items()}
    line_ends = [found.start() for found in re.finditer("\n", text)]
    checked = []
    for sentence in cited_sentences(prose, CITATION):
        keys = distinct(key for citation in sentence.citations for key in keys_in(citation))
        if keys:
            first_mark = _MARK.search(prose, sentence.start) or sentence.citations[0]
            line = bisect_left(line_ends, first_mark.start()) + 1
            claim = _as_printed(sentence.claim) if latex else _ESCAPE.sub("", sentence.claim)
            checked.append(_check_sentence(line, one_line(claim), keys, papers))
    return checked


def _as_printed(latex: str) -> str:
    try:
        return str(LatexNodes2Text().latex_to_text(latex))
    except RecursionError:
        # Hundreds of unclosed braces in one sentence must not cost the check of all the others.
        return latex


def _check_sentence(line: int, claim: str, keys: list[str], papers: dict[str, CitedPaper]) -> CheckedSentence:
    cited = {key: papers[key] for key in keys if key in papers}
    places = {key: paper.closest(claim) for key, paper in cited.items()}
    evidence = [_evidence(key, paper, places[key]) for key, paper in cited.items()]
    flags = [Flag("retracted", f"{key} has been retracted.") for key in cited if cited[key].document.retracted]
    flags += [Flag("unknown key", f"No paper in the library has the key {key}.") for key in keys if key not in cited]
    if cited:
        is_all_held = len(cited) == len(keys) and all(found.holds == "full text" for found in evidence)
        caveat = "" if is_all_held else " Not all of what is cited is in the library."
        flags += _wording_flags(claim, cited, places, caveat)
    return CheckedSentence(line, claim, keys, evidence, flags)


def _evidence(key: str, paper: CitedPaper, places: list[Place]) -> Evidence:
    document = paper.document
    page = places[0].page if places else None
    text = places[0].text if places else None
    label = page_label(document, page)
    return Evidence(key, document.doc_id, document.title, document.source, document.holds, page, text, label)


def _wording_flags(claim: str, cited: dict[str, CitedPaper], places: dict[str, list[Place]], caveat: str) -> list[Flag]:
    """A flag for each quotation and number that none of the cited papers bears out."""
    nearby: list[str] = []
    is_copied = True
    for key, paper in cited.items():
        nearby += [place.text for place in places[key]]
        nearby.append(f"{paper.document.title} {paper.document.year or ''}")
        is_copied &= all(place.copied for place in places[key])
    flags = []
    for quotation in quotations(claim):
        if any(has_quotation(paper.text, quotation) for paper in cited.values()):
            nearby.append(quotation)
        else:
            flags.append(Flag("quotation", f"The paper does not contain “{quotation}”.{caveat}"))
    claim = _without_own_labels(claim, nearby)
    if is_copied:
        for number in overused_numbers(claim, " ".join(nearby)):
            flags.append(Flag("number", f"The closest passages do not have {number} that often."))
    for number in missing_numbers(claim, nearby):
        flags.append(Flag("number", f"The closest passages do not have {number}.{caveat}"))
    return flags


def _without_own_labels(claim: str, nearby: list[str]) -> str:
    """The claim without labels such as `Table 2`, which are the draft's own unless the paper has the same wording."""
    letters = re.sub(r"\d", "", squash(" ".join(nearby)))

    def kept(label: re.Match[str]) -> str:
        around = claim[max(label.start() - _AROUND, 0) : label.end() + _AROUND]
        return label[0] if re.sub(r"\d", "", squash(around)) in letters else ""

    return _OWN_LABEL.sub(kept, claim)
