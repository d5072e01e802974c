"""Building a draft's .bib from the library. Entries are only added, so one that the person wrote stands."""

import re
from contextlib import suppress
from dataclasses import dataclass

from jarvis_core.errors import UnreadableError
from jarvis_core.model.documents import Document
from jarvis_query.evidence.bibtex import bibtex_entry
from jarvis_query.evidence.keys import cited_keys
from jarvis_query.library import Library
from jarvis_web.drafts.draft import Draft

DEFAULT_NAME = "references.bib"
_BIBLIOGRAPHY_COMMAND = re.compile(r"^[^%\n]*\\(?:bibliography|addbibresource)\{([\w-]+)(?:\.bib)?[,}]", re.M)
_ENTRY_KEY = re.compile(r"@\w+\s*[{(]\s*([^,\s]+)")


@dataclass(frozen=True)
class Bibliography:
    name: str
    text: str
    added: list[Document]
    """The cited papers that the draft's own .bib files lacked."""


def texts_of(draft: Draft) -> dict[str, str]:
    """The text of each of the draft's files that can be read, by name."""
    texts = {}
    for name in draft.names():
        with suppress(UnreadableError):
            texts[name] = draft.read(name).text
    return texts


def cited_papers(texts: dict[str, str], library: Library) -> dict[str, Document]:
    """The papers that the .md and .tex files among these cite, by key."""
    keys = []
    for name, text in texts.items():
        if name.lower().endswith((".md", ".tex")):
            keys += cited_keys(text, latex=name.lower().endswith(".tex"))
    return library.papers_by_key(keys) if library.exists() else {}


def library_entries(keys: list[str], library: Library) -> str:
    """The BibTeX entries of those of these keys that the library has."""
    papers = library.papers_by_key(keys) if library.exists() else {}
    return "".join(f"{bibtex_entry(paper, key)}\n\n" for key, paper in papers.items())


def completed_bibliography(texts: dict[str, str], library: Library) -> Bibliography:
    """The draft's .bib as it is once it has an entry for every cited paper."""
    bib_texts = {name: text for name, text in texts.items() if name.lower().endswith(".bib")}
    defined = {key for text in bib_texts.values() for key in _ENTRY_KEY.findall(text)}
    missing = {key: paper for key, paper in cited_papers(texts, library).items() if key not in defined}
    name = _named_bibliography(texts) or next(iter(bib_texts), DEFAULT_NAME)
    name = next((held for held in bib_texts if held.casefold() == name.casefold()), name)
    existing = bib_texts.get(name, "").rstrip()
    entries = [existing] if existing else []
    entries += [bibtex_entry(paper, key) for key, paper in missing.items()]
    return Bibliography(name, "\n\n".join(entries) + "\n", added=list(missing.values()))


def _named_bibliography(texts: dict[str, str]) -> str | None:
    """The first .bib file that a LaTeX command in these texts names."""
    for text in texts.values():
        if match := _BIBLIOGRAPHY_COMMAND.search(text):
            return f"{match[1]}.bib"
    return None
