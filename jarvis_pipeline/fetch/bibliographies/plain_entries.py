"""What RIS and CSL-JSON have in common: entries in plain text, which become references in the same way."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from jarvis_core.lists import distinct
from jarvis_core.model.bibliography_formats import LASTING_ID, RIS, THESIS_GENRES, container_field, is_made_by_a_program
from jarvis_core.model.documents import Pair
from jarvis_core.model.people import Person, names_of
from jarvis_core.privacy.marks import is_private_label
from jarvis_core.text.strings import one_line, squash
from jarvis_pipeline.fetch.bibliographies.fields import (
    CITED_FIELDS,
    address,
    date_fields,
    identifiers_in,
    is_citable,
    readable_attachments,
    web_url,
)
from jarvis_pipeline.fetch.services.markup import unmarked
from jarvis_pipeline.fetch.services.theses import thesis_type
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import Metadata, Reference

_KEPT_FIELDS = {*CITED_FIELDS, "url", "eprint", "eprinttype"}
_KEY = re.compile(r"[^\s,{}\\]+")


@dataclass(frozen=True, kw_only=True)
class PlainEntry:
    id: str
    """What the file calls it, which may be a citation key."""
    citation_key: str
    """One that the file says to be a citation key."""
    type: str
    title: str
    authors: list[Person]
    editors: list[Person]
    date: list[int]
    """Its year, month and day, as far as they are given."""
    abstract: str
    doi: str
    fields: dict[str, str]
    """Under BibTeX's names."""
    extras: dict[str, str]
    """What Jarvis wrote for want of a place in the format."""
    tags: list[str]
    private: bool = False
    files: list[str] = field(default_factory=list)
    checksum: str


def bibtex_type(named: str, extras: dict[str, str], genre: str, types: dict[str, str], others: dict[str, str]) -> str:
    """The type that a format calls `named`. `types` has the format's names for BibTeX's, and `others` the rest."""
    exact = extras.get("entrytype", "")
    if re.fullmatch("[a-z]+", exact) and types.get(exact, types["misc"]) == named:
        return exact
    found = next((known for known, name in types.items() if name == named), others.get(named, "misc"))
    return thesis_type(genre) if found in THESIS_GENRES else found


def split_list(text: str) -> list[str]:
    return distinct(filter(None, map(one_line, re.split("[,;]", text))))


def references_of(entries: list[PlainEntry], path: Path, origin: str) -> list[Reference]:
    """A citation key or a DOI that several entries have identifies none of them, since their order can change."""
    counts = Counter(name for entry in entries for name in (_citation_key(entry), entry.doi.lower()))
    repeated = {name for name, count in counts.items() if name and count > 1}
    references: dict[str, Reference] = {}
    for entry in entries:
        reference = _reference(entry, path, origin, repeated)
        key = reference.key
        while key in references:
            key += "+"
        references[key] = replace(reference, key=key)
    return list(references.values())


def _lasting_name(entry: PlainEntry, metadata: Metadata, citation_key: str | None, repeated: set[str]) -> str:
    """What identifies the entry in its file. Publishers give many RIS records one `ID`, such as `Zhang2020`."""
    if citation_key and (entry.citation_key or metadata.origin != RIS.name):
        return citation_key
    if LASTING_ID.fullmatch(entry.id):
        return key_of(entry.id)[:12]
    has_own_doi = metadata.doi and entry.doi.lower() not in repeated
    return key_of(entry.doi.lower() if has_own_doi else (squash(entry.title), metadata.year))[:12]


def _hints(entry: PlainEntry, path: Path) -> list[str]:
    """What a correction of its title, year or DOI leaves as it was."""
    author = next((squash(person.family or person.name) for person in entry.authors or entry.editors), "")
    title = squash(entry.title)
    clues = (f"id {entry.id}" if entry.id else "", f"by {author}" if author else "", f"title {title}")
    return [f"{path}#{key_of(clue)[:12]}" for clue in clues if clue]


def _reference(entry: PlainEntry, path: Path, origin: str, repeated: set[str]) -> Reference:
    metadata = _metadata(entry, origin)
    citation_key = None if _citation_key(entry) in repeated else _citation_key(entry)
    tags = distinct(filter(None, (one_line(tag).lower() for tag in entry.tags)))
    return Reference(
        key=f"{path}#{_lasting_name(entry, metadata, citation_key, repeated)}",
        hints=_hints(entry, path),
        source=address(metadata, entry.fields.get("url", ""), str(path)),
        metadata=metadata,
        citation_key=citation_key,
        tags=tags,
        collections=split_list(entry.extras.get("groups", "")),
        private=entry.private or any(is_private_label(part) for tag in tags for part in split_list(tag)),
        attachments=readable_attachments(entry.files),
        checksum=entry.checksum,
    )


def _citation_key(entry: PlainEntry) -> str | None:
    """Only what can stand as a key in a `.bib` file counts."""
    keys = (entry.citation_key, "" if is_made_by_a_program(entry.id) else entry.id)
    return next((key for key in keys if _KEY.fullmatch(key) and key.isprintable()), None)


def _metadata(entry: PlainEntry, origin: str) -> Metadata:
    fields = _fields(entry)
    is_arxiv = fields.get("eprinttype", "").lower() == "arxiv"
    places = (fields.get(name, "") for name in ("eprint" if is_arxiv else "", "url", "journal", "volume", "number"))
    # A bare issue such as `1234.5678` is no arXiv id.
    doi, arxiv_id = identifiers_in(entry.doi, *(text for text in places if is_arxiv or re.search("[a-z]", text)))
    if arxiv_id:
        fields = {name: value for name, value in fields.items() if name not in ("eprint", "eprinttype")}
    authors = [person for person in entry.authors if person.name]
    editors = [person for person in entry.editors if person.name]
    return Metadata(
        origin=origin,
        title=unmarked(entry.title),
        authors=names_of(authors or editors),
        year=entry.date[0] if entry.date else None,
        abstract=unmarked(entry.abstract),
        doi=doi,
        arxiv_id=arxiv_id,
        bibliography=[Pair("type", entry.type), *(Pair(name, value) for name, value in fields.items())],
        people=authors,
        editors=editors,
    )


def _fields(entry: PlainEntry) -> dict[str, str]:
    """The format's own fields outrank the extras, since another program may have changed them."""
    own = {name: unmarked(value) or "" for name, value in entry.fields.items()}
    own["url"] = web_url(one_line(entry.fields.get("url", "")))
    own |= date_fields("-".join(f"{part:02}" for part in entry.date))
    container = container_field(entry.type)
    if own.get(container) in (entry.extras.get("journal"), entry.extras.get("booktitle")):
        own.pop(container, None)
    if own.get("genre") == THESIS_GENRES.get(entry.type):
        own.pop("genre", None)
    extras = {name: one_line(value) for name, value in entry.extras.items() if name != "url"}
    fields = {name: value for name, value in own.items() if value}
    fields |= {name: value for name, value in extras.items() if name not in fields}
    return {
        name: value for name, value in fields.items() if name in _KEPT_FIELDS and (name == "url" or is_citable(value))
    }
