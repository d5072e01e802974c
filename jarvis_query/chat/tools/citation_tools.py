"""The tools that tell who cites whom."""

from jarvis_core.model.references import Mention
from jarvis_core.snapshot.filters import Filters
from jarvis_core.text.strings import counted
from jarvis_query.chat.tools.context import ToolContext
from jarvis_query.chat.tools.read_tools import Doc, Part, Years, how_to_go_on
from jarvis_query.chat.tools.tool import Tool

_LISTED = 30
_MENTIONS_SHOWN = 2


def references(context: ToolContext, document: Doc, part: Part = 1) -> str:
    """List a paper's references, each with sentences that cite it, and its id if the library holds it."""
    entries = context.library.references(context.find(document))
    shown = entries[(part - 1) * _LISTED : part * _LISTED]
    _record(context, [entry.doc_id for entry in shown if entry.doc_id])
    lines = []
    for entry in shown:
        held = f" (in the library: {entry.doc_id})" if entry.doc_id else ""
        lines += [f"{entry.position}. {entry.text}{held}", *_mention_lines(entry.mentions)]
    return "\n".join(lines + how_to_go_on(len(entries), _LISTED, part)) or "No references of it are known."


def cited_by(context: ToolContext, document: Doc, part: Part = 1) -> str:
    """List the papers in the library that cite this one, with the citing sentences."""
    papers = context.library.cited_by(context.find(document))
    _record(context, [paper.doc_id for paper in papers])
    lines = []
    for paper in papers[(part - 1) * _LISTED : part * _LISTED]:
        lines += [f"{paper.doc_id} {paper.title}", *_mention_lines(paper.mentions)]
    return "\n".join(lines + how_to_go_on(len(papers), _LISTED, part)) or "No paper in the library is known to cite it."


def missing(
    context: ToolContext,
    author: str | None = None,
    year: Years = None,
    tag: str | None = None,
    folder: str | None = None,
) -> str:
    """List the works most cited by the library's papers that it lacks. The filters choose the citing papers."""
    works = context.library.missing_works(Filters(author=author, year=year, tag=tag, folder=folder), _LISTED)
    _record(context, [doc_id for work in works for doc_id in work.cited_by])
    lines = [f"Cited by {counted(len(work.cited_by), 'paper')}: {work.text}" for work in works]
    return "\n".join(lines) or "No such work is known."


def _record(context: ToolContext, doc_ids: list[str]) -> None:
    for document in context.library.documents_with_ids(doc_ids):
        context.record(document)


def _mention_lines(mentions: list[Mention]) -> list[str]:
    return [f"   page {mention.page}: {mention.text}" for mention in mentions[:_MENTIONS_SHOWN]]


CITATION_TOOLS = [Tool(function) for function in (references, cited_by, missing)]
