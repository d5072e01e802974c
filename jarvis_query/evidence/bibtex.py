"""A document as a BibTeX entry."""

import re

from jarvis_core.model.documents import Document
from jarvis_core.model.identifiers import unversioned
from jarvis_core.text.strings import one_line

_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_"}
    # BibTeX counts braces even after a backslash.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}"}
)
_TYPES = {"thesis": "phdthesis", "report": "techreport", "conference": "inproceedings"}
_NEEDS = {"article": "journal", "inproceedings": "booktitle", "incollection": "booktitle"}
_STANDARD = {*_NEEDS, "book", "booklet", "inbook", "manual", "mastersthesis", "phdthesis", "proceedings", "techreport"}


def bibtex_entry(document: Document, asked_as: str = "") -> str:
    """The document's entry. A paper with several citation keys gets `asked_as`, if that is one of them."""
    key = asked_as if document.kind == "paper" and asked_as in document.aliases else document.citation_key
    extra = {pair.key: pair.value for pair in document.bibliography}
    kind = extra.pop("type", "misc")
    kind = _TYPES.get(kind, kind)
    if kind not in _STANDARD or (kind in _NEEDS and _NEEDS[kind] not in extra):
        kind = "misc"
    is_online = document.source.startswith("http")
    fields = {
        # The inner braces keep the title's capitals.
        "title": f"{{{_escaped(document.title)}}}",
        "author": " and ".join(map(_name, document.authors)),
        "year": str(document.year or ""),
        **{name: _field(name, value) for name, value in extra.items()},
        "doi": _verbatim(document.doi or ""),
        "eprint": unversioned(document.arxiv_id or ""),
        "archiveprefix": "arXiv" if document.arxiv_id else "",
        "url": _verbatim(document.source) if is_online else "",
        "note": "Retracted" if document.retracted else "",
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{key or document.doc_id},\n{lines}}}"


def _field(name: str, value: str) -> str:
    return re.sub("[-–]+", "--", _escaped(value)) if name == "pages" else _escaped(value)


def _escaped(text: str) -> str:
    return one_line(text).translate(_ESCAPES)


def _name(name: str) -> str:
    """An author's name. An organisation's is put in braces, so that BibTeX does not split it at `and` or a comma."""
    return f"{{{_escaped(name)}}}" if re.search(r",|\b(?:and|of|for|the)\b", name, re.I) else _escaped(name)


def _verbatim(text: str) -> str:
    return text.replace("{", "%7B").replace("}", "%7D").replace("\\", "%5C")
