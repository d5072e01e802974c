"""The parts of a document that are not a chunk: its outline, sections, abstract and figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from jarvis_core.model.documents import Document
from jarvis_core.model.figures import Figure
from jarvis_core.text.strings import coverage, one_line, squash
from jarvis_query.documents import Excerpt

_SEPARATOR = " > "
_NUMBERING = re.compile(r"\A(?:\d+(?:\.\d+)*[.)]?|[IVX]+[.)]|[A-Z][.)])\s+")
_ABSTRACT_IS_WITHIN = 30
"""How many of a paper's first passages are looked through for its abstract."""
_LONGEST_TABLE = 200


@dataclass(frozen=True)
class OutlineEntry:
    depth: int
    """From 0."""
    heading: str
    page: int | None


def outline(passages: Sequence[Excerpt]) -> list[OutlineEntry]:
    """The headings that the passages are under, in order. Each can be given to `in_section`."""
    entries = []
    before: list[str] = []
    for passage in passages:
        path = _headings(passage)
        for depth, heading in enumerate(path):
            if path[: depth + 1] != before[: depth + 1]:
                entries.append(OutlineEntry(depth, heading, passage.page))
        before = path or before
    return entries


def in_section(passages: Sequence[Excerpt], name: str) -> list[Excerpt]:
    """The passages under every heading that has the name in it, subsections included. `A > B` means B within A."""
    wanted = [_comparable(part) for part in name.split(_SEPARATOR)]
    if not all(wanted):
        return []

    def is_within(passage: Excerpt) -> bool:
        headings = [_comparable(heading) for heading in _headings(passage)]
        return all(any(part in heading for heading in headings) for part in wanted)

    return [passage for passage in passages if is_within(passage)]


def containing(passages: Sequence[Excerpt], text: str) -> Excerpt | None:
    """The first of the passages that holds the most of the text."""
    wanted = squash(text)
    return max(passages, key=lambda passage: coverage(wanted, squash(passage.text)), default=None)


def abstract_of(document: Document, passages: Sequence[Excerpt]) -> Excerpt | None:
    """A paper's abstract, on the page where its `passages` have the start of it."""
    # Only a paper is withheld as a whole when its file changes. A note's words are checked one passage at a time.
    if document.kind != "paper" or not document.abstract:
        return None
    opening = document.abstract[:200]
    closest = containing(passages[:_ABSTRACT_IS_WITHIN], opening)
    page = closest.page if closest and coverage(squash(opening), squash(closest.text)) > 0.5 else None
    return Excerpt(
        document=document, source=document.source, kind="paper", text=document.abstract, page=page, section="Abstract"
    )


def figure_excerpt(document: Document, figure: Figure) -> Excerpt:
    """A figure's label and caption and, for a table, its rows."""
    lines = [f"{figure.label}. {one_line(figure.caption)}"]
    for row in figure.rows[:_LONGEST_TABLE]:
        cells = " | ".join(one_line(cell).replace("|", "\\|") for cell in row)
        lines.append(f"| {cells} |")
    if figure.rows:
        lines.insert(2, "|" + " --- |" * len(figure.rows[0]))
    if len(figure.rows) > _LONGEST_TABLE:
        lines.append("The table goes on. Read its pages for the rest.")
    text = "\n".join(lines)
    return Excerpt(document=document, source=document.source, kind=figure.kind, text=text, page=figure.page)


def _headings(passage: Excerpt) -> list[str]:
    return passage.section.split(_SEPARATOR) if passage.section else []


def _comparable(heading: str) -> str:
    """The heading's letters and digits, without the number that it has in the outline."""
    return squash(_NUMBERING.sub("", heading.strip()))
