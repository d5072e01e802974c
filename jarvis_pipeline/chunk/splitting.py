"""Cutting a document's pages into chunks that follow headings and sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from jarvis_core.model.documents import Chunk, Role
from jarvis_core.model.figures import Figure
from jarvis_core.text.markdown import heading_text
from jarvis_core.text.notes import FENCED_CODE
from jarvis_core.text.strings import squash
from jarvis_pipeline.chunk.figures.pieces import Piece, figure_pieces, full_caption
from jarvis_pipeline.chunk.figures.placement import PlacedPage, placed_pages
from jarvis_pipeline.chunk.references import is_reference_list
from jarvis_pipeline.chunk.sentences import SentenceSplitter
from jarvis_pipeline.convert import headings

_HEADING = r"^(?P<level>#{1,6}) +(?P<name>\S.*)\n*"
_PAGE_HEADING = re.compile(_HEADING, re.M)
_NOTE_HEADING_OR_CODE = re.compile(f"{FENCED_CODE}|{_HEADING}", re.M)
_LONGEST_SCRAP = 60
_LONGEST_NOTE = 300
"""Text this short joins the caption or the table before it, rather than be a chunk alone."""


@dataclass(frozen=True)
class Heading:
    level: int
    name: str


@dataclass(frozen=True)
class Section:
    start: int
    body: int
    """Where its text begins, after its heading and any headings just above that have no text of their own."""
    end: int
    path: list[str]


class Chunker:
    def __init__(self, size: int, overlap: int) -> None:
        self._size = size
        self._splitter = SentenceSplitter(size, overlap)

    def split(
        self, texts: list[str], *, paged: bool, title: str, header: str = "", figures: Sequence[Figure] = ()
    ) -> list[Chunk]:
        """Split a document's pages. `title` goes before every chunk's embedded text, and `header` before the first.

        Each of `figures` gets chunks of its own, and a table's rows replace the converter's reading of them.
        """
        chunks: list[Chunk] = []
        outline: list[Heading] = []
        after_references = False
        for number, page in enumerate(placed_pages(texts, figures), 1):
            covered = 0
            for section in _sections(page.prose, outline, paged=paged, title=title):
                in_references = any(map(headings.is_references, section.path))
                after_references |= in_references
                for piece in self._pieces(page, section):
                    text = piece.lead + page.text[piece.start : piece.end]
                    may_be_references = (paged or in_references) and not piece.figure
                    is_references = may_be_references and is_reference_list(
                        text, under_heading=in_references, after_heading=after_references
                    )
                    # A manuscript's figures follow its references, and are no part of them.
                    path = [] if piece.figure and in_references else section.path
                    # The list's own heading is often missed, and it would pass for the acknowledgements.
                    lacks_heading = is_references and not in_references and len(text) > 400
                    chunk = Chunk(
                        page=number if paged else None,
                        section="References" if lacks_heading else " > ".join(path) or None,
                        text=text,
                        role=Role.REFERENCES if is_references else Role.BODY,
                        context=_context(title, "" if chunks else header, path, text),
                        gap=page.text[covered : piece.start],
                        repeated=len(piece.lead) + max(covered - piece.start, 0),
                    )
                    chunks.append(chunk)
                    covered = piece.end
            for figure in page.unplaced:
                chunks += self._caption_chunks(figure, title)
        if not chunks and not paged and title:
            return [Chunk(page=None, section=None, text=title, role=Role.BODY, context=header, repeated=len(title))]
        return chunks

    def _pieces(self, page: PlacedPage, section: Section) -> list[Piece]:
        """The section's prose, captions and tables. A heading with no prose under it is left to the next `gap`."""
        pieces: list[Piece] = []
        position = section.start
        for placement in page.placements:
            if section.start <= placement.start < section.end:
                if page.text[max(position, section.body) : placement.start].strip():
                    self._add_prose(pieces, page.text, replace(section, start=position, end=placement.start))
                pieces += figure_pieces(page.text, placement, self._size)
                position = placement.end
        self._add_prose(pieces, page.text, replace(section, start=position))
        return pieces

    def _add_prose(self, pieces: list[Piece], text: str, stretch: Section) -> None:
        spans = list(self._splitter.spans(text, stretch.start, max(stretch.start, stretch.body), stretch.end))
        if len(spans) == 1 and pieces and pieces[-1].figure:
            start, end = spans[0]
            joined = replace(pieces[-1], end=end)
            longest = _LONGEST_NOTE if pieces[-1].figure.kind == "table" else _LONGEST_SCRAP
            if end - start <= longest and joined.length <= self._size:
                pieces[-1] = joined
                return
        pieces += [Piece(start, end) for start, end in spans]

    def _caption_chunks(self, figure: Figure, title: str) -> Iterator[Chunk]:
        """The chunks of a caption that its page's text lacks. They add nothing to that text."""
        caption = full_caption(figure)
        for start, end in self._splitter.spans(caption, 0, 0, len(caption)):
            text = caption[start:end]
            yield Chunk(page=figure.page, section=None, text=text, role=Role.BODY, context=title, repeated=len(text))


def _sections(text: str, outline: list[Heading], *, paged: bool, title: str) -> Iterator[Section]:
    """Cut a page at its headings. `outline` holds the headings still open, and carries over to the next page."""
    start = body = 0
    pattern = _PAGE_HEADING if paged else _NOTE_HEADING_OR_CODE
    matches = pattern.finditer(text) if "# " in text else ()
    for match in matches:
        if not match["level"]:
            continue
        if text[body : match.start()].strip():
            yield Section(start, body, match.start(), [heading.name for heading in outline])
            start = match.start()
        level = len(match["level"])
        name = heading_text(match["name"])[:200]
        while outline and (outline[-1].level >= level or (paged and headings.is_standalone(outline[-1].name))):
            outline.pop()
        is_paper_title = paged and title and squash(name) == squash(title)
        if not is_paper_title:
            outline.append(Heading(level, name))
        body = match.end()
    if text[start:].strip():
        yield Section(start, body, len(text), [heading.name for heading in outline])


def _context(title: str, header: str, path: list[str], text: str) -> str:
    """The title, header and innermost heading to embed with a chunk, apart from those that it begins with."""
    opening = text[:400]
    return "\n".join(part for part in dict.fromkeys((title, header, *path[-1:])) if part and part not in opening)
