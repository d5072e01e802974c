"""The tools that tell of one paper as a whole."""

import re
import textwrap
from typing import Annotated

from pydantic import Field

from jarvis_core.model.documents import Document
from jarvis_core.model.figures import Figure
from jarvis_core.snapshot.filters import Filters
from jarvis_core.text.names import abridged
from jarvis_core.text.strings import counted, one_line, squash
from jarvis_query.chat.tools.context import ToolContext, ToolError
from jarvis_query.chat.tools.parts import OutlineEntry, abstract_of, figure_excerpt, outline
from jarvis_query.chat.tools.read_tools import Doc, Part, how_to_go_on, summary_line
from jarvis_query.chat.tools.tool import Tool
from jarvis_query.evidence.bibtex import bibtex_entry

_AUTHORS_SHOWN = 20
_HEADINGS_SHOWN = 120
_FIGURES_SHOWN = 40
_CAPTION_WIDTH = 110
_RELATED_SHOWN = 10
_MAX_ENTRIES = 200


def overview(context: ToolContext, document: Doc) -> str:
    """Get a paper's record, abstract, outline and list of figures. Start here to summarise it."""
    found = context.find(document)
    library = context.library
    passages = library.excerpts(library.text_rows(found))
    lines = [context.heading(summary_line(found), found), *_record_lines(found)]
    abstract = abstract_of(found, passages)
    if abstract:
        lines.append(context.quote(abstract, brief=True))
    lines += _outline_lines(outline(passages))
    lines += _figure_lines(library.figures(found))
    marks = len(library.highlight_rows(found))
    if marks:
        lines.append(f"The researcher has made {counted(marks, 'highlight')} in it.")
    if passages:
        lines.append(f"read_document gives its text in {counted(context.parts_for(len(passages)), 'part')}.")
    return "\n".join(lines)


def figures(
    context: ToolContext,
    document: Doc,
    label: Annotated[str | None, Field(description="Only this one, such as Table 2")] = None,
    part: Part = 1,
) -> str:
    """Read the captions of a paper's figures and tables, and the cells of its tables."""
    found = context.find(document)
    every = context.library.figures(found)
    wanted = [figure for figure in every if label is None or _plain_label(figure.label) == _plain_label(label)]
    if every and not wanted:
        raise ToolError(f"it has no such figure or table. It has {', '.join(figure.label for figure in every)}.")
    size = context.passages_per_part // 4
    shown = wanted[(part - 1) * size : part * size]
    lines = [context.quote(figure_excerpt(found, figure), brief=True) for figure in shown]
    return "\n".join(lines + how_to_go_on(len(wanted), size, part)) or "No figures or tables of it are known."


def related(context: ToolContext, document: Doc) -> str:
    """List the papers in the library that are closest in subject to a document, closest first."""
    hits = context.library.related(context.find(document), Filters(kind="paper"), _RELATED_SHOWN)
    papers = {paper.doc_id: paper for paper in context.library.documents_with_ids([hit.doc_id for hit in hits])}
    closest_first = [papers[hit.doc_id] for hit in hits if hit.doc_id in papers]
    for paper in closest_first:
        context.record(paper)
    return "\n".join(map(summary_line, closest_first)) or "No related paper was found."


def bibtex(context: ToolContext, documents: Annotated[list[str], Field(description="Ids, titles or keys")]) -> str:
    """Get the BibTeX entries of papers, with the keys to cite them by."""
    if not 1 <= len(documents) <= _MAX_ENTRIES:
        raise ToolError(f"give from 1 to {_MAX_ENTRIES} documents.")
    entries = [bibtex_entry(context.find(name), asked_as=name.removeprefix("@")) for name in documents]
    return "\n\n".join(dict.fromkeys(entries))


def _record_lines(document: Document) -> list[str]:
    facts = {
        "Authors": abridged(document.authors, _AUTHORS_SHOWN),
        "Published in": ", ".join(filter(None, (document.venue, document.volume, document.page_range))),
        "arXiv": document.arxiv_id,
        "Tags": ", ".join(document.tags),
    }
    return [f"{name}: {value}" for name, value in facts.items() if value]


def _outline_lines(entries: list[OutlineEntry]) -> list[str]:
    if len(entries) > _HEADINGS_SHOWN:
        entries = [entry for entry in entries if entry.depth == 0]
    lines = []
    for entry in entries[:_HEADINGS_SHOWN]:
        page = f" (page {entry.page})" if entry.page else ""
        lines.append(f"{'  ' * entry.depth}- {entry.heading}{page}")
    return _listed("Outline. Give read_document a heading as its section:", lines, len(entries))


def _figure_lines(found: list[Figure]) -> list[str]:
    lines = []
    for figure in found[:_FIGURES_SHOWN]:
        caption = textwrap.shorten(one_line(figure.caption), _CAPTION_WIDTH, placeholder="…")
        lines.append(f"- {figure.label} (page {figure.page}): {caption}")
    return _listed("Figures and tables:", lines, len(found))


def _listed(heading: str, lines: list[str], total: int) -> list[str]:
    """The lines under their heading, and how many of `total` are left out. Nothing, if there are none."""
    rest = [f"And {total - len(lines):,} more."] if total > len(lines) else []
    return [heading, *lines, *rest] if lines else []


def _plain_label(label: str) -> str:
    """A label in a form in which `Fig. 2` and `Figure 2` are the same."""
    return squash(re.sub(r"(?i)\b(fig|tab)[a-z]*", r"\1", label))


PAPER_TOOLS = [Tool(function) for function in (overview, related, figures, bibtex)]
