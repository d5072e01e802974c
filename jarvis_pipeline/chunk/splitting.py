"""Cutting a document's pages into chunks that follow headings and sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from semantic_text_splitter import TextSplitter

from jarvis_core.model.documents import Chunk, Role
from jarvis_core.text.markdown import heading_text
from jarvis_core.text.notes import FENCED_CODE
from jarvis_core.text.strings import squash
from jarvis_pipeline.chunk.references import is_reference_list
from jarvis_pipeline.convert import headings

_HEADING = r"^(?P<level>#{1,6}) +(?P<name>\S.*)\n*"
_PAGE_HEADING = re.compile(_HEADING, re.M)
_NOTE_HEADING_OR_CODE = re.compile(f"{FENCED_CODE}|{_HEADING}", re.M)
# Where a line break or a full stop does not end a sentence.
_FALSE_SENTENCE_END = re.compile(
    r"\n(?=[a-z(])(?<=[^\s.!?:|]\n)|\.(?= )(?:(?<=\bet al\.)|(?<=\b[Ff]ig\.)|(?<=\b(?:[Ee]q|vs)\.)|(?<=\b[A-Z]\.))"
)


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
        self._splitter = TextSplitter(size, overlap)
        self._window = 16 * size

    def split(self, texts: list[str], *, paged: bool, title: str, header: str = "") -> list[Chunk]:
        """Split a document's pages. `title` goes before every chunk's embedded text, and `header` before the first."""
        chunks: list[Chunk] = []
        outline: list[Heading] = []
        after_references = False
        for number, text in enumerate(texts, 1):
            covered = 0
            for section in _sections(text, outline, paged=paged, title=title):
                in_references = any(map(headings.is_references, section.path))
                after_references |= in_references
                for start, end in self._spans(text, section):
                    piece = text[start:end]
                    is_references = (paged or in_references) and is_reference_list(
                        piece, under_heading=in_references, after_heading=after_references
                    )
                    # The list's own heading is often missed, and it would pass for the acknowledgements.
                    lacks_heading = is_references and not in_references and len(piece) > 400
                    path = ["References"] if lacks_heading else section.path
                    chunk = Chunk(
                        page=number if paged else None,
                        section=" > ".join(path) or None,
                        text=piece,
                        role=Role.REFERENCES if is_references else Role.BODY,
                        context=_context(title, "" if chunks else header, section.path, piece),
                        gap=text[covered:start],
                        repeated=max(covered - start, 0),
                    )
                    chunks.append(chunk)
                    covered = end
        if not chunks and not paged and title:
            return [Chunk(page=None, section=None, text=title, role=Role.BODY, context=header, repeated=len(title))]
        return chunks

    def _spans(self, text: str, section: Section) -> Iterator[tuple[int, int]]:
        """Yield the start and end in `text` of each chunk of the section."""
        # The splitter sees a copy of equal length, in which a heading is part of the sentence after it.
        heading = re.sub(r"[\n.?!]", " ", text[section.start : section.body])
        body = _FALSE_SENTENCE_END.sub(lambda found: " " if found[0] == "\n" else ",", text[section.body : section.end])
        copy = heading + body
        position = 0
        # Its time grows with the square of a paragraph's length, so it gets a window at a time.
        while position < len(copy):
            pieces = self._splitter.chunk_indices(copy[position : position + self._window])
            # The window's end may have cut the last piece short, so the next window begins with it.
            is_cut = position + self._window < len(copy) and pieces and pieces[-1][0] > 0
            step = pieces.pop()[0] if is_cut else self._window
            for offset, piece in pieces:
                start = section.start + position + offset
                yield start, start + len(piece)
            position += step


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
