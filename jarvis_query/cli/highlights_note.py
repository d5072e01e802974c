"""The reader's highlights and comments as a Markdown note."""

from itertools import groupby

from jarvis_core.model.documents import Document
from jarvis_core.snapshot.highlight_markdown import highlight_paragraphs
from jarvis_core.snapshot.records import Highlight
from jarvis_core.text.markdown import PRIVATE_FRONTMATTER, escaped


def highlights_markdown(highlights: list[Highlight], documents: dict[str, Document]) -> str:
    """The highlights under a heading for each paper. The note is marked private if any of the papers is."""
    is_private = any(documents[highlight.doc_id].visibility == "private" for highlight in highlights)
    blocks = [PRIVATE_FRONTMATTER] if is_private else []
    for doc_id, group in groupby(highlights, lambda highlight: highlight.doc_id):
        blocks.append(f"## {escaped(documents[doc_id].title)}")
        for highlight in group:
            blocks += highlight_paragraphs(highlight, documents[doc_id])
    return "\n\n".join(blocks)
