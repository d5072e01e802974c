"""The letters of a PDF's page, each with its place."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

from jarvis_core.home.files import checksum_of
from jarvis_core.model.marks import Box
from jarvis_core.text.anchors import letters
from jarvis_core.text.passages import unnumbered_letters

_PICTURE_PIXELS = 300


@dataclass(frozen=True)
class Letter:
    character: str
    box: Box
    line: int
    order: int
    """The number of characters before it on the page, spaces included."""

    def offset_from(self, box: Box) -> float:
        """How far its centre is outside the box. A step up or down counts for more, as it leads to another line."""
        x = self.box.left + self.box.width / 2
        y = self.box.top + self.box.height / 2
        return max(box.left - x, x - box.left - box.width, 0) + 3 * max(box.top - y, y - box.top - box.height, 0)


class PageLetters:
    """A page as it is displayed, without the annotations that other programs have drawn on it."""

    def __init__(self, document: Any, number: int) -> None:
        self.number = number
        self._drawing = document[number - 1].get_displaylist(annots=False)

    @cached_property
    def plain_text(self) -> str:
        return str(self._text_page().extractText())

    @cached_property
    def letters(self) -> list[Letter]:
        found = []
        for order, (line, glyph, box) in enumerate(self._glyphs()):
            found += [Letter(character, box, line, order) for character in letters(glyph)]
        return found

    @cached_property
    def text(self) -> str:
        """The characters of `letters`, at the same offsets."""
        return "".join(letter.character for letter in self.letters)

    def picture(self) -> str:
        """A checksum of how the page looks."""
        zoom = _PICTURE_PIXELS / max(self._drawing.rect.width, self._drawing.rect.height)
        return checksum_of(self._drawing.get_pixmap(matrix=(zoom, 0, 0, zoom, 0, 0)).samples)

    def line_boxes(self, span: range) -> list[Box]:
        """One box for each line that has some of these letters."""
        boxes = []
        for _, on_line in groupby(self.letters[span.start : span.stop], lambda letter: letter.line):
            boxes.append(_bounding([letter.box for letter in on_line]))
        return boxes

    def spans_without_line_numbers(self, span: range) -> list[range]:
        """The letters that these offsets into the page's `unnumbered_letters` stand for, as a span for each line."""
        lines = [list(line) for _, line in groupby(range(len(self.letters)), lambda index: self.letters[index].line)]
        kept = [index for line in lines if unnumbered_letters(self.text[line[0] : line[-1] + 1]) for index in line]
        wanted = groupby(kept[span.start : span.stop], lambda index: self.letters[index].line)
        return [range(indexes[0], indexes[-1] + 1) for indexes in (list(line) for _, line in wanted)]

    def _text_page(self) -> Any:
        import pymupdf

        return pymupdf.TextPage(self._drawing.get_textpage(pymupdf.TEXT_MEDIABOX_CLIP))

    def _glyphs(self) -> Iterator[tuple[int, str, Box]]:
        """Each character with the number of its line and its box."""
        width = self._drawing.rect.width
        height = self._drawing.rect.height
        blocks = self._text_page().extractRAWDICT()["blocks"]
        lines = (line for block in blocks for line in block["lines"])
        for number, line in enumerate(lines):
            for span in line["spans"]:
                for glyph in span["chars"]:
                    left, top, right, bottom = glyph["bbox"]
                    if line["dir"][0] > 0.9:
                        # Some fonts claim boxes several lines high; the baseline can be trusted.
                        top = glyph["origin"][1] - 0.85 * span["size"]
                        bottom = glyph["origin"][1] + 0.25 * span["size"]
                    box = Box(self.number, left / width, top / height, (right - left) / width, (bottom - top) / height)
                    yield number, glyph["c"], box


def _bounding(boxes: list[Box]) -> Box:
    left = min(box.left for box in boxes)
    top = min(box.top for box in boxes)
    right = max(box.left + box.width for box in boxes)
    bottom = max(box.top + box.height for box in boxes)
    return Box(boxes[0].page, left, top, right - left, bottom - top)
