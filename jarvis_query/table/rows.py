"""Choosing the table's papers, and finding the passage for each cell. No language model is involved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from jarvis_core.errors import UsageError
from jarvis_core.model.documents import Document
from jarvis_core.snapshot.filters import Filters
from jarvis_core.text.strings import composed, one_line, squash
from jarvis_query.library import Library

MAX_QUESTIONS = 50
MAX_QUESTION_CHARACTERS = 1000


@dataclass(frozen=True, kw_only=True)
class Cell:
    """What one paper says on one question."""

    question: str
    page: int | None = None
    page_label: str | None = None
    text: str = ""
    """The passage, in the paper's own words. It is empty if none was found."""
    weak: bool = True
    """Whether nothing suggests that the passage answers the question."""
    answer: str | None = None
    """A model's short answer. It is set only if the passage supports it."""
    note: str | None = None
    """Why there is no passage, or why a model that was asked has left no answer."""


@dataclass(frozen=True, kw_only=True)
class Row:
    doc_id: str
    title: str
    authors: list[str]
    year: int | None
    citation_key: str | None
    visibility: str
    retracted: bool
    holds: str
    cells: list[Cell]

    @classmethod
    def of(cls, document: Document, cells: list[Cell]) -> "Row":
        return cls(
            doc_id=document.doc_id,
            title=document.title,
            authors=document.authors,
            year=document.year,
            citation_key=document.citation_key,
            visibility=document.visibility,
            retracted=document.retracted,
            holds=document.holds,
            cells=cells,
        )


def checked_questions(typed: Sequence[str]) -> list[str]:
    """The questions, each on one line. Raises UsageError for an empty one, or for too many or too long."""
    if not 1 <= len(typed) <= MAX_QUESTIONS:
        raise UsageError(f"A table takes from 1 to {MAX_QUESTIONS} questions, and {len(typed)} were given.")
    questions = [one_line(composed(question).replace("\ufeff", "")) for question in typed]
    for number, question in enumerate(questions, 1):
        if not squash(question):
            raise UsageError(f"Question {number} has no words. Write it out, or leave it out.")
        if len(question) > MAX_QUESTION_CHARACTERS:
            raise UsageError(f"Question {number} is longer than {MAX_QUESTION_CHARACTERS:,} characters. Shorten it.")
    return questions


def chosen_documents(library: Library, filters: Filters, named: Sequence[Document] = ()) -> list[Document]:
    """The named documents that pass the filters, in their order. With none named, the papers that pass, by title."""
    if not named:
        return library.documents(replace(filters, kind=filters.kinds or "paper"))
    by_id = {document.doc_id: document for document in named}
    if filters.is_empty:
        return list(by_id.values())
    passing = {document.doc_id for document in library.documents(filters)}
    return [document for doc_id, document in by_id.items() if doc_id in passing]


def find_row(library: Library, document: Document, questions: Sequence[str]) -> Row:
    return Row.of(document, [find_cell(library, document, question) for question in questions])


def find_cell(library: Library, document: Document, question: str) -> Cell:
    if document.holds == "metadata only":
        return Cell(question=question, note="The library has its record, and none of its text.")
    excerpt = library.answering_excerpt(document, question)
    if excerpt is None:
        why = "Its file could not be read." if document.error else "No passage was found."
        return Cell(question=question, note=why)
    return Cell(
        question=question, page=excerpt.page, page_label=excerpt.page_label, text=excerpt.text, weak=excerpt.weak
    )
