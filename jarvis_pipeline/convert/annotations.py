"""What a reader has marked and written on a PDF."""

import html
import re
from dataclasses import dataclass

import pymupdf

from jarvis_core.text.strings import printable
from jarvis_pipeline.convert.hyphens import unwrap, vocabulary
from jarvis_pipeline.convert.pdf import bare_page
from jarvis_pipeline.store.records import Annotation

_MARKS_TEXT = ("Highlight", "Underline", "Squiggly", "StrikeOut")
_NOT_THE_READERS = ("Popup", "Link", "Widget", "Watermark", "PrinterMark", "TrapNet")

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
    marks = {page.number + 1: [_mark(annotation) for annotation in page.annots()] for page in document.pages()}
    marked = [number for number, found in marks.items() if found]
    known = vocabulary("\n".join(bare_page(document, number).get_text() for number in marked))
    found = []
    for number in marked:
        glyphs = _glyphs(document[number - 1])
        on_page = (
            _annotation(mark, number, glyphs, known) for mark in marks[number] if mark.type not in _NOT_THE_READERS
        )
        # A highlight on a scan has no text, and is kept all the same. A bare drawing is not.
        kept = (one for one in on_page if one.comment or one.type in _MARKS_TEXT)
        found += sorted(kept, key=lambda one: one.order)
    return found


def _mark(annotation: pymupdf.Annot) -> Mark:
    kind, corners = annotation.type[1], annotation.vertices
    boxes = [tuple(annotation.rect)]
    if kind in _MARKS_TEXT and corners and len(corners) % 4 == 0:
        # Readers disagree on the order of a quad's corners.
        quads = (list(zip(*corners[i : i + 4], strict=True)) for i in range(0, len(corners), 4))
        boxes = [(min(xs), min(ys), max(xs), max(ys)) for xs, ys in quads]
    comment = annotation.info["content"] or _rich_text(annotation)
    return Mark(kind, boxes, printable("\n".join(comment.splitlines())).strip() or None)


def _rich_text(annotation: pymupdf.Annot) -> str:
    kind, value = annotation.parent.parent.xref_get_key(annotation.xref, "RC")
    return html.unescape(re.sub(r"<[^>]*>", "", value.replace("</p>", "\n"))) if kind == "string" else ""


def _glyphs(page: pymupdf.Page) -> list[Glyph]:
    blocks = page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]
    glyphs = []
    for number, line in enumerate(line for block in blocks for line in block["lines"]):
        for span in line["spans"]:
            for char in span["chars"]:
                x0, y0, x1, y1 = char["bbox"]
                # Some fonts claim boxes several lines high; the baseline can be trusted.
                middle = char["origin"][1] - 0.3 * span["size"] if line["dir"][0] > 0.9 else (y0 + y1) / 2
                glyphs.append(Glyph(char["c"], (x0 + x1) / 2, middle, number))
    return glyphs


def _annotation(mark: Mark, page: int, glyphs: list[Glyph], known: set[str]) -> Annotation:
    covered = [
        index
        for x0, y0, x1, y1 in (mark.boxes if mark.type in _MARKS_TEXT else ())
        for index, glyph in enumerate(glyphs)
        if x0 <= glyph.x <= x1 and y0 <= glyph.y <= y1
    ]
    if not covered:
        x, y = mark.boxes[0][:2]
        distances = [abs(glyph.x - x) + 3 * abs(glyph.y - y) for glyph in glyphs]
        nearest = distances.index(min(distances)) if glyphs else y
        return Annotation(page=page, type=mark.type, comment=mark.comment, order=nearest)
    covered = sorted(set(covered))
    pieces = []
    for before, index in zip([covered[0], *covered], covered, strict=False):
        pieces.append("\n" if glyphs[before].line != glyphs[index].line else " " if index - before > 1 else "")
        pieces.append(glyphs[index].char)
    text = unwrap(printable("".join(pieces)), known)
    # Some readers copy the marked text into the comment.
    comment = None if mark.comment and unwrap(mark.comment, known) == text else mark.comment
    return Annotation(page=page, type=mark.type, text=text or None, comment=comment, order=covered[0])
