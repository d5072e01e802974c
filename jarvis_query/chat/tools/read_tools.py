"""The tools that only read."""

from collections import Counter
from math import ceil
from typing import Annotated, Literal

from pydantic import Field

from jarvis_core.errors import JarvisError
from jarvis_core.model.documents import Document
from jarvis_core.snapshot.filters import Filters
from jarvis_core.text.names import abridged
from jarvis_core.text.strings import counted
from jarvis_query.chat.tools.context import ToolContext, ToolError
from jarvis_query.chat.tools.parts import in_section, outline
from jarvis_query.chat.tools.tool import Tool

PASSAGES = 8
NO_ANSWER = "Nothing in the library seems to answer that."
_LISTED = 40
_VALUES = 20
_RECALLED = 5

Doc = Annotated[str, Field(description="Id or title")]
Part = Annotated[int, Field(ge=1)]
Years = Annotated[str | None, Field(description="2021 or 2019-2021")]
Where = Annotated[str | None, Field(description="key=value in frontmatter")]


def search(
    context: ToolContext,
    query: str,
    kind: Literal["paper", "note", "highlight", "figure", "digest"] | None = None,
    document: str | None = None,
    author: str | None = None,
    year: Years = None,
    tag: str | None = None,
    folder: str | None = None,
    category: str | None = None,
    status: str | None = None,
    entity: str | None = None,
    since: str | None = None,
    until: str | None = None,
    where: Where = None,
) -> str:
    """Find passages by meaning and keyword. Put exact phrases in quotes. Filter only if the question asks for it."""
    filters = Filters(
        kind=kind,
        document=context.find(document).doc_id if document else None,
        author=author,
        year=year,
        tag=tag,
        folder=folder,
        category=category,
        status=status,
        entity=entity,
        since=since,
        until=until,
        where=where,
    )
    rows = context.library.search_rows(query, filters, PASSAGES)
    return "\n".join(_quoted(context, rows)) or f"{NO_ANSWER} Try other words or fewer filters, or say so."


def read_document(
    context: ToolContext,
    document: Doc,
    page: int | None = None,
    around: str | None = None,
    section: Annotated[str | None, Field(description="A heading")] = None,
    part: Part = 1,
) -> str:
    """Read a document from its start, one page or section of it, or the text around an exact phrase."""
    found = context.find(document)
    pages = range(page, page + 1) if page else None
    try:
        rows = context.library.text_rows(found, pages, around or None)
    except JarvisError:
        raise ToolError("it does not contain that phrase. Search within it instead.") from None
    if not rows:
        raise ToolError(f"there is no text there. It has {counted(found.page_count or 0, 'page')}.")
    if section:
        rows = _section_rows(context, rows, section)
    return "\n".join([context.heading(summary_line(found), found), *_text_part(context, rows, part)])


def read_note(
    context: ToolContext, note: Annotated[str, Field(description="Id, title or file name")], part: Part = 1
) -> str:
    """Read a note, with its frontmatter and the notes that link to it."""
    found = context.find(note)
    lines = [context.heading(summary_line(found), found)]
    frontmatter = context.library.frontmatter(found) if part == 1 else None
    if frontmatter:
        lines.append(context.quote(frontmatter))
    backlinks = context.library.backlinks(found)[:_VALUES]
    for linking in backlinks:
        context.record(linking)
    lines += _text_part(context, context.library.text_rows(found), part)
    if backlinks:
        lines.append("Linked from: " + "; ".join(linking.title for linking in backlinks))
    return "\n".join(lines)


def list_documents(
    context: ToolContext,
    kind: Literal["paper", "note", "digest"] | None = None,
    author: str | None = None,
    year: Years = None,
    tag: str | None = None,
    folder: str | None = None,
    category: str | None = None,
    status: str | None = None,
    where: Where = None,
    order: Literal["title", "added"] = "title",
    part: Part = 1,
) -> str:
    """List documents by title, or those last added first."""
    filters = Filters(
        kind=kind, author=author, year=year, tag=tag, folder=folder, category=category, status=status, where=where
    )
    found = context.library.documents(filters)
    context.record_count(found)
    if order == "added":
        found = sorted(found, key=lambda document: document.added or "", reverse=True)
    lines = [f"{counted(len(found), 'document')}."]
    for document in found[(part - 1) * _LISTED : part * _LISTED]:
        context.record(document)
        lines.append(summary_line(document))
    return "\n".join(lines + how_to_go_on(len(found), _LISTED, part))


def statistics(context: ToolContext) -> str:
    """Count the documents, and list the tags, categories and statuses in use."""
    found = context.library.documents(Filters())
    context.record_count(found)
    kinds = Counter(document.kind for document in found)
    totals = ", ".join(counted(number, kind) for kind, number in kinds.most_common())
    lines = [f"Documents: {totals or 'none'}"]
    for key in ("tag", "category", "categories", "type", "status"):
        values = _most_used_values(context, found, key)
        if values:
            lines.append(f"{key}: {', '.join(values)}")
    return "\n".join(lines)


def highlights(context: ToolContext, document: str | None = None, part: Part = 1) -> str:
    """Read the researcher's highlights and comments, in one document or in all."""
    owners = context.library.highlight_rows(context.find(document) if document else None)
    context.record_count(owners.values())
    shown = _quoted(context, list(owners)[(part - 1) * _LISTED : part * _LISTED])
    return "\n".join(shown + how_to_go_on(len(owners), _LISTED, part)) or "There are no highlights."


def search_conversations(context: ToolContext, query: str) -> str:
    """Search earlier conversations, only when asked about them. They are not evidence, and cannot be cited."""
    blocks = []
    for exchange in context.library.exchanges(query, _RECALLED, other_than=context.conversation.id):
        conversation = exchange.conversation
        context.record_sources(conversation.as_sources())
        blocks.append(f"{conversation.title} ({conversation.updated[:10]})\n{exchange.text[:1500]}")
    return "\n\n".join(blocks) or "Nothing matches."


def _quoted(context: ToolContext, rows: list[int]) -> list[str]:
    return [context.quote(excerpt) for excerpt in context.library.excerpts(rows)]


def _text_part(context: ToolContext, rows: list[int], part: int) -> list[str]:
    """One part of the rows of one document, to follow its own line."""
    size = context.passages_per_part
    excerpts = context.library.excerpts(rows[(part - 1) * size : part * size])
    return [context.quote(excerpt, brief=True) for excerpt in excerpts] + how_to_go_on(len(rows), size, part)


def _section_rows(context: ToolContext, rows: list[int], section: str) -> list[int]:
    passages = context.library.excerpts(rows)
    found = [passage.row for passage in in_section(passages, section) if passage.row is not None]
    if not found:
        headings = [entry.heading for entry in outline(passages) if entry.depth == 0]
        raise ToolError(f"it has no such section there. Its main headings: {'; '.join(headings[:_LISTED]) or 'none'}.")
    return found


def how_to_go_on(total: int, size: int, part: int) -> list[str]:
    """A line that tells the model of the next part, or that it is past the end. The last part has none."""
    if 0 < total <= (part - 1) * size:
        return [f"There is no part {part}. The last is part {ceil(total / size)}."]
    if total <= part * size:
        return []
    return [f"Part {part} of {ceil(total / size)}. Ask for part={part + 1} to go on."]


def summary_line(document: Document) -> str:
    facts = (
        f"{document.doc_id} {document.kind}: {document.title}",
        abridged(document.authors, 3),
        document.date or document.year,
        document.doi,
        f"key {document.citation_key}" if document.citation_key else None,
        counted(document.page_count, "page") if document.page_count else None,
        f"added {document.added[:10]}" if document.added else None,
        document.holds if document.holds != "full text" else None,
        "RETRACTED" if document.retracted else None,
    )
    return " | ".join(str(fact) for fact in facts if fact)


def _most_used_values(context: ToolContext, documents: list[Document], key: str) -> list[str]:
    """The commonest tags or values of a frontmatter key, each with its count."""
    counts: Counter[str] = Counter()
    witnesses = {}
    for document in documents:
        for value in _values(document, key):
            counts[value] += 1
            witnesses[value] = document
    shown = []
    for value, number in counts.most_common(_VALUES):
        # One document is recorded for each value shown: while that is public, so is the value.
        context.record(witnesses[value])
        shown.append(f"{value} ({number})")
    return shown


def _values(document: Document, key: str) -> list[str]:
    return document.tags if key == "tag" else [pair.value for pair in document.properties if pair.key == key]


READ_TOOLS = [Tool(function) for function in (search, read_document, read_note, list_documents, statistics, highlights)]
RECALL_TOOL = Tool(search_conversations)
