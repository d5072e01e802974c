"""Reading a scanned page, with the `ocr` extra."""

from functools import cache
from typing import Any

import numpy as np
import pymupdf

from jarvis_pipeline.convert.formats.pdf import paragraphs
from jarvis_pipeline.convert.hyphens import vocabulary

_LONG_SIDE = 1800
_Line = tuple[float, float, float, float, str]


def ocr_text(page: pymupdf.Page) -> str:
    zoom = _LONG_SIDE / max(page.rect.width, page.rect.height)
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csRGB)
    found = _engine()(np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w, 3), use_cls=False)
    if not found.txts:
        return ""
    lines = [(*box.min(axis=0), *box.max(axis=0), text) for box, text in zip(found.boxes, found.txts, strict=True)]
    texts = [line[4].strip() for line in reading_order(lines)]
    return paragraphs(texts, vocabulary("\n".join(texts)))


def reading_order(lines: list[_Line]) -> list[_Line]:
    """Cut the page at a gutter if it has one, else at its widest horizontal gap, and order each part the same way."""
    if len(lines) < 2:
        return lines
    for axis in (0, 1):
        ordered = sorted(lines, key=lambda line: line[axis])
        starts, ends = (np.array([line[side] for line in ordered], dtype=float) for side in (axis, axis + 2))
        gaps = starts[1:] - np.maximum.accumulate(ends)[:-1]
        if gaps.max() > 0:
            cut = int(gaps.argmax()) + 1
            return reading_order(ordered[:cut]) + reading_order(ordered[cut:])
    return sorted(lines, key=lambda line: line[1] + line[3])


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})
