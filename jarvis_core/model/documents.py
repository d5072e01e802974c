"""What the library knows about a document."""

from dataclasses import dataclass, field
from enum import IntEnum

from jarvis_core.model.people import Person

KINDS = ("paper", "note", "highlight", "figure", "digest", "conversation")
VISIBILITIES = ("public", "private")
STATES = ("keyword", "complete", "failed")
UNREAD = "unread"
READ_STATUSES = (UNREAD, "reading", "read")
REMOVED = "you removed it; `jarvis add` brings it back"


class Role(IntEnum):
    """What a chunk is to its document."""

    BODY = 0
    REFERENCES = 1
    HIGHLIGHT = 2
    """This role and those after it are not the document's own text."""
    FIGURE = 3
    SUMMARY = 4


OWN_KINDS = {Role.HIGHLIGHT: "highlight", Role.FIGURE: "figure"}
"""The chunks that are a kind of their own. Any other has its document's kind."""


@dataclass(frozen=True, kw_only=True)
class Chunk:
    """A passage, a highlight or a description: what a search finds."""

    page: int | None
    section: str | None
    text: str
    role: int
    context: str = ""
    """What is embedded before the text."""
    gap: str = ""
    repeated: int = 0
    """A page is the sum of `gap + text[repeated:]` over its chunks."""
    file: str | None = None
    type: str | None = None
    quote: str | None = None
    comment: str | None = None
    color: str | None = None
    tags: list[str] = field(default_factory=list)
    """A highlight's own tags. They are found by keyword and not embedded, so tagging one costs no vector."""
    mark_id: str | None = None
    """The id of a mark that was made in the app."""

    @property
    def embedded_text(self) -> str:
        return f"{self.context}\n{self.text}".strip()


@dataclass(frozen=True)
class Pair:
    key: str
    value: str


@dataclass(frozen=True)
class Heading:
    """One line of a paper's outline."""

    level: int
    """From 1."""
    title: str
    page: int


@dataclass(frozen=True)
class BibEntry:
    """An entry of a `.bib` file, as it was written when it was imported."""

    file: str
    key: str
    checksum: str


DIGEST_MARK = Pair("generator", "jarvis-digest")
"""In the frontmatter, so that a digest is known as one wherever it is moved."""


@dataclass(frozen=True, kw_only=True)
class Document:
    doc_id: str
    kind: str
    title: str
    source: str
    """An absolute path or a URL."""
    visibility: str
    state: str = "keyword"
    error: str | None = None
    warning: str | None = None
    waiting: str | None = None
    """The stage that it waits for: `conversion`, `chunking` or `embedding`."""
    holds: str = "full text"
    """`full text`, `abstract only` or `metadata only`."""
    authors: list[str] = field(default_factory=list)
    year: int | None = None
    date: str | None = None
    doi: str | None = None
    arxiv_id: str | None = None
    abstract: str | None = None
    citation_key: str | None = None
    retracted: bool = False
    page_count: int | None = None
    page_labels: list[str] = field(default_factory=list)
    """What is printed on each page as its number, or "" for none. It is empty where no page has one."""
    outline: list[Heading] = field(default_factory=list)
    in_vault: bool = False
    files: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    """A note's aliases, or the further citation keys of a paper that was imported twice."""
    links: list[str] = field(default_factory=list)
    properties: list[Pair] = field(default_factory=list)
    """Frontmatter, or a reference manager's collections: one pair per value."""
    bibliography: list[Pair] = field(default_factory=list)
    """Further BibTeX fields as plain text. `type` is the entry's type, and `genre` is BibTeX's own field `type`."""
    venue: str | None = None
    """Where it appeared: a journal, a book or proceedings, a thesis's school or a report's institution."""
    volume: str | None = None
    issue: str | None = None
    page_range: str | None = None
    """Its pages in the venue, as `41-66`, or its article number."""
    pmid: str | None = None
    type: str | None = None
    """A BibTeX entry type, such as `article`."""
    people: list[Person] = field(default_factory=list)
    """The authors, where their source gave each name in its parts. `authors_of` reads the other names."""
    editors: list[Person] = field(default_factory=list)
    """A work that has only editors also has their names as its `authors`."""
    latex: list[Pair] = field(default_factory=list)
    """The title and other fields that came from a `.bib` file, with their maths, commands and braces."""
    origins: list[Pair] = field(default_factory=list)
    """Where each field of its metadata came from. A field that the user has cleared has the origin `user`."""
    summary: str | None = None
    """Written by a model."""
    automatic: bool = False
    """Whether only the digest put it in the library."""
    content_hash: str = ""
    """Equal for documents with the same text, whatever their place, frontmatter or highlights."""
    read_from: list[Pair] = field(default_factory=list)
    """Every file that it was made from, with its SHA-256 at the time. A bibliography has none."""
    stamps: list[str] = field(default_factory=list)
    """The sizes and times of those files then, so that the privacy gate need not read one that is unchanged."""
    sketch: str = ""
    """For a note, a sample of its words by which an edited version is recognised."""
    bib_entries: list[BibEntry] = field(default_factory=list)
    missing_files: list[str] = field(default_factory=list)
    """Attachments that a reference manager lists, and that are not there."""
    former_ids: list[str] = field(default_factory=list)
    """Other ids that its files have had. What the user chose for those applies to it."""
    private_because: str | None = None
    supplement_to: str | None = None
    """For a supplement whose paper the library holds, that paper's `doc_id`."""
    added: str | None = None
    """When a sync first found it, as an ISO time in UTC. None if that was before such times were kept."""
    own_tags: list[str] = field(default_factory=list)
    """Those of its `tags` that the person gave it here, and that no note or reference manager has."""
    read_status: str | None = None
    """One of `READ_STATUSES`. A paper is unread until the person says otherwise, and a note has none until then."""
    merged: list[Pair] = field(default_factory=list)
    """The id and title of each document that was merged into it, and can be parted from it again."""
    distinct_from: list[str] = field(default_factory=list)
    """The ids of the papers that the person has said are no duplicates of it."""

    @property
    def digest_name(self) -> str | None:
        if self.kind != "digest":
            return None
        return next((pair.value for pair in self.properties if pair.key == "digest"), None)
