"""A document as a BibTeX entry."""

import os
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
    """A paper with several citation keys gets the one that it was asked for by."""
    key = asked_as if document.kind == "paper" and asked_as in document.aliases else document.citation_key
    extra = {pair.key: pair.value for pair in document.bibliography}
    kind = extra.pop("type", "misc")
    kind = _TYPES.get(kind, kind)
    if kind not in _STANDARD or (kind in _NEEDS and _NEEDS[kind] not in extra):
        kind = "misc"
    fields = {
        # The inner braces keep the title's capitals.
        "title": f"{{{_escaped(document.title)}}}",
        "author": " and ".join(map(_name, document.authors)),
        "year": str(document.year or ""),
        **{name: re.sub("[-–]+", "--", _escaped(v)) if name == "pages" else _escaped(v) for name, v in extra.items()},
        "doi": _verbatim(document.doi or ""),
        "eprint": unversioned(document.arxiv_id or ""),
        "archiveprefix": "arXiv" if document.arxiv_id else "",
        "url": ""
        if os.path.isabs(document.source) or not document.source.startswith("http")
        else _verbatim(document.source),
        "note": "Retracted" if document.retracted else "",
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{key or document.doc_id},\n{lines}}}"


def _escaped(text: str) -> str:
    return one_line(text).translate(_ESCAPES)


def _name(name: str) -> str:
    """An organisation's name must not be split at its `and` or its commas."""
    return f"{{{_escaped(name)}}}" if re.search(r",|\b(?:and|of|for|the)\b", name, re.I) else _escaped(name)


def _verbatim(text: str) -> str:
    return text.replace("{", "%7B").replace("}", "%7D").replace("\\", "%5C")
