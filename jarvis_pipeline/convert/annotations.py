"""What a reader has marked and written on a PDF."""

import html
import re
from dataclasses import dataclass

import pymupdf

from jarvis_core.text.hyphens import unwrap, vocabulary
from jarvis_core.text.strings import printable
from jarvis_pipeline.convert.glyphs import Glyph, glyphs_of, line_number_indexes
from jarvis_pipeline.convert.marked_text import Box, marked_indexes, marked_text
from jarvis_pipeline.convert.pdf_files import page_without_annotations
from jarvis_pipeline.store.records import Annotation

_TEXT_MARKUP_TYPES = ("Highlight", "Underline", "Squiggly", "StrikeOut")
_IGNORED_TYPES = ("Popup", "Link", "Widget", "Watermark", "PrinterMark", "TrapNet")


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
        glyphs = glyphs_of(document[number - 1])
        line_numbers = line_number_indexes(glyphs)
        wanted = (mark for mark in marks if mark.type not in _IGNORED_TYPES)
        on_page = (_annotation(mark, number, glyphs, line_numbers, known_words) for mark in wanted)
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


def _annotation(
    mark: Mark, page: int, glyphs: list[Glyph], line_numbers: set[int], known_words: set[str]
) -> Annotation:
    covered = marked_indexes(mark.boxes, glyphs, line_numbers) if mark.type in _TEXT_MARKUP_TYPES else []
    if not covered:
        x, y = mark.boxes[0][:2]
        distances = [abs(glyph.x - x) + 3 * abs(glyph.y - y) for glyph in glyphs]
        nearest = distances.index(min(distances)) if glyphs else y
        return Annotation(page=page, type=mark.type, comment=mark.comment, order=nearest)
    text = unwrap(printable(marked_text(covered, glyphs)), known_words)
    # Some readers copy the marked text into the comment.
    comment = None if mark.comment and unwrap(mark.comment, known_words) == text else mark.comment
    return Annotation(page=page, type=mark.type, text=text or None, comment=comment, order=covered[0])
