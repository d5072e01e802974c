"""The formats in which reference managers exchange their entries, and how they name BibTeX's types and fields.

The library keeps a record under BibTeX's names. What another format has no place for is written as an extra, which
other programs pass over and Jarvis reads back.
"""

import re
from dataclasses import dataclass

from jarvis_core.errors import UsageError


@dataclass(frozen=True)
class BibliographyFormat:
    name: str
    """As `cite --format` takes it. It is also the kind of a source in this format, and the origin of its metadata."""
    suffixes: tuple[str, ...]
    media_type: str


BIBTEX = BibliographyFormat("bibtex", (".bib", ".bibtex"), "application/x-bibtex")
CSL_JSON = BibliographyFormat("csl-json", (".json",), "application/vnd.citationstyles.csl+json")
RIS = BibliographyFormat("ris", (".ris",), "application/x-research-info-systems")
BIBLIOGRAPHY_FORMATS = (BIBTEX, CSL_JSON, RIS)
BIBLIOGRAPHY_SUFFIXES = tuple(suffix for known in BIBLIOGRAPHY_FORMATS for suffix in known.suffixes)
IMPORTED_ORIGINS = ("zotero", *(known.name for known in BIBLIOGRAPHY_FORMATS))
"""The origins of the metadata that comes from the person's reference manager."""

# Where several BibTeX types share a name, the first is the one that is read.
CSL_TYPES = {
    "article": "article-journal",
    "book": "book",
    "proceedings": "book",
    "manual": "book",
    "booklet": "pamphlet",
    "dataset": "dataset",
    "incollection": "chapter",
    "inbook": "chapter",
    "inproceedings": "paper-conference",
    "phdthesis": "thesis",
    "mastersthesis": "thesis",
    "misc": "document",
    "online": "webpage",
    "patent": "patent",
    "software": "software",
    "standard": "standard",
    "techreport": "report",
    "unpublished": "manuscript",
}
RIS_TYPES = {
    "article": "JOUR",
    "book": "BOOK",
    "proceedings": "BOOK",
    "manual": "BOOK",
    "booklet": "PAMP",
    "dataset": "DATA",
    "incollection": "CHAP",
    "inbook": "CHAP",
    "inproceedings": "CPAPER",
    "phdthesis": "THES",
    "mastersthesis": "THES",
    "misc": "GEN",
    "online": "ELEC",
    "patent": "PAT",
    "software": "COMP",
    "standard": "STAND",
    "techreport": "RPRT",
    "unpublished": "UNPB",
}
THESIS_GENRES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis"}
"""What BibTeX says by a thesis's type, and the other formats in a field."""
RIS_EXTRA_TAG = "U1"
RIS_EXTRA_PREFIX = "bibtex."
LASTING_ID = re.compile(r"\w+://.*|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
"""Zotero's ids are URLs and Mendeley's are UUIDs. Neither is a key to cite by, but each stays with its entry."""

_RECORD_NUMBER = re.compile(r"(item-?)?\d+|\d+/\w{8}", re.I)
_BOOKS = ("book", "proceedings", "manual")
_CONTAINERS = {"article": "journal"} | dict.fromkeys(("incollection", "inbook", "inproceedings"), "booktitle")
_PUBLISHERS = {"techreport": "institution", "manual": "organization"} | dict.fromkeys(THESIS_GENRES, "school")
TYPES_WITH_OWN_NUMBER = ("patent", "techreport", "standard")
_CSL_VARIABLES = {
    "series": "collection-title",
    "volume": "volume",
    "volumes": "number-of-volumes",
    "chapter": "chapter-number",
    "pages": "page",
    "pagetotal": "number-of-pages",
    "edition": "edition",
    "version": "version",
    "genre": "genre",
    "address": "publisher-place",
    "shortjournal": "container-title-short",
    "shorttitle": "title-short",
    "eventtitle": "event-title",
    "pubstate": "status",
    "language": "language",
    "isbn": "ISBN",
    "issn": "ISSN",
    "pmid": "PMID",
    "pmcid": "PMCID",
    "url": "URL",
}
_RIS_TAGS = {
    "series": "T3",
    "volume": "VL",
    "number": "IS",
    "edition": "ET",
    "address": "CY",
    "shortjournal": "J2",
    "shorttitle": "ST",
    "language": "LA",
}


def format_named(name: str) -> BibliographyFormat:
    for known in BIBLIOGRAPHY_FORMATS:
        if known.name == name.lower():
            return known
    names = ", ".join(known.name for known in BIBLIOGRAPHY_FORMATS)
    raise UsageError(f"`{name}` is not a format. Choose from {names}.")


def format_of_bibliography(path: str) -> BibliographyFormat | None:
    return next((known for known in BIBLIOGRAPHY_FORMATS if path.lower().endswith(known.suffixes)), None)


def is_made_by_a_program(entry_id: str) -> bool:
    """Whether an entry's id is a number or the like, and so no citation key."""
    return bool(LASTING_ID.fullmatch(entry_id) or _RECORD_NUMBER.fullmatch(entry_id))


def container_field(entry_type: str) -> str:
    """The BibTeX field that names what a work of this type appeared in."""
    return _CONTAINERS.get(entry_type, "howpublished")


def csl_variables(entry_type: str) -> dict[str, str]:
    """The CSL variable of each BibTeX field that has one, in an entry of this type."""
    return {
        container_field(entry_type): "container-title",
        "number": "number" if entry_type in TYPES_WITH_OWN_NUMBER else "issue",
        _PUBLISHERS.get(entry_type, "publisher"): "publisher",
        **_CSL_VARIABLES,
    }


def ris_tags(entry_type: str) -> dict[str, str]:
    """The RIS tag of each BibTeX field that has one to itself, in an entry of this type."""
    tags = {container_field(entry_type): "T2", _PUBLISHERS.get(entry_type, "publisher"): "PB", **_RIS_TAGS}
    if entry_type in _BOOKS:
        # A book's second title is its series.
        del tags[container_field(entry_type)]
        tags["series"] = "T2"
    if entry_type in (*THESIS_GENRES, "techreport"):
        tags["genre"] = "M3"
    return tags
