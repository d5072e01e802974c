"""The reader's highlights and comments, as records and as a Markdown note."""

from dataclasses import dataclass
from itertools import groupby

from jarvis_core.documents import Document
from jarvis_core.links import link_to
from jarvis_core.markdown import PRIVATE_FRONTMATTER, escaped
from jarvis_core.snapshot.opened import Snapshot


@dataclass(frozen=True)
class Highlight:
    doc_id: str
    title: str
    source: str
    page: int | None
    type: str
    text: str | None
    comment: str | None


def highlights_of(snapshot: Snapshot, document: Document | None) -> list[Highlight]:
    query = """
        SELECT doc_id, title, h.source, page, type, text, comment FROM highlights h JOIN documents USING (doc_id)
        WHERE $1::VARCHAR IS NULL OR doc_id = $1 ORDER BY lower(title), doc_id, position
    """
    return [Highlight(*row) for row in snapshot.tables.rows(query, [document.doc_id if document else None])]


def highlights_markdown(highlights: list[Highlight], documents: dict[str, Document]) -> str:
    """A paper's words stay text, and the note is private if any of the papers is."""
    private = any(documents[one.doc_id].visibility == "private" for one in highlights)
    blocks = [PRIVATE_FRONTMATTER] * private
    for doc_id, group in groupby(highlights, lambda one: one.doc_id):
        blocks.append(f"## {escaped(documents[doc_id].title)}")
        for one in group:
            kind = {"Highlight": "", "StrikeOut": "struck out"}.get(one.type, one.type)
            label = ", ".join(filter(None, (f"page {one.page}" * bool(one.page), kind)))
            place = f"([{label or 'source'}](<{link_to(documents[doc_id], one.source, one.page)}>))"
            quote = escaped(one.text or "")
            quoted = quote and f"> {f'~~{quote}~~' if one.type == 'StrikeOut' else quote} {place}"
            comment = escaped(one.comment or "")
            blocks += filter(None, (quoted, comment) if quoted else (f"{comment} {place}".strip(),))
    return "\n\n".join(blocks)
