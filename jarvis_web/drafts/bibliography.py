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
_NAMED = re.compile(r"^[^%\n]*\\(?:bibliography|addbibresource)\{([\w-]+)(?:\.bib)?[,}]", re.M)


@dataclass(frozen=True)
class Bibliography:
    name: str
    text: str
    added: list[Document]
    """The cited papers that the draft's own .bib files lacked."""


def texts_of(draft: Draft) -> dict[str, str]:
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


def completed_bibliography(texts: dict[str, str], library: Library) -> Bibliography:
    """The draft's .bib as it is once it has an entry for every cited paper."""
    own = {name: text for name, text in texts.items() if name.lower().endswith(".bib")}
    defined = {key for text in own.values() for key in re.findall(r"@\w+\s*[{(]\s*([^,\s]+)", text)}
    lacking = {key: paper for key, paper in cited_papers(texts, library).items() if key not in defined}
    named = (f"{found}.bib" for text in texts.values() for found in _NAMED.findall(text))
    name = next(named, None) or next(iter(own), DEFAULT_NAME)
    entries = [own.get(name, "").rstrip(), *(bibtex_entry(paper, key) for key, paper in lacking.items())]
    return Bibliography(name, "\n\n".join(filter(None, entries)) + "\n", list(lacking.values()))
