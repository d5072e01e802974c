"""The tools that are the commands `table` and `suggest`."""

from typing import Annotated

from pydantic import Field

from jarvis_core.model.documents import Document
from jarvis_core.snapshot.filters import Filters
from jarvis_core.text.strings import counted
from jarvis_query.chat.tools.context import ToolContext
from jarvis_query.chat.tools.parts import containing
from jarvis_query.chat.tools.read_tools import NO_ANSWER, Part, Years, how_to_go_on, summary_line
from jarvis_query.chat.tools.tool import Tool
from jarvis_query.documents import Excerpt
from jarvis_query.table.rows import checked_questions, chosen_documents

_SUGGESTED = 8


def table(
    context: ToolContext,
    questions: list[str],
    documents: Annotated[list[str] | None, Field(description="Ids or titles. Else all papers")] = None,
    author: str | None = None,
    year: Years = None,
    tag: str | None = None,
    folder: str | None = None,
    part: Part = 1,
) -> str:
    """Compare papers: get each one's best passage for each question. One marked weak may not answer."""
    questions = checked_questions(questions)
    named = [context.find(name) for name in documents or ()]
    chosen = chosen_documents(context.library, Filters(author=author, year=year, tag=tag, folder=folder), named)
    context.record_count(chosen)
    size = max(context.passages_per_part // len(questions), 1)
    lines = [f"{counted(len(chosen), 'paper')}."]
    for document in chosen[(part - 1) * size : part * size]:
        context.record(document)
        lines.append(f"\n{summary_line(document)}")
        for question in questions:
            excerpt = context.library.answering_excerpt(document, question)
            lines += [question, _quoted_piece(context, excerpt) if excerpt else "No passage was found."]
    return "\n".join(lines + how_to_go_on(len(chosen), size, part))


def suggest(context: ToolContext, sentence: str) -> str:
    """Find the papers to cite for a sentence, best first, each with its citation key and passage."""
    found = [suggestion for suggestion in context.library.suggest(sentence, _SUGGESTED) if not suggestion.weak]
    papers = context.library.documents_with_ids([suggestion.doc_id for suggestion in found])
    by_id: dict[str, Document] = {paper.doc_id: paper for paper in papers}
    lines = []
    for suggestion in found:
        paper = by_id[suggestion.doc_id]
        excerpt = Excerpt(
            document=paper, source=paper.source, kind=paper.kind, text=suggestion.text, page=suggestion.page
        )
        lines += [summary_line(paper), _quoted_piece(context, excerpt)]
    return "\n".join(lines) or NO_ANSWER


def _quoted_piece(context: ToolContext, piece: Excerpt) -> str:
    """A few sentences or rows, quoted as a part of the passage that they are from."""
    pages = range(piece.page, piece.page + 1) if piece.page else None
    rows = context.library.text_rows(piece.document, pages) if piece.row is None else [piece.row]
    return context.quote(piece, brief=True, part_of=containing(context.library.excerpts(rows), piece.text))


TABLE_TOOL = Tool(table)
EVIDENCE_TOOLS = [TABLE_TOOL, Tool(suggest)]
