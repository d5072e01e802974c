"""The metadata in one `.bib` entry."""

import re

from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names

from jarvis_core.model.documents import Pair
from jarvis_core.model.people import Person, names_of
from jarvis_pipeline.fetch.bibliographies.fields import (
    CITED_FIELDS,
    date_fields,
    identifiers_in,
    is_citable,
    month_in,
    web_url,
    year_in,
)
from jarvis_pipeline.fetch.bibliographies.inheritance import WrittenEntry
from jarvis_pipeline.fetch.bibliographies.latex import is_one_group, plain_text, portable_latex
from jarvis_pipeline.fetch.services.theses import thesis_type
from jarvis_pipeline.store.records import Metadata

_BIBLATEX_FIELDS = {
    "journaltitle": "journal",
    "issue": "number",
    "location": "address",
    "eprintclass": "primaryclass",
    "type": "genre",
}
_BIBLATEX_TYPES = {
    "bookinbook": "inbook",
    "collection": "book",
    "conference": "inproceedings",
    "inreference": "incollection",
    "mvbook": "book",
    "mvcollection": "book",
    "mvproceedings": "proceedings",
    "mvreference": "book",
    "reference": "book",
    "report": "techreport",
}
# biblatex spells these keys out. BibTeX would print the key, and says the first three by the entry's type.
_BIBLATEX_GENRES = {
    "phdthesis": "",
    "mathesis": "",
    "techreport": "",
    "mastersthesis": "",
    "bathesis": "Bachelor's thesis",
    "candthesis": "Candidate thesis",
    "resreport": "Research report",
}


def metadata_of(entry: WrittenEntry, own_macros: frozenset[str]) -> Metadata:
    """An entry's metadata. `own_macros` are those that its file's preamble defines."""
    fields = entry.fields
    is_arxiv = verbatim(entry, "eprinttype").lower() in ("", "arxiv")
    places = ("doi", "eprint" if is_arxiv else "", "arxivid", "url", "journal", "journaltitle", "volume")
    doi, arxiv_id = identifiers_in(*(verbatim(entry, name) for name in places))
    titles = [fields[name] for name in ("title", "subtitle") if plain_text(fields.get(name, ""))]
    authors = _people(fields.get("author", ""))
    editors = _people(fields.get("editor", ""))
    entry_type, written = _cited_fields(entry)
    plain = {name: _plain_field(value) for name, value in written.items()}
    plain |= _addresses(entry, has_arxiv_id=arxiv_id is not None)
    bibliography = [Pair("type", entry_type), *(Pair(name, value) for name, value in plain.items() if value)]
    # Every title is kept, since one without braces lets the style choose its case.
    with_latex = {"title": ": ".join(titles)}
    with_latex |= {name: value for name, value in written.items() if name != "pages" and value != plain[name]}
    if not fields.get("year", "").strip("{} ").isdigit():
        with_latex["year"] = fields.get("year", "")
    latex = {name: portable_latex(value, own_macros) for name, value in with_latex.items()}
    return Metadata(
        origin="bibtex",
        title=": ".join(map(plain_text, titles)) or None,
        authors=names_of(authors or editors),
        year=year_in(fields.get("year") or fields.get("date", "")),
        abstract=plain_text(fields.get("abstract", "")) or None,
        doi=doi,
        arxiv_id=arxiv_id,
        bibliography=bibliography if entry.type else [],
        people=authors,
        editors=editors,
        latex=[Pair(name, value) for name, value in latex.items() if value],
    )


def verbatim(entry: WrittenEntry, name: str) -> str:
    """A URL or an identifier, without the escapes that exporters put in it."""
    value = re.sub(r"\\(?:textasciitilde|~)(?:\{\})?", "~", entry.fields.get(name, ""))
    return re.sub(r"\\url(?=\{)|[{}\\]", "", value).strip()


def _cited_fields(entry: WrittenEntry) -> tuple[str, dict[str, str]]:
    """The entry's type and the fields that a citation needs, under BibTeX's names and still in LaTeX."""
    fields = {new: entry.fields[old] for old, new in _BIBLATEX_FIELDS.items() if old in entry.fields}
    fields |= {name: value for name, value in entry.fields.items() if value.strip()}
    for whole in ("book", "journal"):
        name = "booktitle" if whole == "book" else whole
        if name in fields and f"{whole}subtitle" in fields:
            fields[name] += f": {fields[f'{whole}subtitle']}"
    entry_type = _BIBLATEX_TYPES.get(entry.type, entry.type)
    genre = fields.get("genre", "")
    if entry_type == "thesis":
        entry_type = thesis_type(plain_text(genre))
        genre = genre or "Thesis"
    fields["genre"] = _BIBLATEX_GENRES.get(genre.lower(), genre)
    if entry_type.endswith("thesis") and "school" not in fields:
        fields["school"] = fields.pop("institution", "")
    fields = date_fields(fields.pop("date", "")) | fields
    fields["month"] = month_in(fields.get("month", "")) or fields.get("month", "")
    return entry_type, {name: fields[name] for name in CITED_FIELDS if is_citable(fields.get(name, ""))}


def _plain_field(latex: str) -> str:
    """A field as plain text. One that is only a macro, as ADS writes `\\apj` for a journal, gives the macro's name."""
    return plain_text(latex) or " ".join(re.findall(r"\w+", latex))


def _addresses(entry: WrittenEntry, *, has_arxiv_id: bool) -> dict[str, str]:
    """The entry's URL, and its identifier in an archive other than arXiv."""
    addresses = {"url": web_url(verbatim(entry, "url"))}
    eprint = verbatim(entry, "eprint")
    archive = verbatim(entry, "eprinttype") or verbatim(entry, "archiveprefix")
    if archive.lower() in ("pubmed", "pmid") and eprint.isdigit():
        addresses["pmid"] = eprint
    elif archive and not has_arxiv_id and is_citable(eprint):
        addresses |= {"eprint": eprint, "eprinttype": archive}
    return addresses


def _people(field: str) -> list[Person]:
    people = [_person(name.strip()) for name in split_multiple_persons_names(field)]
    return [person for person in people if person.name]


def _person(name: str) -> Person:
    if is_one_group(name):
        return Person(organisation=plain_text(name))
    if "family=" in name:
        named = {part: plain_text(value) for part, value in re.findall(r"(\w+)=([^,]*)", name)}
        family, given, particle, suffix = (named.get(part, "") for part in ("family", "given", "prefix", "suffix"))
    else:
        parts = parse_single_name_into_parts(name, strict=False)
        family, given, particle, suffix = (
            plain_text(" ".join(words)) for words in (parts.last, parts.first, parts.von, parts.jr)
        )
    if not family:
        return Person(family=f"{given} {particle}".strip(), suffix=suffix)
    return Person(family=family, given=given, particle=particle, suffix=suffix)
