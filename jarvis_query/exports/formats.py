"""Choosing the papers of a bibliography, and writing it in any format."""

import re
from collections.abc import Callable
from pathlib import Path

from jarvis_core.model.bibliography_formats import BIBTEX, CSL_JSON, RIS, BibliographyFormat
from jarvis_core.model.documents import Document
from jarvis_query.evidence.bibtex import bibtex_entry, escaped_for_bibtex
from jarvis_query.exports.csl_json import as_csl_json
from jarvis_query.exports.entries import ExportedEntry
from jarvis_query.exports.ris import as_ris


def bibliography(entries: list[ExportedEntry], wanted: BibliographyFormat) -> str:
    """The text of the file, with each key once."""
    return _WRITERS[wanted](list({entry.key: entry for entry in entries}.values()))


def citable(documents: list[Document]) -> list[Document]:
    """The papers among these, without supplements and files that could not be read."""
    return [paper for paper in documents if paper.kind == "paper" and paper.citation_key and not paper.supplement_to]


def _as_bibtex(entries: list[ExportedEntry]) -> str:
    return "\n\n".join(bibtex_entry(entry.document, entry.key, _managers_fields(entry)) for entry in entries)


def _managers_fields(entry: ExportedEntry) -> dict[str, str]:
    """The fields that a reference manager keeps and a manuscript has no use for, as LaTeX."""
    texts = {
        "abstract": entry.document.abstract or "",
        "keywords": ", ".join(entry.tags),
        "groups": ", ".join(entry.collections),
    }
    files = ";".join(Path(path).as_uri() if re.search(r"[{}\\;:]", path) else path for path in entry.files)
    document = entry.document
    other_keys = [key for key in (document.citation_key, *document.aliases) if key and key != entry.key]
    verbatim = {"file": files, "ids": ", ".join(other_keys) if document.kind == "paper" else ""}
    return {name: escaped_for_bibtex(text) for name, text in texts.items()} | verbatim


_WRITERS: dict[BibliographyFormat, Callable[[list[ExportedEntry]], str]] = {
    BIBTEX: _as_bibtex,
    CSL_JSON: as_csl_json,
    RIS: as_ris,
}
