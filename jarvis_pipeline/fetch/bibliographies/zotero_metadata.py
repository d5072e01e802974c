"""The metadata of one Zotero item, under BibTeX's names."""

import re
from dataclasses import dataclass

from jarvis_core.model.documents import Pair
from jarvis_core.model.people import Person, names_of
from jarvis_core.text.names import person_from_parts
from jarvis_core.text.strings import one_line
from jarvis_pipeline.fetch.bibliographies.fields import date_fields, identifiers_in, web_url, year_in
from jarvis_pipeline.fetch.services.markup import unmarked
from jarvis_pipeline.fetch.services.theses import thesis_type
from jarvis_pipeline.store.records import Metadata

_ENTRY_TYPES = {
    "journalArticle": "article",
    "magazineArticle": "article",
    "newspaperArticle": "article",
    "conferencePaper": "inproceedings",
    "book": "book",
    "bookSection": "incollection",
    "encyclopediaArticle": "incollection",
    "dictionaryEntry": "incollection",
    "report": "techreport",
    "patent": "patent",
    "manuscript": "unpublished",
}
# Where two of these have one BibTeX name, the first that has a value counts.
_BIBTEX_FIELDS = {
    "publicationTitle": "journal",
    "proceedingsTitle": "booktitle",
    "conferenceName": "booktitle",
    "bookTitle": "booktitle",
    "encyclopediaTitle": "booktitle",
    "dictionaryTitle": "booktitle",
    "series": "series",
    "volume": "volume",
    "issue": "number",
    "patentNumber": "number",
    "reportNumber": "number",
    "seriesNumber": "number",
    "pages": "pages",
    "edition": "edition",
    "versionNumber": "version",
    "thesisType": "genre",
    "reportType": "genre",
    "publisher": "publisher",
    "university": "school",
    "institution": "institution",
    "assignee": "holder",
    "place": "address",
    "repository": "howpublished",
    "websiteTitle": "howpublished",
    "blogTitle": "howpublished",
    "ISBN": "isbn",
    "ISSN": "issn",
    "PMID": "pmid",
}
_DATE_FIELDS = ("date", "issueDate", "dateDecided", "dateEnacted")
# Any other role, such as inventor or programmer, is the author of an item that has no `author`.
_SECONDARY_ROLES = (
    "editor",
    "seriesEditor",
    "translator",
    "contributor",
    "bookAuthor",
    "reviewedAuthor",
    "attorneyAgent",
)


@dataclass(frozen=True)
class Creator:
    role: str
    person: Person


def creator_of(role: str, first_name: str, last_name: str, *, is_one_field: bool) -> Creator:
    """Zotero keeps an organisation as a name in one field."""
    if is_one_field:
        return Creator(role, Person(organisation=one_line(f"{first_name} {last_name}")))
    return Creator(role, person_from_parts(last_name, first_name))


def extra_fields(extra: str) -> dict[str, str]:
    """The `Name: value` lines of an item's Extra field, by name in lower case."""
    return {key.lower(): value for key, value in re.findall(r"^([\w ]+): *(\S+)", extra, re.M)}


def metadata_of(item_type: str, fields: dict[str, str], creators: list[Creator], *, retracted: bool) -> Metadata:
    """An item's metadata. `fields` gives "" for a field that the item lacks."""
    extra = extra_fields(fields["extra"])
    candidates = (fields["DOI"], extra.get("doi", ""), fields["archiveID"], extra.get("arxiv", ""), fields["url"])
    doi, arxiv_id = identifiers_in(*candidates)
    date = next((fields[name] for name in _DATE_FIELDS if fields[name]), "")
    creators = [creator for creator in creators if creator.person.name]
    editors = [creator.person for creator in creators if creator.role == "editor"]
    authors = [creator.person for creator in creators if creator.role == "author"]
    authors = authors or [creator.person for creator in creators if creator.role not in _SECONDARY_ROLES]
    if not (authors or editors):
        authors = [creator.person for creator in creators]
    return Metadata(
        origin="zotero",
        title=unmarked(fields["title"] or fields["caseName"] or fields["nameOfAct"] or fields["subject"]),
        authors=names_of(authors or editors),
        year=year_in(date),
        abstract=unmarked(fields["abstractNote"]),
        doi=doi,
        arxiv_id=arxiv_id,
        retracted=retracted,
        bibliography=_bibliography(item_type, fields, date, extra.get("pmid", "")),
        people=authors,
        editors=editors,
    )


def _bibliography(item_type: str, fields: dict[str, str], date: str, pmid: str) -> list[Pair]:
    entry_type = thesis_type(fields["thesisType"]) if item_type == "thesis" else _ENTRY_TYPES.get(item_type, "misc")
    details = {"type": entry_type}
    for field, name in _BIBTEX_FIELDS.items():
        if value := unmarked(fields[field]):
            details.setdefault(name, value)
    # Zotero stores the date as it parsed it, and then as it was typed.
    details |= date_fields(date.partition(" ")[0])
    details.setdefault("pmid", pmid if pmid.isdigit() else "")
    details["url"] = web_url(fields["url"].strip())
    return [Pair(name, value) for name, value in details.items() if value]
