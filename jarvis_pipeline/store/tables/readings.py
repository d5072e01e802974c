"""The plain text and metadata of each file, by the hash of its bytes. `documents` writes it."""

from dataclasses import dataclass, field
from itertools import zip_longest

from jarvis_core.model.documents import Heading, Pair
from jarvis_core.privacy.marks import NoteMark
from jarvis_pipeline.store.records import Metadata
from jarvis_pipeline.store.tables.table import Table


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What the quick pass found in one file's content. Nothing in it depends on the file's name or place."""

    key: str = ""
    error: str | None = None
    warnings: list[str] = field(default_factory=list)
    text_key: str = ""
    """A key that is equal for files with the same text, whatever is drawn on them."""
    metadata: list[Metadata] = field(default_factory=list)
    """The file's title, authors and so on as each origin gives them, the most trusted first."""
    private: bool = False
    note: NoteMark | None = None
    header: str = ""
    """A note's frontmatter as a line of prose."""
    date: str | None = None
    tags: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    properties: list[Pair] = field(default_factory=list)
    page_keys: list[int] = field(default_factory=list)
    """The key of each page of a PDF, or 0 for a blank page."""
    scanned: list[int] = field(default_factory=list)
    """The numbers of the pages that are pictures with no text layer."""
    page_labels: list[str] = field(default_factory=list)
    outline: list[Heading] = field(default_factory=list)
    is_supplement: bool = False
    """Whether it is the supplementary material of a paper, and not the paper itself."""
    annotated: bool = False
    texts: list[str] = field(default_factory=list)
    """Plain text by page, or the whole text of a file without pages."""
    mended: list[str] = field(default_factory=list)
    """By page, that text with its exponents, line numbers and ligatures mended, or "" where it needs none of that.

    Keys are made from `texts`, and so do not change when the mending does.
    """
    margins: list[str] = field(default_factory=list)
    """By page, the text at its edges that other pages repeat."""

    @property
    def sha256(self) -> str:
        return self.key.partition(".")[0]

    @property
    def searchable_texts(self) -> list[str]:
        """The best text of each page, until it is converted."""
        return [mended or text for text, mended in zip_longest(self.texts, self.mended)]

    @property
    def title(self) -> str | None:
        return next((metadata.title for metadata in self.metadata if metadata.title), None)


READINGS = Table(
    name="readings",
    record=Reading,
    version=1,
    live_keys="SELECT reading_key FROM documents",
    kept_keys="SELECT key FROM files UNION SELECT sound_key FROM files",
)
