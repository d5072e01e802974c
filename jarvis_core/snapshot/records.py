"""The records that queries on a snapshot return."""

from dataclasses import dataclass

from jarvis_core.model.documents import Document

Counts = dict[str, int]


@dataclass(frozen=True)
class Page:
    page: int | None
    text: str
    page_label: str | None = None


@dataclass(frozen=True)
class TextChunk:
    """A chunk of a document's own text, without what it repeats of the chunk before."""

    row: int
    page: int | None
    text: str


@dataclass(frozen=True)
class Highlight:
    doc_id: str
    title: str
    source: str
    page: int | None
    type: str
    text: str | None
    comment: str | None
    color: str | None
    tags: list[str]
    page_label: str | None = None
    mark_id: str | None = None
    """Set for a mark that was made in the app."""


@dataclass(frozen=True)
class DocumentList:
    """Part of a list of documents, and the length of the whole list."""

    total: int
    documents: list[Document]


@dataclass(frozen=True)
class LinkingNote:
    doc_id: str
    title: str
    source: str
    links: list[str]
