"""One work from Crossref."""

import json
from typing import Any
from urllib.parse import quote

from jarvis_core.model.documents import Pair
from jarvis_core.model.people import Person, names_of
from jarvis_core.text.names import parse_person, person_from_parts
from jarvis_core.text.strings import one_line
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services.crossref_updates import published_doi_of, updates_of
from jarvis_pipeline.fetch.services.http import Paper, Service, StatusError, call_service, reading_reply
from jarvis_pipeline.fetch.services.markup import unmarked
from jarvis_pipeline.fetch.services.theses import thesis_type
from jarvis_pipeline.store.records import Metadata, Reference

SERVICE = Service("Crossref", "crossref_url", "/works/10.7554/eLife.00353")
_WHOLE_BOOKS = ("book", "monograph", "edited-book", "reference-book")
_TYPES = dict.fromkeys(_WHOLE_BOOKS, "book") | {
    "journal-article": "article",
    "proceedings-article": "inproceedings",
    "book-chapter": "incollection",
    "book-section": "incollection",
    "book-part": "incollection",
    "reference-entry": "incollection",
    "proceedings": "proceedings",
    "report": "techreport",
}
_INSTITUTION_FIELDS = {
    "phdthesis": "school",
    "mastersthesis": "school",
    "techreport": "institution",
    "misc": "howpublished",
}


def crossref_paper(stage: StageContext, doi: str) -> Paper | None:
    url = f"{stage.settings.services.crossref_url.rstrip('/')}/works/{quote(doi)}"
    try:
        with reading_reply(SERVICE.name):
            reply = call_service(stage.home, "crossref", url, pause=0.2)
            metadata = work_metadata(json.loads(reply.body)["message"], doi)
    except StatusError as error:
        if error.status in (400, 404):
            return None
        raise
    return Paper(Reference(key=doi.lower(), source=f"https://doi.org/{doi}", metadata=metadata))


def work_metadata(work: dict[str, Any], doi: str) -> Metadata:
    dates = (work.get("issued") or work.get("published") or {}).get("date-parts") or [[]]
    authors = _people(work.get("author", []))
    editors = _people(work.get("editor", []))
    bibliography = _bibliography(work)
    # The editor of a journal article only handled its review.
    if Pair("type", "article") in bibliography:
        editors = []
    return Metadata(
        origin="crossref",
        title=": ".join(filter(None, (_first(work, "title"), _first(work, "subtitle")))) or None,
        authors=names_of(authors or editors),
        year=int(dates[0][0]) if dates[0] and dates[0][0] else None,
        abstract=_first(work, "abstract"),
        doi=work.get("DOI", doi),
        retracted=any(update.get("type") == "retraction" for update in work.get("updated-by", [])),
        updates=updates_of(work),
        published_doi=published_doi_of(work),
        bibliography=bibliography,
        people=authors,
        editors=editors,
    )


def _bibliography(work: dict[str, Any]) -> list[Pair]:
    kind = _TYPES.get(work.get("type", ""), "misc")
    if work.get("type") == "dissertation":
        kind = thesis_type(_first(work, "degree") or "")
    edition = _first(work, "edition-number")
    fields = {
        "type": kind,
        **_containers(work, kind),
        "volume": _first(work, "volume"),
        "number": _first(work, "issue"),
        "pages": _first(work, "page") or _first(work, "article-number"),
        "edition": None if edition in ("0", "1") else edition,
        "publisher": _first(work, "publisher"),
        "isbn": _first(work, "ISBN"),
    }
    if kind in _INSTITUTION_FIELDS:
        fields[_INSTITUTION_FIELDS[kind]] = _first(work, "institution") or (
            None if kind == "misc" else fields["publisher"]
        )
    return [Pair(name, value) for name, value in fields.items() if value]


def _first(work: dict[str, Any], name: str) -> str | None:
    """The text of a field that may be a list, and whose value may be a record with a `name`."""
    value = work.get(name)
    if isinstance(value, list):
        value = next(iter(value), None)
    if isinstance(value, dict):
        value = value.get("name")
    return unmarked(str(value)) if value else None


def _people(contributors: list[dict[str, Any]]) -> list[Person]:
    return [person for person in map(_person, contributors) if person.name]


def _person(contributor: dict[str, Any]) -> Person:
    """An organisation has a `name`, and a person has its parts. Some publishers put a whole name in `family`."""
    if contributor.get("name"):
        return Person(organisation=one_line(contributor["name"]))
    family, given, suffix = (contributor.get(part) or "" for part in ("family", "given", "suffix"))
    return person_from_parts(family, given, suffix) if given or suffix else parse_person(family)


def _containers(work: dict[str, Any], kind: str) -> dict[str, str | None]:
    """The BibTeX fields for what the work appeared in. Crossref lists a chapter's series before its book."""
    given = work.get("container-title")
    titles = [title for title in map(unmarked, given if isinstance(given, list) else [given]) if title]
    if not titles:
        return {}
    if kind == "article":
        return {"journal": titles[0]}
    if work.get("type") in _WHOLE_BOOKS:
        return {"series": titles[0]}
    return {"booktitle": titles[-1], "series": titles[0] if titles[0] != titles[-1] else None}
