"""Entries as CSL-JSON, which Zotero and pandoc read."""

import json
from typing import Any

from jarvis_core.model.bibliography_formats import CSL_TYPES, csl_variables
from jarvis_core.model.people import OTHERS, Person
from jarvis_core.text.names import person_from_parts
from jarvis_query.exports.entries import ExportedEntry


def as_csl_json(entries: list[ExportedEntry]) -> str:
    return json.dumps([_item(entry) for entry in entries], ensure_ascii=False, indent=2)


def _item(entry: ExportedEntry) -> dict[str, Any]:
    document = entry.document
    variables = csl_variables(entry.type)
    custom = {
        "bibtex": entry.extras(set(variables), CSL_TYPES),
        # `keyword` and `file` are one text each, in which a tag's own comma or a name's semicolon would be lost.
        "tags": entry.tags if any("," in tag or ";" in tag for tag in entry.tags) else None,
        "files": entry.files,
    }
    item = {
        "id": entry.key,
        "citation-key": entry.key,
        "type": CSL_TYPES.get(entry.type, CSL_TYPES["misc"]),
        "title": document.title,
        "author": [_name(person) for person in entry.authors],
        "editor": [_name(person) for person in document.editors],
        "issued": {"date-parts": [entry.date]} if entry.date else None,
        **entry.placed(variables),
        "DOI": document.doi,
        "archive": entry.fields.get("eprinttype"),
        "archive_location": entry.fields.get("eprint"),
        "note": entry.fields.get("note"),
        "abstract": document.abstract,
        "keyword": ", ".join(entry.tags),
        "custom": _without_empty(custom),
    }
    return _without_empty(item)


def _name(person: Person) -> dict[str, Any]:
    if person.organisation or person == OTHERS:
        return {"literal": person.name}
    parts = {"family": person.family, "given": person.given, "non-dropping-particle": person.particle}
    name = _without_empty(parts | {"suffix": person.suffix})
    # A reader looks for a particle or a suffix in the other parts, unless it is told not to.
    would_be_split = not person.particle and person_from_parts(person.family, person.given, person.suffix) != person
    return name | {"parse-names": False} if would_be_split else name


def _without_empty(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
