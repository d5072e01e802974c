"""Finding a PDF's figures, and drawing each as a picture. Most figures in papers are vector art, not images."""

import base64
import re
from dataclasses import dataclass

import pymupdf

from jarvis_core.text.strings import one_line
from jarvis_pipeline.convert.pdf_files import page_without_annotations

MAX_FIGURES = 40
_LONG_SIDE_PIXELS = 1100
_MARGIN = 65
_SHORTEST_SIDE = 60
# On a page without captions, an image is a figure if it covers a share of the page between these.
_MIN_PAGE_SHARE = 0.08
_MAX_PAGE_SHARE = 0.85
_CAPTION = re.compile(r"(?:Supplementa\w+ |Extended Data )?Fig(?:ure|\.)? ?[A-Z]?\d+", re.I)


@dataclass(frozen=True)
class Figure:
    page: int
    box: list[int]
    printed_caption: str
    png: str


def figures_of(document: pymupdf.Document) -> list[Figure]:
    figures: list[Figure] = []
    for number in range(1, document.page_count + 1):
        page = page_without_annotations(document, number)
        for box, caption in _figure_boxes(page)[: MAX_FIGURES - len(figures)]:
            zoom = min(_LONG_SIDE_PIXELS / max(box.width, box.height), 4)
            picture = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=box * page.rotation_matrix)
            png = base64.b64encode(picture.tobytes("png")).decode()
            figures.append(Figure(number, [round(edge) for edge in (box.x0, box.y0, box.x1, box.y1)], caption, png))
    return figures


def _figure_boxes(page: pymupdf.Page) -> list[tuple[pymupdf.Rect, str]]:
    """Each figure's box and printed caption. A caption takes the graphics that are nearest to it."""
    blocks = ((pymupdf.Rect(block[:4]), one_line(block[4])) for block in page.get_text("blocks"))
    captions = [(box, text) for box, text in blocks if _is_caption(text)]
    images = [pymupdf.Rect(image["bbox"]) for image in page.get_image_info()]
    if not captions:
        # `abs` of a rectangle is its area.
        page_area = abs(page.rect)
        return [(box, "") for box in images if _MIN_PAGE_SHARE * page_area < abs(box) < _MAX_PAGE_SHARE * page_area]
    boxes: dict[int, pymupdf.Rect] = {}
    # Logos and page numbers sit in the margins.
    body = page.cropbox + pymupdf.Rect(0, _MARGIN, 0, -_MARGIN)
    graphics = (box for box in (*images, *page.cluster_drawings()) if min(box.width, box.height) > 15)
    for graphic in filter(body.intersects, graphics):
        nearest = min(range(len(captions)), key=lambda index: _distance(graphic, captions[index][0]))
        boxes[nearest] = boxes.get(nearest, graphic) | graphic
    large = ((index, box) for index, box in sorted(boxes.items()) if min(box.width, box.height) > _SHORTEST_SIDE)
    # Axis labels are text, just outside the graphics.
    return [(box + pymupdf.Rect(-20, -10, 20, 16), captions[index][1]) for index, box in large]


def _is_caption(text: str) -> bool:
    """Whether the text begins with a figure's label, other than in a sentence such as `Figure 2 shows`."""
    label = _CAPTION.match(text)
    return bool(label and not re.match(r"[a-z)]|,| [a-z]", text[label.end() :]))


def _distance(graphic: pymupdf.Rect, caption: pymupdf.Rect) -> float:
    """How far a graphic is from a caption, given that a caption is most often below it in the same column."""
    sideways = max(graphic.x0 - caption.x1, caption.x0 - graphic.x1, 0)
    below = max(caption.y0 - graphic.y1, 0)
    above = max(graphic.y0 - caption.y1, 0)
    return float(20 * sideways + below + 10 * above)
