"""Cutting a stretch of text into pieces that fit a size and end where sentences do."""

import re
from collections.abc import Iterator

from semantic_text_splitter import TextSplitter

# Where a line break or a full stop does not end a sentence.
_FALSE_SENTENCE_END = re.compile(
    r"\n(?=[a-z(])(?<=[^\s.!?:|]\n)|\.(?= )(?:(?<=\bet al\.)|(?<=\b[Ff]ig\.)|(?<=\b(?:[Ee]q|vs)\.)|(?<=\b[A-Z]\.))"
)


class SentenceSplitter:
    def __init__(self, size: int, overlap: int = 0) -> None:
        self._splitter = TextSplitter(size, overlap)
        self._window = 16 * size

    def spans(self, text: str, start: int, body: int, end: int) -> Iterator[tuple[int, int]]:
        """Yield the start and end in `text` of each piece of `text[start:end]`. What precedes `body` is a heading."""
        # The splitter sees a copy of equal length, in which a heading is part of the sentence after it.
        heading = re.sub(r"[\n.?!]", " ", text[start:body])
        copy = heading + _FALSE_SENTENCE_END.sub(lambda found: " " if found[0] == "\n" else ",", text[body:end])
        position = 0
        # Its time grows with the square of a paragraph's length, so it gets a window at a time.
        while position < len(copy):
            pieces = self._splitter.chunk_indices(copy[position : position + self._window])
            # The window's end may have cut the last piece short, so the next window begins with it.
            is_cut = position + self._window < len(copy) and pieces and pieces[-1][0] > 0
            step = pieces.pop()[0] if is_cut else self._window
            for offset, piece in pieces:
                piece_start = start + position + offset
                yield piece_start, piece_start + len(piece)
            position += step
