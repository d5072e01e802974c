"""The records that pass between stages."""

from dataclasses import dataclass, field

from jarvis_core.lists import distinct
from jarvis_core.model.documents import Document, Pair, Role
from jarvis_core.model.identifiers import canonical_ids, url_of
from jarvis_core.model.people import Person


@dataclass(frozen=True, kw_only=True)
class Update:
    """A notice that amends a work."""

    type: str
    """Crossref's word for it, such as `retraction` or `erratum`."""
    doi: str | None = None
    """The notice's own DOI."""
    day: str | None = None


@dataclass(frozen=True, kw_only=True)
class Metadata:
    origin: str = "page"
    title: str | None = None
    authors: list[str] = field(default_factory=list)
    year: int | None = None
    abstract: str | None = None
    doi: str | None = None
    arxiv_id: str | None = None
    retracted: bool = False
    bibliography: list[Pair] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)
    """The authors, where the source gives each name in its parts."""
    editors: list[Person] = field(default_factory=list)
    latex: list[Pair] = field(default_factory=list)
    """Fields as a `.bib` file has them. `cite` prints these unescaped, so no other source may fill them."""
    updates: list[Update] = field(default_factory=list)
    version: int = 0
    """Which version of a preprint it describes, or 0 if it does not say."""
    posted: str | None = None
    """The day on which that version was posted."""
    published_doi: str | None = None
    """The DOI under which a preprint has been published."""

    def field_value(self, name: str) -> str | None:
        """The value of one of the fields in `bibliography`."""
        return next((pair.value for pair in self.bibliography if pair.key == name), None)


@dataclass(frozen=True, kw_only=True)
class Annotation:
    file: str = ""
    page: int | None
    type: str
    text: str | None = None
    comment: str | None = None
    order: float = 0
    """Its place in the page's reading order."""
    role: int = Role.HIGHLIGHT
    color: str | None = None
    """As `#rrggbb`."""
    tags: list[str] = field(default_factory=list)
    mark_id: str | None = None
    """The id of a mark that was made in the app."""


@dataclass(frozen=True, kw_only=True)
class CatalogEntry(Document):
    """A document in the catalog, with what the later stages need to work on it."""

    reading_key: str | None = None
    content_key: str | None = None
    """A key of everything that its chunks are made from, apart from the chunker's settings."""
    own_title: str = ""
    """The title as the document itself gives it."""
    header: str = ""
    file: str | None = None
    """Where the bytes of `reading_key` are now, if they can be read."""
    page_keys: list[int] = field(default_factory=list)
    annotations_key: str | None = None
    annotated_files: list[Pair] = field(default_factory=list)
    """The path and the reading key of each copy that has annotations."""
    outside_annotations: list[Annotation] = field(default_factory=list)
    """The annotations that are not in its files: the app's and a reference manager's marks, and what a model wrote."""
    wants_figures: bool = False
    names: list[str] = field(default_factory=list)
    """Its title, aliases, file name and field values, for keyword search."""
    identifiers: list[str] = field(default_factory=list)
    resolved_files: list[str] = field(default_factory=list)
    plain_title: str = ""
    version: int = 0
    """Which version of a preprint is indexed, or 0 if that is not known."""
    posted: str | None = None
    """The day on which that version was posted."""
    earlier_files: list[str] = field(default_factory=list)
    """Its files that are earlier versions. Their highlights are carried to the version that is indexed."""


@dataclass(frozen=True, kw_only=True)
class Reference:
    """A work as a reference manager or a service describes it."""

    key: str
    source: str
    metadata: Metadata
    citation_key: str | None = None
    hints: list[str] = field(default_factory=list)
    """Keys by which it is known again after `key` has changed, if its title still agrees."""
    tags: list[str] = field(default_factory=list)
    part_tags: list[str] = field(default_factory=list)
    """The tags of its attachments and of their annotations, in lower case."""
    collections: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    """Absolute paths, the work itself first."""
    annotations: list[Annotation] = field(default_factory=list)
    private: bool = False
    """Whether something other than its tags and collections marks it as private."""
    checksum: str | None = None
    """The checksum of an entry of a bibliography file as it is written."""

    @property
    def entry(self) -> str:
        """The reference's key within its bibliography, which stays the same when the bibliography is moved."""
        if not self.key.startswith("/"):
            return self.key
        # An entry of a file is keyed `PATH#NAME`, with a `+` for each earlier one of that name.
        return self.citation_key or self.key.rpartition("#")[2].rstrip("+")


@dataclass(frozen=True, kw_only=True)
class FeedPaper:
    """One version of a paper, as a feed gives it."""

    key: str = ""
    id: str
    """A canonical identifier or, for an RSS item that has none, `rss:` and a hash."""
    version: int = 1
    server: str
    day: str
    metadata: Metadata
    published_doi: str | None = None
    is_published: bool = False
    """Whether it is a journal's version, and not a preprint."""
    same_as: list[str] = field(default_factory=list)
    """Further canonical identifiers of the work: those of its preprint, and in PubMed."""
    cites: list[str] = field(default_factory=list)
    """The canonical identifiers of the works that it is known to cite."""
    is_notice: bool = False
    """Whether it is a correction, a retraction notice or the record of a whole issue."""
    link: str | None = None
    """The web page that an RSS item points to."""

    @property
    def identifiers(self) -> list[str]:
        others = canonical_ids(self.metadata.doi, self.published_doi) + self.same_as
        return distinct([self.id, *others])

    @property
    def versioned_id(self) -> str:
        return f"{self.id}v{self.version}"

    @property
    def title(self) -> str:
        return self.metadata.title or self.id

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.metadata.abstract or ''}"

    @property
    def url(self) -> str:
        return self.link or url_of(self.id)


@dataclass(frozen=True)
class FeedPage:
    preprints: list[FeedPaper]
    total: int
    """How many preprints the service reports on all pages together."""
