"""A search result."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hit:
    doc_id: str
    title: str
    source: str
    """An absolute path or a URL."""
    kind: str
    visibility: str
    page: int | None
    """Counted from 1."""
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
