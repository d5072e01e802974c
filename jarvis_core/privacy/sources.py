"""How a conversation, a draft or a digest names what it drew on."""

import re
from dataclasses import dataclass, field

from jarvis_core.model.documents import BibEntry, Document, Pair


@dataclass(frozen=True)
class Source:
    """A document as it was when something was read from it: its id and its content, and where that was."""

    doc_id: str
    """A document's id. Anything else has an id of another form, such as `draft:20260101-abcdef`."""
    title: str
    source: str
    private: bool
    content_hash: str
    read_from: list[Pair]
    sketch: str = ""
    bib_entries: list[BibEntry] = field(default_factory=list)
    digest: str | None = None
    """For a digest, its name. It is as private as the documents that it names."""

    @classmethod
    def of(cls, document: Document) -> "Source":
        return cls(
            doc_id=document.doc_id,
            title=document.title,
            source=document.source,
            private=document.visibility != "public",
            content_hash=document.content_hash,
            read_from=document.read_from,
            sketch=document.sketch,
            bib_entries=document.bib_entries,
            digest=document.digest_name,
        )

    @property
    def is_document(self) -> bool:
        return re.fullmatch("[0-9a-f]{12}", self.doc_id) is not None
