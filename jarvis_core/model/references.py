"""The entries of a paper's reference list, and the places where its text cites them."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class CitedWork:
    """What a reference says of the work that it cites. A part that could not be made out is empty."""

    authors: list[str] = field(default_factory=list)
    """Each as "Given Family", or the name of an organisation."""
    first_family_name: str | None = None
    year: int | None = None
    title: str | None = None
    venue: str | None = None
    volume: str | None = None
    first_page: str | None = None
    doi: str | None = None
    arxiv_id: str | None = None


@dataclass(frozen=True)
class Mention:
    """An in-text citation."""

    page: int
    text: str
    """The citing sentence."""


@dataclass(frozen=True, kw_only=True)
class ReferenceEntry(CitedWork):
    position: int
    """Its place in the list, from 1."""
    page: int
    """The page on which it begins."""
    text: str
    """The entry as it is printed, on one line and without its number."""
    mentions: list[Mention] = field(default_factory=list)


@dataclass(frozen=True)
class Link:
    """What one entry of one paper's reference list cites."""

    content_hash: str
    """The text of the citing paper."""
    position: int
    work: int
    """A number that is the same for all the entries that cite one work."""
    cited_id: str | None
    """The `doc_id` of that work, if the library holds it."""
