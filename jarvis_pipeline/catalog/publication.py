"""Merging what a work's origins say of where it appeared: its type, venue, volume, pages and the rest."""

import re
from dataclasses import dataclass, field

from jarvis_core.model.bibliography_formats import TYPES_WITH_OWN_NUMBER
from jarvis_core.model.documents import Pair
from jarvis_core.text.strings import squash, words
from jarvis_pipeline.store.choices import CLEARED
from jarvis_pipeline.store.records import Metadata

_BIBTEX_NAMES = {"type": "type", "volume": "volume", "issue": "number", "page_range": "pages", "pmid": "pmid"}
_VENUE_FIELDS = ("journal", "booktitle", "school", "institution")
_VENUE_FIELD_OF_TYPE = {
    "article": "journal",
    "inproceedings": "booktitle",
    "incollection": "booktitle",
    "inbook": "booktitle",
    "phdthesis": "school",
    "mastersthesis": "school",
    "techreport": "institution",
    "book": "publisher",
    "proceedings": "publisher",
    "manual": "organization",
}
_MEETING = re.compile(r"\b(?:conference|workshop|symposium|congress|meeting)\b", re.I)
_SMALL_WORDS = {"of", "the", "and", "on", "in", "for"}


@dataclass(frozen=True)
class _Value:
    text: str
    origin: str
    latex: str | None = None


@dataclass(frozen=True)
class Publication:
    bibliography: list[Pair] = field(default_factory=list)
    latex: list[Pair] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    """Those of a `Document`'s venue, volume, issue, page_range, pmid and type that are known."""
    origins: list[Pair] = field(default_factory=list)


def merge_publication(versions: list[Metadata], edits: dict[str, list[str]]) -> Publication:
    """Take each field from the user's edits, or else from the first of these descriptions of one version."""
    values: dict[str, _Value] = {}
    for version in versions:
        latex = {pair.key: pair.value for pair in version.latex}
        for pair in version.bibliography:
            values.setdefault(pair.key, _Value(pair.value, version.origin, latex.get(pair.key)))
    if not (values or edits):
        return Publication()
    _apply_edits(values, edits)
    shown = _document_fields(values)
    cleared = [Pair(name, "user") for name in (*_BIBTEX_NAMES, "venue") if edits.get(name) == CLEARED]
    return Publication(
        bibliography=[Pair(name, value.text) for name, value in values.items()],
        latex=[Pair(name, value.latex) for name, value in values.items() if value.latex],
        fields={name: value.text for name, value in shown.items()},
        origins=[Pair(name, value.origin) for name, value in shown.items()] + cleared,
    )


def is_same_version(trusted: Metadata, other: Metadata) -> bool:
    """Whether two origins describe one publication, and not, say, a preprint and the article that it became."""
    first = {pair.key: pair.value for pair in trusted.bibliography}
    second = {pair.key: pair.value for pair in other.bibliography}
    if _differ(first.get("type"), second.get("type")) or _differ(first.get("volume"), second.get("volume")):
        return False
    if trusted.doi and other.doi:
        return trusted.doi.lower() == other.doi.lower()
    if _differ(trusted.year, other.year) or _differ(_first_page(first), _first_page(second)):
        return False
    venue, other_venue = (
        next((found[name] for name in _VENUE_FIELDS if name in found), "") for found in (first, second)
    )
    return not venue or _venues_agree(venue, other_venue) or ("volume" in first and "volume" in second)


def _apply_edits(values: dict[str, _Value], edits: dict[str, list[str]]) -> None:
    """Put the user's values in. The venue moves to the field in which the entry's type, perhaps a new one, has it."""
    old_venue_field = _venue_field(values)
    for name, bibtex_name in _BIBTEX_NAMES.items():
        if edits.get(name) == CLEARED:
            values.pop(bibtex_name, None)
        elif name in edits:
            values[bibtex_name] = _Value(edits[name][0], "user")
    if "year" in edits:
        values.pop("date", None)
    if "arxiv_id" in edits:
        values.pop("primaryclass", None)
    if "venue" not in edits and "type" not in edits:
        return
    venue = values.pop(old_venue_field) if old_venue_field else None
    if edits.get("venue") == CLEARED:
        while other_field := _venue_field(values):
            del values[other_field]
        return
    if "venue" in edits:
        venue = _Value(edits["venue"][0], "user")
        values.pop("shortjournal", None)
        if "type" not in edits and _type_of(values) in ("", "misc"):
            values["type"] = _Value("inproceedings" if _MEETING.search(venue.text) else "article", "user")
    if venue:
        values[_VENUE_FIELD_OF_TYPE.get(_type_of(values), "howpublished")] = venue


def _document_fields(values: dict[str, _Value]) -> dict[str, _Value]:
    shown = {name: values[bibtex_name] for name, bibtex_name in _BIBTEX_NAMES.items() if bibtex_name in values}
    if venue_field := _venue_field(values):
        shown["venue"] = values[venue_field]
    if "issue" in shown and shown["issue"].origin != "user" and _type_of(values) in TYPES_WITH_OWN_NUMBER:
        del shown["issue"]
    if pages := shown.get("page_range"):
        shown["page_range"] = _Value(re.sub(" ?[-–—]+ ?", "-", pages.text), pages.origin)
    return shown


def _venue_field(values: dict[str, _Value]) -> str | None:
    """The BibTeX field that holds the venue. A book's `booktitle` is its own title, and a URL is no venue."""
    usual = _VENUE_FIELD_OF_TYPE.get(_type_of(values), "howpublished")
    names = (usual,) if usual == "publisher" else (usual, *_VENUE_FIELDS)
    return next((name for name in names if name in values and "://" not in values[name].text), None)


def _type_of(values: dict[str, _Value]) -> str:
    return values["type"].text if "type" in values else ""


def _differ(first: object, second: object) -> bool:
    """Whether both are known, and are not the same."""
    return bool(first and second) and squash(str(first)) != squash(str(second))


def _first_page(details: dict[str, str]) -> str:
    return re.split("[-–—]", details.get("pages", ""))[0]


def _venues_agree(first: str, second: str) -> bool:
    """Whether two names are of one venue, where either may be abbreviated as `J. Mol. Biol.` is."""
    first_words, second_words = ([word for word in words(name) if word not in _SMALL_WORDS] for name in (first, second))
    if len(first_words) != len(second_words):
        return False
    pairs = zip(first_words, second_words, strict=True)
    return all(word.startswith(other) or other.startswith(word) for word, other in pairs)
