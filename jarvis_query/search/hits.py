"""A search result."""

from dataclasses import dataclass

from jarvis_query.documents import Excerpt


@dataclass(frozen=True)
class Hit:
    doc_id: str
    title: str
    source: str
    """An absolute path or a URL."""
    kind: str
    visibility: str
    page: int | None
    """The PDF's page, counted from 1."""
    section: str | None
    text: str
    score: float
    """Orders the hits of one search, and means nothing across searches."""
    link: str
    """Opens the place."""
    authors: list[str]
    year: int | None
    holds: str
    """`full text`, `abstract only` or `metadata only`."""
    retracted: bool
    page_label: str | None = None
    """What is printed on the page as its number, where that is known."""
    weak: bool = False
    """Whether nothing suggests that it answers the query."""
    snippet: str = ""
    """The sentences or table rows of `text` that best answer the query."""


def as_hit(excerpt: Excerpt, score: float) -> Hit:
    document = excerpt.document
    return Hit(
        doc_id=document.doc_id,
        title=document.title,
        source=excerpt.source,
        kind=excerpt.kind,
        visibility=document.visibility,
        page=excerpt.page,
        section=excerpt.section,
        text=excerpt.text,
        score=round(score, 6),
        link=excerpt.link,
        authors=document.authors,
        year=document.year,
        holds=document.holds,
        retracted=document.retracted,
        page_label=excerpt.page_label,
        weak=excerpt.weak,
    )
