"""A document as each format's writer takes it."""

import re
from dataclasses import dataclass

from jarvis_core.model.bibliography_formats import THESIS_GENRES, container_field
from jarvis_core.model.documents import Document
from jarvis_core.model.identifiers import unversioned
from jarvis_core.model.people import Person
from jarvis_core.privacy.marks import is_private_label
from jarvis_core.text.names import authors_of
from jarvis_core.text.strings import one_line
from jarvis_query.evidence.bibtex import MONTHS, cited_key, cited_note, cited_type, cited_url


@dataclass(frozen=True, kw_only=True)
class ExportedEntry:
    document: Document
    key: str
    type: str
    """A BibTeX entry type."""
    authors: list[Person]
    date: list[int]
    """Its year, month and day, as far as they are known."""
    fields: dict[str, str]
    """Its other fields as plain text, under BibTeX's names."""
    tags: list[str]
    """A private document has the tag `private`, so that it is private wherever it is imported."""
    collections: list[str]
    files: list[str]

    def placed(self, names: dict[str, str]) -> dict[str, str]:
        """The fields that a format has a place for, under its `names` for them."""
        fields = dict(self.fields)
        if self.type in THESIS_GENRES:
            fields.setdefault("genre", THESIS_GENRES[self.type])
        # An entry may have its venue in a field that is unusual for its type, such as `booktitle` in an article.
        if self.document.venue in (fields.get("journal"), fields.get("booktitle")) and self.document.venue:
            fields.setdefault(container_field(self.type), self.document.venue)
        return {names[name]: value for name, value in fields.items() if name in names}

    def extras(self, placed: set[str], types: dict[str, str]) -> dict[str, str]:
        """What a format has no place for: the fields that are not `placed`, and a type that its `types` do not tell."""
        extras = {name: value for name, value in self.fields.items() if name not in placed}
        first_of_its_name = next((known for known in types if types[known] == types.get(self.type)), None)
        if self.type != first_of_its_name or "genre" in self.fields:
            extras["entrytype"] = self.type
        if self.collections:
            extras["groups"] = ", ".join(self.collections)
        return extras


def exported_entry(document: Document, asked_as: str = "", *, with_files: bool = False) -> ExportedEntry:
    fields = {pair.key: pair.value for pair in document.bibliography if pair.key != "type"}
    fields |= {"url": cited_url(document), "note": cited_note(document), "pages": document.page_range or ""}
    if document.arxiv_id:
        fields |= {"eprint": unversioned(document.arxiv_id), "eprinttype": "arXiv"}
    date = _take_date(document.year, fields)
    is_unmarked = document.visibility == "private" and not any(map(is_private_label, document.tags))
    return ExportedEntry(
        document=document,
        key=cited_key(document, asked_as),
        type=cited_type(document),
        authors=authors_of(document.authors, document.people, document.editors),
        date=date,
        fields={name: one_line(value) for name, value in fields.items() if value},
        tags=[*document.tags, "private"] if is_unmarked else document.tags,
        collections=[pair.value for pair in document.properties if pair.key == "collection"],
        files=[path for path in (*document.files, *document.missing_files) if with_files and path.startswith("/")],
    )


def _take_date(year: int | None, fields: dict[str, str]) -> list[int]:
    """The parts of the date. The fields that they stand for are taken out."""
    if not year:
        return []
    day = re.fullmatch(rf"{year}-(\d\d)-(\d\d)", fields.get("date", ""))
    month = MONTHS.index(fields.pop("month")) + 1 if fields.get("month") in MONTHS else None
    if day and int(day[1]) == month:
        del fields["date"]
        return [year, int(day[1]), int(day[2])]
    return [year, month] if month else [year]
