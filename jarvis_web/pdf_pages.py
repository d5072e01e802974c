"""A PDF's page as a picture, with the places of a passage on it. PyMuPDF runs in a worker that can be killed."""

import base64
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from jarvis_core.errors import JarvisError
from jarvis_core.process.workers import Crash, Workers, time_limit
from jarvis_core.text.strings import squash

_SECONDS = 30
_WIDTH, _HEIGHT = 1400, 4000
_RUN = 24


@dataclass(frozen=True)
class PageImage:
    image: str
    pages: int
    text: str
    marks: list[list[float]]
    """Left, top, width and height, as shares of the page."""


class PageRenderer:
    def __init__(self) -> None:
        self._workers = Workers(1)
        # A worker dies with the thread that started it, so that must not be a request's.
        self._workers.run_one(str, "")

    def page(self, path: str, number: int, passage: str = "") -> PageImage:
        drawn = self._workers.run_one(_draw, _PageJob(path, number, passage))
        if isinstance(drawn, Crash):
            raise JarvisError(f"Page {number} could not be drawn: {drawn.reason}.")
        return drawn

    def close(self) -> None:
        self._workers.close()


def marked_words(words: list[str], passage: str) -> list[bool]:
    """A word is marked if the letters that begin or end at it occur in the passage, so that order does not matter."""
    letters, wanted = [squash(word) for word in words], squash(passage)
    page, ends, run = "".join(letters), list(accumulate(map(len, letters))), min(_RUN, len(wanted))
    spans = [(end - len(word), end) for word, end in zip(letters, ends, strict=True)]
    at = page.find(wanted)
    if at >= 0:
        return [bool(wanted) and start < at + len(wanted) and end > at for start, end in spans]

    def is_in_passage(piece: str) -> bool:
        return len(piece) == run and piece in wanted

    return [
        is_in_passage(page[start : start + run]) or is_in_passage(page[max(end - run, 0) : end]) for start, end in spans
    ]


@dataclass(frozen=True)
class _PageJob:
    path: str
    number: int
    passage: str


def _draw(job: _PageJob) -> PageImage:
    import pymupdf

    with time_limit(_SECONDS), pymupdf.open(job.path, filetype="pdf") as document:
        page = document[job.number - 1]
        size, words = page.rect, page.get_text("words")
        zoom = min(_WIDTH / size.width, _HEIGHT / size.height)
        picture = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).tobytes("png")
        lines: dict[tuple[int, int], Any] = {}
        for word, is_marked in zip(words, marked_words([word[4] for word in words], job.passage), strict=True):
            if is_marked:
                box = pymupdf.Rect(word[:4]) * page.rotation_matrix
                lines[word[5:7]] = lines.get(word[5:7], box) | box
        marks = [
            [b.x0 / size.width, b.y0 / size.height, b.width / size.width, b.height / size.height]
            for b in lines.values()
        ]
        return PageImage(
            f"data:image/png;base64,{base64.b64encode(picture).decode()}", len(document), page.get_text(), marks
        )
