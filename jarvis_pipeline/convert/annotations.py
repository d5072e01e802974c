"""What a reader has marked and written on a PDF."""

import html
import re
from dataclasses import dataclass
from itertools import pairwise

import pymupdf

from jarvis_core.text.strings import printable
from jarvis_pipeline.convert.hyphens import unwrap, vocabulary
from jarvis_pipeline.convert.pdf_files import page_without_annotations
from jarvis_pipeline.store.records import Annotation

_TEXT_MARKUP_TYPES = ("Highlight", "Underline", "Squiggly", "StrikeOut")
_IGNORED_TYPES = ("Popup", "Link", "Widget", "Watermark", "PrinterMark", "TrapNet")

Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Glyph:
    char: str
    x: float
    y: float
    line: int


@dataclass(frozen=True)
class Mark:
    type: str
    boxes: list[Box]
    comment: str | None


def annotations_of(document: pymupdf.Document) -> list[Annotation]:
    marks_by_page = {}
    for page in document.pages():
        if marks := [_mark(annotation) for annotation in page.annots()]:
            marks_by_page[page.number + 1] = marks
    known_words = vocabulary(
        "\n".join(page_without_annotations(document, number).get_text() for number in marks_by_page)
    )
    annotations = []
    for number, marks in marks_by_page.items():
        glyphs = _glyphs(document[number - 1])
        on_page = (_annotation(mark, number, glyphs, known_words) for mark in marks if mark.type not in _IGNORED_TYPES)
        # A highlight on a scan has no text, and is kept all the same. A bare drawing is not.
        kept = (annotation for annotation in on_page if annotation.comment or annotation.type in _TEXT_MARKUP_TYPES)
        annotations += sorted(kept, key=lambda annotation: annotation.order)
    return annotations


def _mark(annotation: pymupdf.Annot) -> Mark:
    kind = annotation.type[1]
    corners = annotation.vertices
    boxes = [tuple(annotation.rect)]
    if kind in _TEXT_MARKUP_TYPES and corners and len(corners) % 4 == 0:
        boxes = [_bounding_box(corners[start : start + 4]) for start in range(0, len(corners), 4)]
    comment = annotation.info["content"] or _rich_text(annotation)
    return Mark(kind, boxes, printable("\n".join(comment.splitlines())).strip() or None)


def _bounding_box(corners: list[tuple[float, float]]) -> Box:
    """The box around a quad's corners, in whichever order the PDF reader wrote them."""
    xs, ys = zip(*corners, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _rich_text(annotation: pymupdf.Annot) -> str:
    kind, value = annotation.parent.parent.xref_get_key(annotation.xref, "RC")
    return html.unescape(re.sub(r"<[^>]*>", "", value.replace("</p>", "\n"))) if kind == "string" else ""


def _glyphs(page: pymupdf.Page) -> list[Glyph]:
    blocks = page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]
    glyphs = []
    lines = (line for block in blocks for line in block["lines"])
    for number, line in enumerate(lines):
        is_horizontal = line["dir"][0] > 0.9
        for span in line["spans"]:
            for char in span["chars"]:
                x0, y0, x1, y1 = char["bbox"]
                # Some fonts claim boxes several lines high; the baseline can be trusted.
                middle = char["origin"][1] - 0.3 * span["size"] if is_horizontal else (y0 + y1) / 2
                glyphs.append(Glyph(char["c"], (x0 + x1) / 2, middle, number))
    return glyphs


def _annotation(mark: Mark, page: int, glyphs: list[Glyph], known_words: set[str]) -> Annotation:
    covered = _covered_glyphs(mark.boxes, glyphs) if mark.type in _TEXT_MARKUP_TYPES else []
    if not covered:
        x, y = mark.boxes[0][:2]
        distances = [abs(glyph.x - x) + 3 * abs(glyph.y - y) for glyph in glyphs]
        nearest = distances.index(min(distances)) if glyphs else y
        return Annotation(page=page, type=mark.type, comment=mark.comment, order=nearest)
    pieces = [glyphs[covered[0]].char]
    for before, index in pairwise(covered):
        if glyphs[before].line != glyphs[index].line:
            pieces.append("\n")
        elif index - before > 1:
            pieces.append(" ")
        pieces.append(glyphs[index].char)
    text = unwrap(printable("".join(pieces)), known_words)
    # Some readers copy the marked text into the comment.
    comment = None if mark.comment and unwrap(mark.comment, known_words) == text else mark.comment
    return Annotation(page=page, type=mark.type, text=text or None, comment=comment, order=covered[0])


def _covered_glyphs(boxes: list[Box], glyphs: list[Glyph]) -> list[int]:
    """The indexes of the glyphs whose centres are in any of the boxes, in reading order."""
    covered: set[int] = set()
    for x0, y0, x1, y1 in boxes:
        covered.update(index for index, glyph in enumerate(glyphs) if x0 <= glyph.x <= x1 and y0 <= glyph.y <= y1)
    return sorted(covered)
