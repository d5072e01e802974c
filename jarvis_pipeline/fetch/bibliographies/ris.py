"""Reading the RIS that EndNote, Mendeley, Zotero, databases and publishers write."""

import re
from collections import defaultdict
from pathlib import Path

import rispy  # type: ignore[import-untyped]

from jarvis_core.errors import JarvisError
from jarvis_core.lists import distinct
from jarvis_core.model.bibliography_formats import RIS, RIS_EXTRA_PREFIX, RIS_EXTRA_TAG, RIS_TYPES, ris_tags
from jarvis_core.model.identifiers import as_doi
from jarvis_core.model.people import Person
from jarvis_core.privacy.marks import is_private_label
from jarvis_core.text.bib_entries import record_checksum, ris_records
from jarvis_core.text.ris_names import person_in_exact_name, person_in_ris, ris_name
from jarvis_pipeline.fetch.bibliographies.fields import CUT_SHORT, bibliography_text, date_parts, web_url
from jarvis_pipeline.fetch.bibliographies.file_fields import attachment_path
from jarvis_pipeline.fetch.bibliographies.plain_entries import PlainEntry, bibtex_type, references_of, split_list
from jarvis_pipeline.store.records import Reference

_OTHER_TYPES = {
    "ABST": "article",
    "EJOUR": "article",
    "INPR": "article",
    "JFULL": "article",
    "MGZN": "article",
    "NEWS": "article",
    "CONF": "inproceedings",
    "EBOOK": "book",
    "EDBOOK": "book",
    "ECHAP": "incollection",
    "ENCYC": "incollection",
    "DICT": "incollection",
    "BLOG": "online",
    "WEB": "online",
    "DBASE": "dataset",
    "GOVDOC": "techreport",
    "MANSCPT": "unpublished",
}
_OTHER_TAGS = {"journal": ("JF", "JO", "JA", "J1", "J2"), "booktitle": ("BT", "C3", "JF", "JO"), "number": ("CP",)}
# The format wants two spaces and a hyphen. A web page drops a space, and a word processor makes the hyphen a dash.
_TAG_LINE = re.compile(r"^[ \t]*([A-Z][A-Z0-9])(?:[ \t]{2,}[-–—]|[ \t][-–—](?!\S))[ \t]*", re.M)
_STRICT_TAG_LINE = re.compile(r"^[ \t]*([A-Z][A-Z0-9])[ \t]{2,}[-–—][ \t]*", re.M)
_END = re.compile(r"^[ \t]*ER[ \t]*[-–—]?[ \t]*$", re.M)
_ISSN = re.compile(r"\d{4}-?\d{3}[\dX](?![\dX-])", re.I)
_PMID = re.compile(r"\d{1,8}")
_PUBMED = re.compile(r"pubmed|medline|\bnlm\b", re.I)


class _Record:
    """A record's lines by tag. A line without a tag is a further one of the tag before it."""

    def __init__(self, text: str) -> None:
        # In a record whose tags are in due form, a line such as `T1 - weighted scans` goes on with an abstract.
        tag_line = _STRICT_TAG_LINE if _STRICT_TAG_LINE.match(text.lstrip()) else _TAG_LINE
        regular = tag_line.sub(r"\1  - ", _END.split(text)[0])
        tags = {tag: tag for tag in _STRICT_TAG_LINE.findall(regular)} | {"TY": "TY", "UK": "UK"}
        # rispy fails on a line that continues the first, so a tag of no meaning is put after that.
        first, _, rest = regular.partition("\n")
        options = {"mapping": tags, "list_tags": list(tags.keys() - {"TY"}), "delimiter_tags_mapping": {}}
        (parsed,) = rispy.loads(f"{first}\nUK  - \n{rest}\nER  - ", ignore=["TY"], **options)
        self.type: str = parsed.pop("TY").upper()
        self._lines: dict[str, list[str]] = defaultdict(list, parsed)

    def lines(self, *tags: str) -> list[str]:
        return [line for tag in tags for line in self._lines[tag] if line]

    def text(self, *tags: str) -> str:
        """The first of these tags that the record has, with its lines joined."""
        return next(filter(None, (" ".join(distinct(self.lines(tag))) for tag in tags)), "")


def read_ris(path: Path) -> tuple[list[Reference], list[str]]:
    """The references, and a warning for each record that had to be left out."""
    text, warnings = bibliography_text(path)
    records = ris_records(text)
    entries = []
    for number, written in enumerate(records, 1):
        entry = _entry(_Record(written), path, record_checksum(written))
        is_cut_short = number == len(records) and not _END.search(written)
        if is_cut_short:
            warnings.append(f"{path}, record {number}: {CUT_SHORT}")
        elif not (entry.title or entry.id or entry.doi):
            warnings.append(f"{path}: left out record {number}, which has no title.")
        # What is left of a private record must still keep its files private.
        if entry.private or (not is_cut_short and (entry.title or entry.id or entry.doi)):
            entries.append(entry)
    if not entries:
        raise JarvisError("it has no whole RIS record, from `TY  -` to `ER  -`. Export it again as RIS.")
    return references_of(entries, path, RIS.name), warnings


def _entry(record: _Record, path: Path, checksum: str) -> PlainEntry:
    extras = _extras(record)
    entry_type = bibtex_type(record.type, extras, record.text("M3"), RIS_TYPES, _OTHER_TYPES)
    is_book = RIS_TYPES.get(entry_type) == "BOOK"
    tags = ris_tags(entry_type)
    fields = {name: record.text(tag, *_OTHER_TAGS.get(name, ())) for name, tag in tags.items()}
    urls = [url for line in record.lines("UR", "LK") for url in re.split(r";\s*(?=https?://)", line)]
    fields["url"] = next(filter(web_url, urls), "")
    fields["pages"] = "-".join(filter(None, (record.text("SP"), record.text("EP")))) or record.text("C7")
    if entry_type == "article" and re.fullmatch(r"\d{4}[/-]?\d\d[/-]?\d\d", fields["edition"]):
        # EndNote keeps the date on which an article came online there.
        del fields["edition"]
    if entry_type == "inproceedings" and record.text("C3"):
        # Zotero's `T2` is then the conference's name.
        fields["booktitle"] = record.text("C3")
    if is_book and fields["pages"].isdigit():
        # EndNote and Zotero put a book's number of pages there.
        fields["pagetotal"] = fields.pop("pages")
    return PlainEntry(
        id=record.text("ID"),
        citation_key=extras.get("key", ""),
        type=entry_type,
        title=record.text("TI", "T1", "CT", "BT" if is_book else ""),
        authors=_people(record.lines("AU") or record.lines("A1"), extras),
        editors=_people(record.lines("ED") or (record.lines("A3") if is_book else []) or record.lines("A2"), extras),
        date=_date(record),
        abstract=record.text("AB", "N2"),
        doi=next(filter(as_doi, record.lines("DO", "DI", "M3", "L3")), ""),
        fields=fields | _standard_numbers(record) | _accession(record),
        extras=extras,
        tags=[tag for line in record.lines("KW") for tag in line.split(";")],
        private=any(is_private_label(label) for line in record.lines("KW", "LB") for label in split_list(line)),
        files=[attachment_path(line, path) for line in record.lines("L1", "L2", "L4") if not web_url(line)],
        checksum=checksum,
    )


def _extras(record: _Record) -> dict[str, str]:
    lines = (line for line in record.lines(RIS_EXTRA_TAG) if line.startswith(RIS_EXTRA_PREFIX))
    named = (line.removeprefix(RIS_EXTRA_PREFIX).partition(": ") for line in lines)
    return {name: value for name, _, value in named}


def _people(names: list[str], extras: dict[str, str]) -> list[Person]:
    """A name whose parts are among the extras has those parts, unless another program has changed it."""
    in_parts = (person_in_exact_name(value) for name, value in extras.items() if name.startswith("name"))
    exact = {ris_name(person): person for person in in_parts if person}
    return [exact.get(name) or person_in_ris(name) for name in names]


def _date(record: _Record) -> list[int]:
    """The fullest date that agrees with the year. EndNote writes only `Mar 15` in `DA`."""
    year = date_parts(record.text("PY", "Y1"))
    written = record.text("DA")
    fuller = date_parts(written) or (date_parts(f"{year[0]} {written}") if year else [])
    return fuller if not year or (fuller[:1] == year[:1] and len(fuller) > len(year)) else year


def _standard_numbers(record: _Record) -> dict[str, str]:
    numbers: dict[str, str] = {}
    for line in record.lines("SN"):
        name = "number" if record.type == "RPRT" and not record.text("IS") else "isbn"
        is_isbn = re.fullmatch(r"[\dX-]{10,17}", line.split()[0].rstrip(",;"))
        numbers.setdefault("issn" if _ISSN.match(line) else "isbn" if is_isbn else name, line)
    return numbers


def _accession(record: _Record) -> dict[str, str]:
    """The record's number in the database that it came from, where that is PubMed or arXiv."""
    number = record.text("AN")
    database = " ".join(record.lines("DB", "DP"))
    if _PUBMED.search(database) and "embase" not in database.lower():
        record_id = record.text("ID")
        return {"pmid": number or (record_id if _PMID.fullmatch(record_id) else "")}
    if database.lower() == "scopus" and _PMID.fullmatch(record.text("C2")):
        return {"pmid": record.text("C2")}
    return {"eprint": number, "eprinttype": "arXiv"} if database.lower() == "arxiv" else {}
