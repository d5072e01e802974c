"""What the quick read has found in a PDF, as the parts that read its record take it."""

from dataclasses import dataclass

from jarvis_pipeline.store.records import Metadata


@dataclass(frozen=True)
class PaperText:
    """Each list has one item per page."""

    texts: list[str]
    """All of the page's text, with its line breaks."""
    margins: list[str]
    """The text at the page's edges that other pages repeat."""
    edges: list[list[str]]
    """The blocks of text at the page's top and bottom, repeated or not."""
    labels: list[str]
    """The page's printed number. The list is empty if no page has one."""
    known_words: set[str]


@dataclass(frozen=True)
class FrontMatter:
    pages: list[str]
    """The text of the title page and of any cover sheet."""
    metadata: Metadata
    """The title, authors, year and identifiers that those pages give."""
    subject: str
    """The PDF's subject field, in which some publishers cite the paper."""
    xmp: str
