"""Building a draft's .bib from the library. Entries are only added, so one that the person wrote stands."""

import re
from contextlib import suppress

from jarvis_core.errors import UnreadableError
from jarvis_core.model.documents import Document
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.evidence.bibtex import bibtex_entry
from jarvis_query.evidence.keys import cited_keys, papers_by_key
from jarvis_web.drafts.draft import Draft

DEFAULT_NAME = "references.bib"
_NAMED = re.compile(r"^[^%\n]*\\(?:bibliography|addbibresource)\{([\w-]+)(?:\.bib)?[,}]", re.M)


def texts_of(draft: Draft) -> dict[str, str]:
    texts = {}
    for name in draft.names():
        with suppress(UnreadableError):
            texts[name] = draft.read(name).text
    return texts


def cited_papers(texts: dict[str, str], snapshot: Snapshot | None) -> dict[str, Document]:
    prose = ((name.lower(), text) for name, text in texts.items() if name.lower().endswith((".md", ".tex")))
    keys = [key for name, text in prose for key in cited_keys(text, latex=name.endswith(".tex"))]
    return papers_by_key(snapshot.tables, keys) if snapshot else {}


def completed_bibliography(texts: dict[str, str], snapshot: Snapshot | None) -> tuple[str, str, list[Document]]:
    """The name and text of the .bib once it has every cited paper, and the papers that it lacked."""
    own = {name: text for name, text in texts.items() if name.lower().endswith(".bib")}
    defined = {key for text in own.values() for key in re.findall(r"@\w+\s*[{(]\s*([^,\s]+)", text)}
    lacking = {key: paper for key, paper in cited_papers(texts, snapshot).items() if key not in defined}
    named = (f"{found}.bib" for text in texts.values() for found in _NAMED.findall(text))
    name = next(named, None) or next(iter(own), DEFAULT_NAME)
    entries = [own.get(name, "").rstrip(), *(bibtex_entry(paper, key) for key, paper in lacking.items())]
    return name, "\n\n".join(filter(None, entries)) + "\n", list(lacking.values())
