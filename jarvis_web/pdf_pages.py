"""A PDF's page as a picture, with the places of a passage on it. PyMuPDF runs in a worker that can be killed."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from jarvis_core.errors import JarvisError
from jarvis_core.process.workers import Crash, J, R, Workers, time_limit
from jarvis_core.text.strings import squash

_TIME_LIMIT_SECONDS = 30
_MAX_WIDTH_PIXELS = 1400
_MAX_HEIGHT_PIXELS = 4000
_RUN_LETTERS = 24


@dataclass(frozen=True)
class PageImage:
    image: str
    pages: int
    text: str
    marks: list[list[float]]
    """The boxes around the passage. Each is its left, top, width and height, as shares of the page."""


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

    def run(self, task: Callable[[J], R], job: J) -> R | Crash:
        """Do other work that opens a PDF, in the same worker."""
        return self._workers.run_one(task, job)

    def close(self) -> None:
        self._workers.close()


def marked_words(words: list[str], passage: str) -> list[bool]:
    """For each word of a page, whether it belongs to the passage.

    If the passage is not on the page in one piece, a word belongs to it when the run of letters that begins or ends
    with that word occurs in the passage. The order of the page's columns then does not matter.
    """
    squashed_words = [squash(word) for word in words]
    page = "".join(squashed_words)
    wanted = squash(passage)
    if not wanted:
        return [False for _ in words]
    ends = accumulate(len(word) for word in squashed_words)
    spans = [(end - len(word), end) for word, end in zip(squashed_words, ends, strict=True)]
    position = page.find(wanted)
    if position >= 0:
        return [start < position + len(wanted) and end > position for start, end in spans]

    run_length = min(_RUN_LETTERS, len(wanted))

    def is_in_passage(start: int, end: int) -> bool:
        runs = (page[start : start + run_length], page[max(end - run_length, 0) : end])
        return any(len(run) == run_length and run in wanted for run in runs)

    return [is_in_passage(start, end) for start, end in spans]


@dataclass(frozen=True)
class _PageJob:
    path: str
    number: int
    passage: str


def _draw(job: _PageJob) -> PageImage:
    import pymupdf

    with time_limit(_TIME_LIMIT_SECONDS), pymupdf.open(job.path, filetype="pdf") as document:
        page = document[job.number - 1]
        zoom = min(_MAX_WIDTH_PIXELS / page.rect.width, _MAX_HEIGHT_PIXELS / page.rect.height)
        png = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).tobytes("png")
        return PageImage(
            image=f"data:image/png;base64,{base64.b64encode(png).decode()}",
            pages=len(document),
            text=page.get_text(),
            marks=_passage_boxes(page, job.passage),
        )


def _passage_boxes(page: Any, passage: str) -> list[list[float]]:
    """One box for each line of the page that holds words of the passage, in the form of `PageImage.marks`."""
    import pymupdf

    words = page.get_text("words")
    texts = [text for _, _, _, _, text, *_ in words]
    box_by_line: dict[tuple[int, int], Any] = {}
    for word, is_marked in zip(words, marked_words(texts, passage), strict=True):
        if is_marked:
            left, top, right, bottom, _, block, line, *_ = word
            box = pymupdf.Rect(left, top, right, bottom) * page.rotation_matrix
            box_by_line[block, line] = box_by_line.get((block, line), box) | box
    width = page.rect.width
    height = page.rect.height
    return [[box.x0 / width, box.y0 / height, box.width / width, box.height / height] for box in box_by_line.values()]
