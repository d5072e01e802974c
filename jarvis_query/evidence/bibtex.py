"""A document as a BibTeX entry. Its text is escaped, and only what a `.bib` file held is printed as LaTeX."""

import re
import unicodedata

from jarvis_core.model.bibliography_formats import BIBLIOGRAPHY_FORMATS, IMPORTED_ORIGINS
from jarvis_core.model.documents import Document, Pair
from jarvis_core.model.identifiers import as_doi, unversioned
from jarvis_core.model.people import Person
from jarvis_core.text.names import authors_of
from jarvis_core.text.strings import one_line

_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_"}
    # BibTeX counts braces even after a backslash.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}"}
)
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_LETTERS = {"Ø": r"{\O}", "Ł": r"{\L}", "Æ": r"{\AE}", "Œ": r"{\OE}"}
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# An index from before the importers renamed these types may still have them.
_TYPES = {"thesis": "phdthesis", "report": "techreport", "conference": "inproceedings"}
_NEEDS = {"article": "journal", "inproceedings": "booktitle", "incollection": "booktitle"}
_USERS_OWN_ORIGINS = ("user", *IMPORTED_ORIGINS)


def bibtex_entry(document: Document, asked_as: str = "", further_fields: dict[str, str] | None = None) -> str:
    """The document's entry, under its `cited_key`. `further_fields` are in LaTeX already."""
    details = _details(document)
    latex = {pair.key: pair.value for pair in document.latex}
    entry_type = cited_type(document)
    fields = {
        # The inner braces keep the title's capitals. A `.bib` file says for itself which to keep.
        "title": latex.get("title") or f"{{{escaped_for_bibtex(document.title)}}}",
        "author": _names(authors_of(document.authors, document.people, document.editors)),
        "editor": _names(document.editors),
        "year": latex.get("year") or str(document.year or ""),
    }
    for name, value in details.items():
        if name not in ("type", "url"):
            fields["type" if name == "genre" else name] = latex.get(name) or _field(name, value)
    if entry_type == "patent" and "number" in fields:
        # The standard styles print a patent as `misc`, which has no number.
        fields.setdefault("howpublished", f"Patent {fields['number']}")
    fields["doi"] = _verbatim(document.doi or "")
    if document.arxiv_id:
        fields.pop("eprinttype", None)
        fields |= {"eprint": unversioned(document.arxiv_id), "archiveprefix": "arXiv"}
    fields["url"] = _verbatim(cited_url(document))
    if document.retracted:
        fields["note"] = _as_retracted(fields.get("note", ""))
    fields |= further_fields or {}
    lines = "".join(f"  {name} = {_delimited(name, value)},\n" for name, value in fields.items() if value)
    return f"@{entry_type}{{{cited_key(document, asked_as)},\n{lines}}}"


def cited_key(document: Document, asked_as: str = "") -> str:
    """A paper with several citation keys gets `asked_as`, if that is one of them."""
    key = asked_as if document.kind == "paper" and asked_as in document.aliases else document.citation_key
    return key or document.doc_id


def cited_note(document: Document) -> str:
    note = _details(document).get("note", "")
    return _as_retracted(note) if document.retracted else note


def cited_type(document: Document) -> str:
    """The document's type, or `misc` if the user did not give it and the field that it needs is unknown."""
    details = _details(document)
    entry_type = details.get("type", "misc")
    entry_type = _TYPES.get(entry_type, entry_type)
    if not re.fullmatch("[a-z]+", entry_type):
        return "misc"
    is_users_own = any(Pair("type", origin) in document.origins for origin in _USERS_OWN_ORIGINS)
    lacks_venue = entry_type in _NEEDS and _NEEDS[entry_type] not in details
    return "misc" if lacks_venue and not is_users_own else entry_type


def cited_url(document: Document) -> str:
    """The work's address on the web. A DOI's link is not added to a file's entry, nor kept once the user rejects it."""
    details = _details(document)
    url = details.get("url") or (document.source if document.source.startswith("http") else "")
    doi = as_doi(url)
    is_disowned = doi and Pair("doi", "user") in document.origins and doi.lower() != (document.doi or "").lower()
    is_from_a_file = any(Pair("doi", known.name) in document.origins for known in BIBLIOGRAPHY_FORMATS)
    is_added = doi and "url" not in details and is_from_a_file
    return "" if is_disowned or is_added else url


def _details(document: Document) -> dict[str, str]:
    return {pair.key: pair.value for pair in document.bibliography}


def _as_retracted(note: str) -> str:
    return note if "Retracted" in note else ". ".join(filter(None, ("Retracted", note)))


def _delimited(name: str, value: str) -> str:
    """A value in braces. A month is a macro, which the style spells out."""
    return value if name == "month" and value in MONTHS else f"{{{value}}}"


def _field(name: str, value: str) -> str:
    if name == "eprint":
        return _verbatim(value)
    return re.sub("[-–]+", "--", escaped_for_bibtex(value)) if name == "pages" else escaped_for_bibtex(value)


def escaped_for_bibtex(text: str) -> str:
    return one_line(text).translate(_ESCAPES)


def _names(people: list[Person]) -> str:
    return " and ".join(_name(person) for person in people if person.name)


def _name(person: Person) -> str:
    """A name as `particle Family, Suffix, Given`, or an organisation in braces, so that BibTeX finds the same parts."""
    if person.organisation:
        return f"{{{escaped_for_bibtex(person.organisation)}}}"
    has_inner_particle = any(word[0].islower() for word in person.family.split()[:-1])
    family = f"{{{escaped_for_bibtex(person.family)}}}" if has_inner_particle else _name_part(person.family)
    surname = f"{_name_part(person.particle)} {family}".strip()
    if not (person.given or person.suffix or " " in surname or surname.startswith("{")):
        return surname
    given = re.sub(r"(?<![^\s.-])[^\x00-\x7f]", _initial, _name_part(person.given))
    return ", ".join(filter(None, (surname, _name_part(person.suffix), given or "{}")))


def _name_part(text: str) -> str:
    """Part of a name, in braces if BibTeX would split it. It takes a lone hyphen for a separator."""
    would_split = re.search(r",|(?<!\S)and(?!\S)|^[-\s]+$", text, re.I)
    return f"{{{escaped_for_bibtex(text)}}}" if would_split else escaped_for_bibtex(text)


def _initial(found: re.Match[str]) -> str:
    """An accented initial as a command. To abbreviate a name BibTeX takes its first byte, which is not UTF-8."""
    decomposed = unicodedata.normalize("NFD", found[0])
    letter, mark = decomposed[0], decomposed[1:]
    if letter.isascii() and mark in _ACCENTS:
        return f"{{\\{_ACCENTS[mark]}{{{letter}}}}}"
    return _LETTERS.get(found[0], found[0])


def _verbatim(text: str) -> str:
    """A URL or an identifier, without the characters by which TeX would find a command or a group in it."""
    return re.sub(r"[{}\\^\s]", lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), text)
