"""The lines and spans of a page, as PyMuPDF finds them."""

from dataclasses import dataclass
from typing import Any

import pymupdf

from jarvis_core.text.strings import printable

MARGIN = 0.085
"""Repeated text this near an edge, as a share of the page, is a running head."""
_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_PRESERVE_WHITESPACE


@dataclass(frozen=True, slots=True)
class Box:
    """In points from the top left of the page, before the page's own rotation."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


@dataclass(frozen=True, slots=True)
class Span:
    """A run of text in one font, size and colour."""

    text: str
    box: Box
    baseline: float
    size: float
    font: str
    is_bold: bool
    is_italic: bool
    lightness: float = 0.0
    """How pale it looks on white paper, given its colour and opacity: 0 for black, 1 for invisible."""
    raw_text: str | None = None
    """The text with its control characters, if it has any. In a bitmap font they stand for ligatures and dashes."""


@dataclass(frozen=True, slots=True)
class Line:
    spans: list[Span]
    box: Box
    direction: tuple[float, float]
    """The cosine and sine of its writing direction: (1, 0) for ordinary text."""
    block: int
    """The number of the block in which PyMuPDF put it. A block is often a paragraph."""

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans).strip()

    @property
    def size(self) -> float:
        """The size of its longest span."""
        return max(self.spans, key=lambda span: len(span.text.strip())).size


@dataclass(frozen=True)
class PrintedPage:
    number: int
    """From 1."""
    width: float
    height: float
    lines: list[Line]
    """In the order in which the PDF draws them."""


def printed_page(page: pymupdf.Page, text_page: pymupdf.TextPage | None = None) -> PrintedPage:
    """With `text_page`, the page is not read a second time."""
    lines = []
    for number, block in enumerate(page.get_text("dict", flags=_FLAGS, textpage=text_page)["blocks"]):
        for found in block.get("lines", ()):
            line = Line([_span(span) for span in found["spans"]], Box(*found["bbox"]), found["dir"], number)
            if line.text:
                lines.append(line)
    return PrintedPage(page.number + 1, page.cropbox.width, page.cropbox.height, lines)


def _span(span: dict[str, Any]) -> Span:
    text = printable(span["text"])
    return Span(
        text=text,
        box=Box(*span["bbox"]),
        baseline=span["origin"][1],
        size=span["size"],
        font=span["font"],
        is_bold=bool(span["flags"] & pymupdf.TEXT_FONT_BOLD),
        is_italic=bool(span["flags"] & pymupdf.TEXT_FONT_ITALIC),
        lightness=_lightness(span["color"], span["alpha"]),
        raw_text=span["text"] if span["text"] != text else None,
    )


def _lightness(colour: int, alpha: int) -> float:
    darkest_channel = min(colour >> 16 & 255, colour >> 8 & 255, colour & 255)
    return 1 - (1 - darkest_channel / 255) * alpha / 255
