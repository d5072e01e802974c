"""Entries as RIS, which EndNote, Mendeley and Zotero read."""

import re
from pathlib import Path

from jarvis_core.model.bibliography_formats import (
    RIS_EXTRA_PREFIX,
    RIS_EXTRA_TAG,
    RIS_TYPES,
    is_made_by_a_program,
    ris_tags,
)
from jarvis_core.model.documents import Pair
from jarvis_core.text.ris_names import exact_name, person_in_ris, ris_name
from jarvis_core.text.strings import one_line
from jarvis_query.exports.entries import ExportedEntry


def as_ris(entries: list[ExportedEntry]) -> str:
    return "\n\n".join(map(_record, entries))


def _record(entry: ExportedEntry) -> str:
    document = entry.document
    tags = ris_tags(entry.type)
    ris_type = RIS_TYPES.get(entry.type, RIS_TYPES["misc"])
    # A lone number there would be taken for a book's number of pages.
    pages = "" if ris_type == "BOOK" and entry.fields.get("pages", "").isdigit() else entry.fields.get("pages", "")
    extras = _extras(entry, {*tags, "url", "issn", "isbn", "pmid", "pages" if pages else ""})
    lines = [
        Pair("TY", ris_type),
        Pair("ID", entry.key),
        Pair("TI", document.title),
        *(Pair("AU", ris_name(person)) for person in entry.authors),
        *(Pair("ED" if ris_type == "BOOK" else "A2", ris_name(person)) for person in document.editors),
        *_date(entry.date),
        *(Pair(tag, value) for tag, value in entry.placed(tags).items()),
        *_pages(pages),
        *_identifiers(entry),
        Pair("N1", entry.fields.get("note", "")),
        Pair("AB", document.abstract or ""),
        *(Pair("KW", tag) for tag in entry.tags),
        *(Pair("L1", Path(path).as_uri()) for path in entry.files),
        *(Pair(RIS_EXTRA_TAG, f"{RIS_EXTRA_PREFIX}{name}: {value}") for name, value in extras.items()),
    ]
    written = [f"{line.key}  - {one_line(line.value)}" for line in lines if line.value]
    return "\n".join([*written, "ER  - "])


def _extras(entry: ExportedEntry, placed: set[str]) -> dict[str, str]:
    """The fields that have no tag, and a key or a name that would be misread in its tag."""
    extras = entry.extras(placed, RIS_TYPES)
    if is_made_by_a_program(entry.key):
        extras["key"] = entry.key
    for number, person in enumerate([*entry.authors, *entry.document.editors], 1):
        if person_in_ris(ris_name(person)) != person:
            extras[f"name{number}"] = exact_name(person)
    return extras


def _date(parts: list[int]) -> list[Pair]:
    if not parts:
        return []
    whole = "".join(f"{part:02}/" for part in parts) + "/" * (3 - len(parts))
    return [Pair("PY", str(parts[0])), Pair("DA", whole if parts[1:] else "")]


def _pages(pages: str) -> list[Pair]:
    span = re.fullmatch(r"(\w+)-(\w+)", pages)
    return [Pair("SP", span[1]), Pair("EP", span[2])] if span else [Pair("SP", pages)]


def _identifiers(entry: ExportedEntry) -> list[Pair]:
    """A record has one accession number: its PubMed id, or else its id in an archive such as arXiv."""
    fields = entry.fields
    database = "PubMed" if "pmid" in fields else fields.get("eprinttype", "")
    return [
        Pair("SN", fields.get("issn", "")),
        Pair("SN", fields.get("isbn", "")),
        Pair("DO", entry.document.doi or ""),
        Pair("UR", fields.get("url", "")),
        Pair("AN", fields.get("pmid") or fields.get("eprint", "")),
        Pair("DB", database),
    ]
