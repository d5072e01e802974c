"""Checking a draft's cited sentences against the library. No language model takes part."""

import re
from bisect import bisect_left
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial

from pylatexenc.latex2text import LatexNodes2Text

from jarvis_core.lists import distinct
from jarvis_core.model.documents import Document
from jarvis_core.model.pages import page_label
from jarvis_core.snapshot import queries
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import one_line
from jarvis_query.evidence.cited_paper import CitedPaper, CitedPapers
from jarvis_query.evidence.claims import CITED_HERE, LONGEST_CLAIM, Claim, read_claim
from jarvis_query.evidence.findings import Verdict
from jarvis_query.evidence.judgement import Judgement, judge
from jarvis_query.evidence.keys import CITATION, keys_in, prose_of
from jarvis_query.evidence.sentences import Sentence, cited_sentences
from jarvis_query.search.engine import Engine
from jarvis_query.search.vectors import Vector

OnProgress = Callable[[int, int], None]
"""Is called with the number of sentences that are done, and the number of all."""
_ESCAPE = re.compile(r"\\(?=[^\w\s])")
_LATEX = re.compile(r"[\\${}~%&`]|--|''")
_SENTENCES_AT_ONCE = 50
_EMBEDDED_LENGTH = 600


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
    evidence: list[Evidence]
    flags: list[Flag]
    verdict: Verdict
    reason: str
    start: int
    end: int
    """Where it lies in the draft, in characters, with its citations."""


@dataclass(frozen=True)
class _Cited:
    """A sentence of the draft that names at least one key."""

    sentence: Sentence
    line: int
    text: str
    """Its words as they print, without the citations."""
    claim: Claim
    groups: list[list[str]]
    """The keys of each of its citations."""

    @property
    def keys(self) -> list[str]:
        return distinct(key for group in self.groups for key in group)


def check_draft(
    snapshot: Snapshot, engine: Engine, text: str, *, latex: bool, on_progress: OnProgress | None = None
) -> list[CheckedSentence]:
    sentences = _cited_sentences(text, latex=latex)
    documents = queries.papers_by_key(snapshot, distinct(key for cited in sentences for key in cited.keys))
    papers = CitedPapers(snapshot)
    # In the order of their keys, few papers need be in memory at a time.
    sentences.sort(key=lambda cited: cited.keys)
    batches = [sentences[start : start + _SENTENCES_AT_ONCE] for start in range(0, len(sentences), _SENTENCES_AT_ONCE)]
    comparable = ([cited for cited in batch if documents.keys() & cited.keys] for batch in batches)
    checked = []
    # The model runs outside Python, so later batches are embedded while this one is judged.
    background = ThreadPoolExecutor(1)
    try:
        embedded = background.map(partial(_vectors_of, snapshot, engine), comparable)
        for batch, vectors in zip(batches, embedded, strict=True):
            for cited in batch:
                held = {key: papers.get(documents[key]) for key in cited.keys if key in documents}
                checked.append(_check_sentence(cited, held, vectors.get(cited.text)))
            if on_progress:
                on_progress(len(checked), len(sentences))
    finally:
        background.shutdown(cancel_futures=True)
    return sorted(checked, key=lambda sentence: sentence.start)


def _vectors_of(snapshot: Snapshot, engine: Engine, sentences: list[_Cited]) -> dict[str, Vector]:
    """Each sentence's vector by its text. A quotation with no number beside it is found by its words alone."""
    texts = distinct(cited.text for cited in sentences if cited.claim.numbers or not cited.claim.quotations)
    vectors = engine.embed(snapshot, [text[:_EMBEDDED_LENGTH] for text in texts]) if texts else None
    return {} if vectors is None else dict(zip(texts, vectors, strict=True))


def _cited_sentences(text: str, *, latex: bool) -> list[_Cited]:
    line_ends = [found.start() for found in re.finditer("\n", text)]
    sentences = []
    for sentence in cited_sentences(prose_of(text, latex=latex), CITATION):
        groups = [keys_in(citation) for citation in sentence.citations]
        if any(groups):
            printed = _as_printed(sentence.marked) if latex else _ESCAPE.sub("", sentence.marked)
            line = bisect_left(line_ends, sentence.start) + 1
            words = one_line(printed.replace(CITED_HERE, ""))
            sentences.append(_Cited(sentence, line, words, read_claim(printed), groups))
    return sentences


@cache
def _latex_reader() -> LatexNodes2Text:
    return LatexNodes2Text()


def _as_printed(latex: str) -> str:
    if not _LATEX.search(latex) or len(latex) > 4 * LONGEST_CLAIM:
        return latex
    try:
        return str(_latex_reader().latex_to_text(_with_plain_numbers(latex)))
    except RecursionError:
        # Hundreds of unclosed braces in one sentence must not cost the check of all the others.
        return latex


def _with_plain_numbers(latex: str) -> str:
    """The LaTeX with siunitx's numbers and units spelled out, since the reader would drop them."""
    spelled = re.sub(r"\\(?:SI|qty)\{([^{}]*)\}\{([^{}]*)\}", _number_with_unit, latex)
    return re.sub(r"\\num\{([^{}]*)\}", r"\1", spelled)


def _number_with_unit(found: re.Match[str]) -> str:
    unit = found[2].replace(r"\per", " per ").replace("per cent", "percent").replace(r"\degreeCelsius", "°C")
    return f"{found[1]} " + unit.replace(r"\celsius", "°C").replace("\\", "")


def _check_sentence(cited: _Cited, papers: dict[str, CitedPaper], vector: Vector | None) -> CheckedSentence:
    documents = {key: paper.document for key, paper in papers.items()}
    flags = [Flag("retracted", f"{key} has been retracted.") for key in papers if documents[key].retracted]
    flags += [
        Flag("unknown key", f"No paper in the library has the key {key}.") for key in cited.keys if key not in papers
    ]
    obstacles = [flag.message for flag in flags]
    unchecked = CheckedSentence(
        cited.line,
        cited.text,
        cited.keys,
        [],
        flags,
        "not found",
        " ".join(obstacles),
        cited.sentence.start,
        cited.sentence.end,
    )
    if not papers:
        return unchecked
    comparisons = {key: paper.compare(cited.claim, vector) for key, paper in papers.items()}
    judgement = judge(cited.claim, comparisons, cited.groups, "paper")
    is_all_held = len(papers) == len(cited.keys) and all(paper.holds == "full text" for paper in documents.values())
    caveat = "" if is_all_held else " Not all of what is cited is in the library."
    faults = [Flag(fault.kind, fault.message + caveat) for fault in judgement.faults]
    evidence = [_evidence(key, paper, judgement.positions[key]) for key, paper in papers.items()]
    verdict, reason = _verdict(judgement, documents, obstacles)
    return replace(unchecked, evidence=evidence, flags=flags + faults, verdict=verdict, reason=reason)


def _verdict(judgement: Judgement, documents: dict[str, Document], obstacles: list[str]) -> tuple[Verdict, str]:
    """The judgement's verdict, unless a cited paper is unknown, retracted, not held or about something else."""
    records = [key for key, document in documents.items() if document.holds == "metadata only"]
    abstracts = [key for key, document in documents.items() if document.holds == "abstract only"]
    notes = [*obstacles, *(f"The library has only the record of {key}, and no text to compare." for key in records)]
    if len(records) == len(documents):
        return "not found", " ".join(notes)
    if judgement.verdict != "supported":
        notes += [f"The library has only the abstract of {key}." for key in abstracts]
        return judgement.verdict, " ".join([judgement.reason, *notes])
    notes += [f"{key} has nothing close to this sentence." for key in judgement.idle if key not in records]
    return "not found" if notes else "supported", " ".join([judgement.reason, *notes])


def _evidence(key: str, paper: CitedPaper, position: int | None) -> Evidence:
    document = paper.document
    page = None if position is None else paper.source.page(position)
    text = None if position is None else paper.source.shown(position)
    label = page_label(document, page)
    return Evidence(key, document.doc_id, document.title, document.source, document.holds, page, text, label)
