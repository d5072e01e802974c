"""Passage ids for an MCP client, which has no conversation in which to number them, and reading a passage by its id.

An id is made of the document's id, the page and a hash of the text, as in `3f9a0c1b2d4e-p4-5c1a9e07`. So it is the
same in every call and after a sync, while the text is. A part of a passage adds a hash of its own, after a full stop.
"""

import hashlib
import re
from dataclasses import dataclass
from typing import Annotated, ClassVar

from pydantic import Field

from jarvis_core.model.documents import Document
from jarvis_query.chat.tools.context import ToolContext, ToolError
from jarvis_query.chat.tools.parts import abstract_of, figure_excerpt
from jarvis_query.chat.tools.tool import Tool
from jarvis_query.documents import Excerpt

_ID = re.compile(r"(?P<whole>(?P<doc_id>[0-9a-f]{12})(?:-p(?P<page>\d{1,9}))?-[0-9a-f]{8})(?:\.[0-9a-f]{4})?")
_MAX_NEIGHBOURS = 5


@dataclass
class ClientContext(ToolContext):
    """The context of an MCP client's call. Its model has a long context, and each call costs it a round."""

    passages_per_part: ClassVar[int] = 60

    def passage_id(self, excerpt: Excerpt, part_of: Excerpt | None) -> str:
        if part_of is None or part_of.text == excerpt.text:
            return _id_of(part_of or excerpt)
        return f"{_id_of(part_of)}.{_hash(excerpt.text)[:4]}"


def read_passage(
    context: ToolContext,
    id: Annotated[str, Field(description="From an earlier call")],
    neighbours: Annotated[int, Field(ge=0, description=f"Passages to add on each side, to {_MAX_NEIGHBOURS}")] = 0,
) -> str:
    """Read a passage again by its id, with the text around it if you wish."""
    parsed = _ID.search(id.lower())
    if not parsed:
        raise ToolError("that is not a passage's id. Copy one from an earlier result.")
    document = context.find(parsed["doc_id"])
    passages = context.library.excerpts(context.library.all_rows(document))
    reach = min(neighbours, _MAX_NEIGHBOURS)
    for index, passage in enumerate(passages):
        if _id_of(passage) == parsed["whole"]:
            around = passages[max(index - reach, 0) : index + reach + 1]
            return "\n".join(context.quote(other) for other in around if other.kind == passage.kind)
    for excerpt in _other_excerpts(context, document, passages):
        if _id_of(excerpt) == parsed["whole"]:
            return context.quote(excerpt)
    instead = f"page {parsed['page']} of it" if parsed["page"] else "it"
    raise ToolError(f"the document has no such passage now, as its text may have changed. Read {instead} instead.")


def _other_excerpts(context: ToolContext, document: Document, passages: list[Excerpt]) -> list[Excerpt]:
    """What the tools quote of a document, besides its chunks."""
    figures = [figure_excerpt(document, figure) for figure in context.library.figures(document)]
    others = (abstract_of(document, passages), context.library.frontmatter(document))
    return [*figures, *filter(None, others)]


def _id_of(excerpt: Excerpt) -> str:
    page = f"-p{excerpt.page}" if excerpt.page else ""
    # With its kind, since a highlight can have the very words of a passage.
    content = f"{excerpt.kind}\n{excerpt.text}"
    return f"{excerpt.document.doc_id}{page}-{_hash(content)[:8]}"


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


PASSAGE_TOOL = Tool(read_passage)
