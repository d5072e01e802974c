"""Whether search and `table` find the page that answers a question, and say when none does."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.common import Table
from benchmarks.questions import PageQuestion, library_of_papers, page_questions
from benchmarks.structured import PARTS
from jarvis_core.snapshot.filters import Filters
from jarvis_query import Library
from jarvis_query.table.rows import find_cell

MEASURES = {
    "first": "Right page first",
    "three": "Right page among three",
    "in text": "Answer in a right hit, among three",
    "in snippet": "Answer in that hit's snippet",
    "weak, unanswerable": "`weak` on unanswerable",
    "weak, answerable": "`weak` on answerable",
    "cell page": "`table`: right page",
    "cell answer": "`table`: answer in the cell",
    "cell weak": "`table`: `weak` in the paper that answers",
    "other cell weak": "`table`: `weak` in another paper",
}


@cache
def opened(corpus: str) -> Library:
    return Library.open(library_of_papers(corpus))


def search_outcomes(question: PageQuestion) -> Iterator[tuple[str, bool]]:
    hits = opened(question.corpus).search(question.query)
    is_weak = not hits or hits[0].weak
    if question.file is None:
        yield "weak, unanswerable", is_weak
        return
    right = [hit for hit in hits[:3] if question.is_on(hit.source, hit.page)]
    yield "weak, answerable", is_weak
    yield "first", bool(right) and right[0] is hits[0]
    yield "three", bool(right)
    if question.answer:
        yield "in text", any(question.is_answered_in(hit.text) for hit in right)
        yield "in snippet", any(question.is_answered_in(hit.snippet) for hit in right)


def table_outcomes(question: PageQuestion) -> Iterator[tuple[str, bool]]:
    """The question is put to the paper that answers it, and to the next paper by title."""
    if question.file is None:
        return
    library = opened(question.corpus)
    papers = library.documents(Filters())
    position = [Path(paper.source).name for paper in papers].index(question.file)
    cell = find_cell(library, papers[position], question.query)
    yield "cell page", cell.page in question.pages
    yield "cell weak", cell.weak
    if question.answer:
        yield "cell answer", question.is_answered_in(cell.text)
    yield "other cell weak", find_cell(library, papers[(position + 1) % len(papers)], question.query).weak


def outcomes_of(part: str) -> dict[str, list[bool]]:
    outcomes = defaultdict(list)
    for question in page_questions(part):
        for name, outcome in [*search_outcomes(question), *table_outcomes(question)]:
            outcomes[name].append(outcome)
    return outcomes


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.2f} ({sum(outcomes)} of {len(outcomes)})"


def measure() -> Table:
    by_part = [outcomes_of(part) for part in PARTS]
    rows = [[label, *(share(outcomes[name]) for outcomes in by_part)] for name, label in MEASURES.items()]
    return Table([["Share of the questions", *PARTS], *rows])
