"""Reading a scanned page, with the `ocr` extra."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray

from jarvis_core.text.hyphens import vocabulary
from jarvis_pipeline.convert.plain_text import paragraphs

_LONG_SIDE = 1800
_X = 0
_Y = 1


@dataclass(frozen=True)
class _Line:
    start: NDArray[Any]
    """The x and y of its top left corner."""
    end: NDArray[Any]
    """The x and y of its bottom right corner."""
    text: str


def ocr_text(page: pymupdf.Page) -> str:
    zoom = _LONG_SIDE / max(page.rect.width, page.rect.height)
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csRGB)
    image = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w, 3)
    found = _engine()(image, use_cls=False)
    if not found.txts:
        return ""
    lines = [_Line(box.min(axis=0), box.max(axis=0), text) for box, text in zip(found.boxes, found.txts, strict=True)]
    texts = [line.text.strip() for line in reading_order(lines)]
    return paragraphs(texts, vocabulary("\n".join(texts)))


def reading_order(lines: list[_Line]) -> list[_Line]:
    """Cut the page at a gutter if it has one, else at its widest horizontal gap, and order each part the same way."""
    if len(lines) < 2:
        return lines
    for axis in (_X, _Y):
        ordered = sorted(lines, key=lambda line: line.start[axis])
        starts = np.array([line.start[axis] for line in ordered], dtype=float)
        ends = np.array([line.end[axis] for line in ordered], dtype=float)
        gaps = starts[1:] - np.maximum.accumulate(ends)[:-1]
        if gaps.max() > 0:
            cut = int(gaps.argmax()) + 1
            return reading_order(ordered[:cut]) + reading_order(ordered[cut:])
    return sorted(lines, key=lambda line: line.start[_Y] + line.end[_Y])


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})
