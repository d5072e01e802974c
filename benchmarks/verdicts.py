"""`check` on sentences in a writer's own words, and on real citations that people judged."""

import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pymupdf

from benchmarks.cited_papers import is_kept_aside, library_of, papers_by_name
from benchmarks.common import Table, read_jsonl, shared
from benchmarks.questions import library_of_papers
from benchmarks.structured import PARTS
from jarvis_core.text.strings import squash
from jarvis_query import Library
from jarvis_query.evidence.draft_check import CheckedSentence

_MARK = re.compile(r"[\[(]?<\|cit\|>[\])]?")
_NUMBER = re.compile(r"(?<![\w.,–-])\d+(?:[.,]\d+)*(?![\w-])")
_SENTENCE_END = re.compile(r"\.[\]) ]*(?= [A-Z])")
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class Case:
    kind: str
    paper: str
    sentence: str
    """With `<|cit|>` where the citation goes, or else it goes at the end."""
    is_kept_aside: bool
    pages: frozenset[int] = frozenset()
    """The pages that count as right for its evidence, if they are known."""


@dataclass(frozen=True)
class Result:
    case: Case
    checked: list[CheckedSentence]

    @property
    def is_flagged(self) -> bool:
        return any(sentence.flags for sentence in self.checked)

    @property
    def is_supported(self) -> bool:
        return all(sentence.verdict == "supported" for sentence in self.checked)

    @property
    def is_on_page(self) -> bool:
        return self.checked[0].evidence[0].page in self.case.pages


def paraphrase_cases() -> list[Case]:
    rows = read_jsonl(shared("bench", "paraphrases", "sentences.jsonl"))
    files = [row["file"] for row in rows]
    cases = []
    for row, following in zip(rows, [*rows[1:], rows[0]], strict=True):
        is_pair = row["kind"] in ("true-exact", "true-quote") and following["kind"].startswith("wrong")
        pages = _pages_with(row["file"], row["sentence"], following["sentence"]) if is_pair else frozenset()
        kept_aside = is_kept_aside(row["file"], files)
        cases.append(Case(row["kind"], Path(row["file"]).stem, row["sentence"], kept_aside, pages))
    return cases


def question_cases() -> list[Case]:
    """The questions on the same papers, each cited as if it were a sentence. They have labelled pages."""
    rows = [row for row in read_jsonl(shared("bench", "page-questions", "papers.jsonl")) if row["pages"]]
    files = [row["file"] for row in rows]
    cases = []
    for row in rows:
        kept_aside = is_kept_aside(row["file"], files)
        cases.append(Case("question", Path(row["file"]).stem, row["query"], kept_aside, frozenset(row["pages"])))
    return cases


def judged_cases() -> list[Case]:
    """The sentences that cite one paper. An accurate one comes again with a number changed that the paper has."""
    texts = {row["id"]: row["text"] for row in read_jsonl(shared("bench", "judged-citations", "papers.jsonl"))}
    chance = random.Random(0)
    cases = []
    for row in read_jsonl(shared("bench", "judged-citations", "sentences.jsonl")):
        sentence = row["sentence"]
        if set(re.findall(r"<\|\w+\|>", sentence)) != {"<|cit|>"}:
            continue
        kept_aside = is_kept_aside(row["cites"], list(texts))
        is_accurate = row["label"] == "ACCURATE"
        cases.append(Case("accurate" if is_accurate else "inaccurate", row["cites"], sentence, kept_aside))
        if is_accurate:
            changed = _with_changed_numbers(sentence, texts[row["cites"]], chance)
            cases += [Case("changed", row["cites"], text, kept_aside) for text in changed]
    return cases


def results_of(library: Library, cases: list[Case]) -> list[Result]:
    papers = papers_by_name(library)
    lines = []
    for case in cases:
        citation = f" [@{papers[case.paper].citation_key}]"
        cited, count = _MARK.subn(citation, " ".join(case.sentence.split()))
        lines.append(cited if count else f"{cited}{citation}.")
    checked = library.check("\n\n".join(lines), latex=False)
    by_line: dict[int, list[CheckedSentence]] = {}
    for sentence in checked:
        by_line.setdefault(sentence.line, []).append(sentence)
    return [Result(case, by_line[2 * index + 1]) for index, case in enumerate(cases)]


def _with_changed_numbers(sentence: str, paper: str, chance: random.Random) -> list[str]:
    """The sentence with a new first digit in each of its first two numbers that the paper has too."""
    held = set(_NUMBER.findall(paper.replace("·", ".")))
    # Some rows run over several sentences, of which only one cites.
    mark = sentence.index("<|cit|>")
    ends = [found.end() for found in _SENTENCE_END.finditer(sentence)]
    start = max((end for end in ends if end < mark - 2), default=0)
    end = min((end for end in ends if end > mark), default=len(sentence))
    found = _NUMBER.finditer(sentence, start, end)
    numbers = [number for number in found if number[0] in held and not _YEAR.fullmatch(number[0])]
    changed = []
    for number in numbers[:2]:
        at = number.start() + len(number[0]) - len(number[0].lstrip("0.") or "0")
        digit = chance.choice([other for other in "123456789" if other != sentence[at]])
        changed.append(sentence[:at] + digit + sentence[at + 1 :])
    return changed


@cache
def _page_texts(file: str) -> list[str]:
    return [page.get_text() for page in pymupdf.open(shared("corpus", "papers", file))]


def _pages_with(file: str, true: str, wrong: str) -> frozenset[int]:
    """The pages that print a sentence's quotation, or the number that its wrong twin changes if it has two digits."""
    pages = list(enumerate(_page_texts(file), 1))
    if quoted := re.search(r'"(.+)"', true):
        return frozenset(number for number, text in pages if squash(quoted[1]) in squash(text))
    figures = {figure.replace(",", "") for figure in set(_NUMBER.findall(true)) - set(_NUMBER.findall(wrong))}
    if len(figures) != 1 or len(min(figures)) < 2:
        return frozenset()
    pattern = re.compile(rf"(?<![\d.]){re.escape(min(figures))}(?!\.?\d)")
    return frozenset(number for number, text in pages if pattern.search(text.replace(",", "")))


_ROWS = (
    ("True paraphrases flagged", "true", "is_flagged"),
    ("Accurate real citations flagged", "accurate", "is_flagged"),
    ("Wrong numbers and quotations flagged", "wrong", "is_flagged"),
    ("Real citations with a number changed, flagged", "changed", "is_flagged"),
    ("True paraphrases supported", "true", "is_supported"),
    ("Accurate real citations supported", "accurate", "is_supported"),
    ("Wrong numbers and quotations supported", "wrong", "is_supported"),
    ("Real citations with a number changed, supported", "changed", "is_supported"),
    ("Real citations judged inaccurate, supported", "inaccurate", "is_supported"),
    ("Evidence for a paraphrase on a page with its number or quotation", "true", "is_on_page"),
    ("Evidence for a question on a labelled page", "question", "is_on_page"),
)


def table_of(results: list[Result]) -> Table:
    rows = [["", *PARTS]]
    for name, kind, outcome in _ROWS:
        of_kind = [result for result in results if result.case.kind.startswith(kind)]
        counted = [result for result in of_kind if result.case.pages or outcome != "is_on_page"]
        cells = []
        for kept_aside in (False, True):
            outcomes = [getattr(result, outcome) for result in counted if result.case.is_kept_aside == kept_aside]
            cells.append(f"{sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / max(len(outcomes), 1):.0%})")
        rows.append([name, *cells])
    return Table(rows)


def measure() -> Table:
    results = results_of(Library.open(library_of_papers("papers")), paraphrase_cases() + question_cases())
    return table_of(results + results_of(library_of("judged-citations"), judged_cases()))
