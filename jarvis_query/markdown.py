"""Highlights as a Markdown note. A paper's words stay text: none becomes a link, a tag or HTML."""

from itertools import groupby

from jarvis_core.documents import Document
from jarvis_core.links import link_to
from jarvis_core.markdown import PRIVATE_FRONTMATTER, escaped
from jarvis_query.reading import Highlight


def highlights_markdown(highlights: list[Highlight], documents: dict[str, Document]) -> str:
    # Whatever is made from private text is private.
    private = any(documents[one.doc_id].visibility == "private" for one in highlights)
    blocks = [PRIVATE_FRONTMATTER] * private
    for doc_id, group in groupby(highlights, lambda one: one.doc_id):
        blocks.append(f"## {escaped(documents[doc_id].title)}")
        for one in group:
            label = ", ".join(
                filter(
                    None,
                    (
                        f"page {one.page}" * bool(one.page),
                        {"Highlight": "", "StrikeOut": "struck out"}.get(one.type, one.type),
                    ),
                )
            )
            place = f"([{label or 'source'}](<{link_to(documents[doc_id], one.source, one.page)}>))"
            quote = escaped(one.text or "")
            quoted = quote and f"> {f'~~{quote}~~' if one.type == 'StrikeOut' else quote} {place}"
            comment = escaped(one.comment or "")
            blocks += filter(None, (quoted, comment) if quoted else (f"{comment} {place}".strip(),))
    return "\n\n".join(blocks)
