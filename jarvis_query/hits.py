"""A search result."""

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from jarvis_core.documents import Document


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


def link_to(document: Document, source: str, page: int | None = None, section: str | None = None) -> str:
    if not os.path.isabs(source):
        return source
    if document.in_vault and source.lower().endswith(".md"):
        heading = f"#{section.rpartition(' > ')[2]}" if section else ""
        return f"obsidian://open?path={quote(source + heading, safe='')}"
    return Path(source).as_uri() + (f"#page={page}" if page else "")
