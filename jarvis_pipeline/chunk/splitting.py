"""Cutting a document's pages into chunks that follow headings and sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from semantic_text_splitter import TextSplitter

from jarvis_core.model.documents import Chunk, Role
from jarvis_core.text.notes import FENCED_CODE
from jarvis_core.text.strings import squash
from jarvis_pipeline.chunk.references import is_reference_list
from jarvis_pipeline.convert import headings

_HEADING = r"^(?P<level>#{1,6}) +(?P<name>\S.*)\n*"
_IN_A_PAGE = re.compile(_HEADING, re.M)
_IN_A_NOTE = re.compile(f"{FENCED_CODE}|{_HEADING}", re.M)
# Where a line break or a full stop does not end a sentence.
_RUNS_ON = re.compile(
    r"\n(?=[a-z(])(?<=[^\s.!?:|]\n)|\.(?= )(?:(?<=\bet al\.)|(?<=\b[Ff]ig\.)|(?<=\b(?:[Ee]q|vs)\.)|(?<=\b[A-Z]\.))"
)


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
        """`title` goes before every chunk's embedded text, and `header` before the first one's."""
        chunks: list[Chunk] = []
        outline: list[tuple[int, str]] = []
        after_references = False
        for number, text in enumerate(texts, 1):
            covered = 0
            for section in _sections(text, outline, paged=paged, title=title):
                in_references = any(map(headings.is_references, section.path))
                after_references |= in_references
                for start, end in self._spans(text, section):
                    piece = text[start:end]
                    listed = (paged or in_references) and is_reference_list(
                        piece, announced=in_references, after=after_references
                    )
                    # The list's own heading is often missed, and it would pass for the acknowledgements.
                    path = ["References"] if listed and not in_references and len(piece) > 400 else section.path
                    chunks.append(
                        Chunk(
                            page=number if paged else None,
                            section=" > ".join(path) or None,
                            text=piece,
                            role=Role.REFERENCES if listed else Role.BODY,
                            context=_context(title, "" if chunks else header, section.path, piece),
                            gap=text[covered:start],
                            repeated=max(covered - start, 0),
                        )
                    )
                    covered = end
        if not chunks and not paged and title:
            return [Chunk(page=None, section=None, text=title, role=Role.BODY, context=header, repeated=len(title))]
        return chunks

    def _spans(self, text: str, section: Section) -> Iterator[tuple[int, int]]:
        # The splitter sees a copy of equal length, in which a heading is part of the sentence after it.
        heading = re.sub(r"[\n.?!]", " ", text[section.start : section.body])
        body = _RUNS_ON.sub(lambda found: " " if found[0] == "\n" else ",", text[section.body : section.end])
        copy, position = heading + body, 0
        # Its time grows with the square of a paragraph's length, so it gets a window at a time.
        while position < len(copy):
            pieces = self._splitter.chunk_indices(copy[position : position + self._window])
            # The window's end may have cut the last piece short, so the next window begins with it.
            is_cut = position + self._window < len(copy) and pieces and pieces[-1][0] > 0
            step = pieces.pop()[0] if is_cut else self._window
            for offset, piece in pieces:
                yield (start := section.start + position + offset), start + len(piece)
            position += step


def _sections(text: str, outline: list[tuple[int, str]], *, paged: bool, title: str) -> Iterator[Section]:
    """`outline` holds the headings still open, and carries over to the next page."""
    start = body = 0
    for match in (_IN_A_PAGE if paged else _IN_A_NOTE).finditer(text) if "# " in text else ():
        if not match["level"]:
            continue
        if text[body : match.start()].strip():
            yield Section(start, body, match.start(), [name for _, name in outline])
            start = match.start()
        level, name = len(match["level"]), match["name"].rstrip("# ")[:200]
        while outline and (outline[-1][0] >= level or (paged and headings.is_standalone(outline[-1][1]))):
            outline.pop()
        if not (paged and title and squash(name) == squash(title)):
            outline.append((level, name))
        body = match.end()
    if text[start:].strip():
        yield Section(start, body, len(text), [name for _, name in outline])


def _context(title: str, header: str, path: list[str], text: str) -> str:
    """Whatever of the title and the section the text does not already begin with."""
    opening = text[:400]
    return "\n".join(part for part in dict.fromkeys((title, header, *path[-1:])) if part and part not in opening)
