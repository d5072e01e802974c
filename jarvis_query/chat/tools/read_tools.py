"""The tools that only read."""

from collections import Counter
from itertools import islice
from typing import Annotated, Literal

from pydantic import Field

from jarvis_core.errors import JarvisError
from jarvis_core.model.documents import Document, Role
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.names import abridged
from jarvis_core.text.strings import counted
from jarvis_query.chat.recall import recall
from jarvis_query.chat.store import Conversations
from jarvis_query.chat.tools.context import FRONTMATTER, ToolContext, ToolError
from jarvis_query.chat.tools.tool import Tool
from jarvis_query.documents import backlinks, chunks_around, own_chunks
from jarvis_query.search.selection import Filters

PASSAGES = 8
_PASSAGES_READ = 10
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
    snapshot = context.searcher.snapshot()
    filters = Filters(
        kind=kind,
        document=document and context.find(snapshot, document).doc_id,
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
    return "\n".join(context.quote(snapshot, context.search(snapshot, query, filters, PASSAGES))) or "Nothing matches."


def read_document(
    context: ToolContext, document: Doc, page: int | None = None, around: str | None = None, part: Part = 1
) -> str:
    """Read a document from its start, one page of it, or the text around an exact phrase."""
    snapshot = context.searcher.snapshot()
    found, pages = context.find(snapshot, document), range(page, page + 1) if page else None
    try:
        chunks = chunks_around(snapshot, found, around, pages) if around else own_chunks(snapshot, found, pages)
    except JarvisError:
        raise ToolError("it does not contain that phrase. Search within it instead.") from None
    if not chunks:
        raise ToolError(f"there is no text there. It has {counted(found.page_count or 0, 'page')}.")
    return "\n".join([_line(found), *_part(context, snapshot, [row for row, _, _ in chunks], part)])


def read_note(
    context: ToolContext, note: Annotated[str, Field(description="Id, title or file name")], part: Part = 1
) -> str:
    """Read a note, with its frontmatter and the notes that link to it."""
    snapshot = context.searcher.snapshot()
    found = context.find(snapshot, note)
    fields = "\n".join(f"{pair.key}: {pair.value}" for pair in found.properties)
    values = [pair.value for pair in found.properties]
    head = context.passage(found, fields, section=FRONTMATTER, made_of=values) if fields and part == 1 else []
    linking = [context.admit(one).title for one in islice(filter(context.may_see, backlinks(snapshot, found)), _VALUES)]
    body = _part(context, snapshot, [row for row, _, _ in own_chunks(snapshot, found)], part)
    return "\n".join([_line(found), *head, *body, *[f"Linked from: {'; '.join(linking)}"] * bool(linking)])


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
    part: Part = 1,
) -> str:
    """List documents by title."""
    filters = Filters(
        kind=kind, author=author, year=year, tag=tag, folder=folder, category=category, status=status, where=where
    )
    found = context.documents(context.searcher.snapshot(), filters)
    lines = [_line(context.admit(one)) for one in found[(part - 1) * _LISTED : part * _LISTED]]
    return "\n".join([f"{counted(len(found), 'document')}.", *lines, *_more(len(found), _LISTED, part)])


def statistics(context: ToolContext) -> str:
    """Count the documents, and list the tags, categories and statuses in use."""
    found = context.documents(context.searcher.snapshot(), Filters())
    kinds = Counter(one.kind for one in found)
    lines = [f"Documents: {', '.join(counted(number, kind) for kind, number in kinds.most_common()) or 'none'}"]
    for key in ("tag", "category", "categories", "type", "status"):
        users = [(value, one) for one in found for value in _values(one, key)]
        # One document vouches for each value shown: while it is public, so is the value.
        counts, witnesses = Counter(value for value, _ in users).most_common(_VALUES), dict(users)
        shown = [f"{value} ({number})" for value, number in counts if context.admit(witnesses[value])]
        lines += [f"{key}: {', '.join(shown)}"] * bool(shown)
    return "\n".join(lines)


def highlights(context: ToolContext, document: str | None = None, part: Part = 1) -> str:
    """Read the researcher's highlights and comments, in one document or in all."""
    snapshot = context.searcher.snapshot()
    wanted = context.find(snapshot, document).doc_id if document else None
    query = f"SELECT row, document FROM live WHERE role = {Role.HIGHLIGHT} AND doc_id = coalesce(?, doc_id) ORDER BY 1"
    marks = snapshot.tables.rows(query, [wanted])
    owners = snapshot.documents_at([first_row for _, first_row in marks])
    visible = {document.doc_id for document in context.countable(owners.values())}
    rows = [row for row, first_row in marks if owners[first_row].doc_id in visible]
    return "\n".join(_part(context, snapshot, rows, part, _LISTED)) or "There are no highlights."


def search_conversations(context: ToolContext, query: str) -> str:
    """Search earlier conversations, only when asked about them. They are not evidence, and cannot be cited."""
    others = [one for one in Conversations(context.searcher.home).all() if one.id != context.conversation.id]
    shown: list[str] = []
    for exchange in recall(others, query):
        if len(shown) == _RECALLED:
            break
        if context.may_use(sources := exchange.conversation.as_sources()):
            context.admit_sources(sources)
            shown.append(
                f"{exchange.conversation.title} ({exchange.conversation.updated[:10]})\n{exchange.text[:1500]}"
            )
        else:
            context.tell("Withheld from the cloud model: a private conversation that a search found.")
    return "\n\n".join(shown) or "Nothing matches."


def _part(
    context: ToolContext, snapshot: Snapshot, rows: list[int], part: int, size: int = _PASSAGES_READ
) -> list[str]:
    return [*context.quote(snapshot, rows[(part - 1) * size : part * size]), *_more(len(rows), size, part)]


def _more(total: int, size: int, part: int) -> list[str]:
    return [f"Part {part} of {-(-total // size)}. Ask for part={part + 1} to go on."] * (total > part * size)


def _line(document: Document) -> str:
    facts = (
        f"{document.doc_id} {document.kind}: {document.title}",
        abridged(document.authors, 3),
        document.date or document.year,
        document.doi,
        document.citation_key and f"key {document.citation_key}",
        document.page_count and counted(document.page_count, "page"),
        document.holds != "full text" and document.holds,
        document.retracted and "RETRACTED",
    )
    return " | ".join(str(fact) for fact in facts if fact)


def _values(document: Document, key: str) -> list[str]:
    return document.tags if key == "tag" else [pair.value for pair in document.properties if pair.key == key]


READ_TOOLS = [Tool(one) for one in (search, read_document, read_note, list_documents, statistics, highlights)]
RECALL_TOOL = Tool(search_conversations)
