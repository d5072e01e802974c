"""The papers to cite for a sentence."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jarvis_query.library import Library


@dataclass(frozen=True)
class Suggestion:
    doc_id: str
    citation_key: str | None
    title: str
    page: int | None
    page_label: str | None
    text: str
    weak: bool


def suggestions(library: "Library", sentence: str, limit: int) -> list[Suggestion]:
    best = {}
    for hit in reversed(library.search(sentence.replace('"', " "), 4 * limit)):
        best[hit.doc_id] = hit
    keys = {document.doc_id: document.citation_key for document in library.documents_with_ids(list(best))}
    hits = sorted(best.values(), key=lambda hit: -hit.score)[:limit]
    return [
        Suggestion(hit.doc_id, keys[hit.doc_id], hit.title, hit.page, hit.page_label, hit.text, hit.weak)
        for hit in hits
    ]
