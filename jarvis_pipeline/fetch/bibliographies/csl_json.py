"""Reading the CSL-JSON that Zotero, Better BibTeX, Mendeley and pandoc write."""

from pathlib import Path
from typing import Any

from jarvis_core.errors import JarvisError
from jarvis_core.model.bibliography_formats import CSL_JSON, CSL_TYPES, csl_variables
from jarvis_core.model.people import OTHERS, Person
from jarvis_core.privacy.marks import fields_say_private
from jarvis_core.text.bib_entries import csl_items, record_checksum
from jarvis_core.text.names import parse_person, person_from_parts
from jarvis_core.text.strings import one_line
from jarvis_pipeline.fetch.bibliographies.fields import bibliography_text, date_parts
from jarvis_pipeline.fetch.bibliographies.file_fields import attachment_path, attachment_paths
from jarvis_pipeline.fetch.bibliographies.plain_entries import PlainEntry, bibtex_type, references_of, split_list
from jarvis_pipeline.fetch.bibliographies.zotero_metadata import extra_fields
from jarvis_pipeline.store.records import Reference

# The last three are Crossref's, which serves them as CSL-JSON.
_OTHER_TYPES = {
    "article-magazine": "article",
    "article-newspaper": "article",
    "review": "article",
    "review-book": "article",
    "entry": "incollection",
    "entry-dictionary": "incollection",
    "entry-encyclopedia": "incollection",
    "post": "online",
    "post-weblog": "online",
    "journal-article": "article",
    "proceedings-article": "inproceedings",
    "book-chapter": "incollection",
}
_OTHER_NAMES = {
    "issue": ("number", "collection-number"),
    "container-title-short": ("journalAbbreviation",),
    "title-short": ("shortTitle",),
    "event-title": ("event",),
    "URL": ("url",),
}
_TAG_VARIABLES = ("keyword", "keywords", "tags", "categories")

Item = dict[str, Any]


def read_csl_json(path: Path) -> tuple[list[Reference], list[str]]:
    """The references, and a warning for each item that had to be left out."""
    text, warnings = bibliography_text(path)
    entries = []
    for number, item in enumerate(csl_items(text), 1):
        if isinstance(item, dict) and "itemType" in item:
            raise JarvisError("it is Zotero's own JSON. Export it again as CSL JSON or Better CSL JSON.")
        if isinstance(item, dict) and (_text(item.get("title")) or (item.get("type") and "id" in item)):
            entries.append(_entry(item, path))
        else:
            warnings.append(f"{path}: left out item {number}, which has neither a title nor a type and an id.")
    if not entries:
        raise JarvisError("it has no CSL items. Export it again as CSL JSON.")
    return references_of(entries, path, CSL_JSON.name), warnings


def _entry(item: Item, path: Path) -> PlainEntry:
    custom = _mapping(item.get("custom"))
    extras = {name: _text(value) for name, value in _mapping(custom.get("bibtex")).items()}
    # Zotero puts its Extra field there, with lines such as `PMID: 123`.
    note = extra_fields(item["note"]) if isinstance(item.get("note"), str) else {}
    entry_type = bibtex_type(_text(item.get("type")), extras, _text(item.get("genre")), CSL_TYPES, _OTHER_TYPES)
    fields = {name: _variable(item, variable) for name, variable in csl_variables(entry_type).items()}
    fields |= {name: note[name] for name in ("pmid", "pmcid") if name in note and not fields[name]}
    if "arxiv" in note:
        fields |= {"eprint": note["arxiv"], "eprinttype": "arXiv"}
    elif _text(item.get("archive")).lower() == "arxiv":
        fields |= {"eprint": _text(item.get("archive_location")), "eprinttype": "arXiv"}
    return PlainEntry(
        id=_text(item.get("id")),
        citation_key=_text(item.get("citation-key") or item.get("citationKey")) or note.get("citation key", ""),
        type=entry_type,
        title=_text(item.get("title")),
        authors=_people(item.get("author")),
        editors=_people(item.get("editor")),
        date=_date(item.get("issued")),
        abstract=_text(item.get("abstract")),
        doi=_text(item.get("DOI") or item.get("doi")) or note.get("doi", ""),
        fields=fields,
        extras=extras,
        tags=_tags(item, custom),
        private=_says_private(item | custom | note),
        files=_files(item, custom, path),
        checksum=record_checksum(item),
    )


def _variable(item: Item, name: str) -> str:
    return next(filter(None, (_text(item.get(spelling)) for spelling in (name, *_OTHER_NAMES.get(name, ())))), "")


def _text(value: Any) -> str:
    """A value as text. Numbers are written with quotes or without, and Crossref gives some titles as lists."""
    if isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return one_line(str(value)) if isinstance(value, str | int | float) else ""


def _mapping(value: Any) -> Item:
    return value if isinstance(value, dict) else {}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _people(names: Any) -> list[Person]:
    return [_person(name) if isinstance(name, dict) else parse_person(_text(name)) for name in _listed(names)]


def _person(name: Item) -> Person:
    family, given, suffix = (_text(name.get(part)) for part in ("family", "given", "suffix"))
    literal = _text(name.get("literal") or name.get("name")) or (family if name.get("isInstitution") else "")
    if literal:
        return OTHERS if literal == OTHERS.name else Person(organisation=literal)
    particle = one_line(f"{_text(name.get('dropping-particle'))} {_text(name.get('non-dropping-particle'))}")
    if family and (particle or name.get("parse-names") in (False, "false")):
        return Person(family=family, given=given, particle=particle, suffix=suffix)
    # Some programs put an organisation's whole name in `family`.
    if not (given or suffix) and parse_person(family).organisation:
        return Person(organisation=family)
    return person_from_parts(family, given, suffix)


def _date(issued: Any) -> list[int]:
    if not isinstance(issued, dict):
        return date_parts(_text(issued))
    first = next(iter(_listed(issued.get("date-parts"))), None)
    written = "-".join(map(_text, _listed(first)))
    return date_parts(written or _text(issued.get("raw") or issued.get("literal")))


def _tags(item: Item, custom: Item) -> list[str]:
    exact = _labels(custom.get("tags"))
    if exact and _text(item.get("keyword")) == ", ".join(exact):
        return exact
    return [tag for name in _TAG_VARIABLES for tag in _labels(item.get(name))]


def _labels(value: Any) -> list[str]:
    """The labels in a text with commas, or in a list of texts or of Zotero's `{"tag": …}`."""
    if isinstance(value, list):
        return [_text(label.get("tag") if isinstance(label, dict) else label) for label in value]
    return split_list(_text(value))


def _says_private(values: Item) -> bool:
    return fields_say_private({name.lower(): _labels(value) for name, value in values.items()})


def _files(item: Item, custom: Item, path: Path) -> list[str]:
    """CSL has no place for files. Better BibTeX and pandoc can add BibTeX's `file` field."""
    own = [attachment_path(name, path) for name in _listed(custom.get("files")) if isinstance(name, str)]
    fields = [value for value in _listed(item.get("file")) if isinstance(value, str)]
    return own + [found for value in fields for found in attachment_paths(value, path, [])]
