"""Finding where marks belong in a PDF that is not the one they were made on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from jarvis_core.model.marks import Box, Mark
from jarvis_core.process.workers import time_limit
from jarvis_core.text.anchors import Anchor, Place, find_anchor, letters, occurrences
from jarvis_core.text.passages import find_passage, unnumbered_letters
from jarvis_web.marks.anchoring import TIME_LIMIT_SECONDS, picture_of
from jarvis_web.marks.page_letters import PageLetters

# As a share of the page: about a point.
_SAME_PLACE = 0.002


@dataclass(frozen=True)
class Placement:
    state: Literal["placed", "moved", "lost"]
    boxes: list[Box]


LOST = Placement("lost", [])


@dataclass(frozen=True)
class OldMarks:
    path: str
    marks: list[Mark]


def placements(job: OldMarks) -> list[Placement]:
    import pymupdf

    with time_limit(TIME_LIMIT_SECONDS), pymupdf.open(job.path, filetype="pdf") as document:
        pdf = _ChangedPdf(document)
        return [pdf.place(mark) for mark in job.marks]


class _ChangedPdf:
    def __init__(self, document: Any) -> None:
        self._document = document
        self._pages: dict[int, PageLetters] = {}

    def place(self, mark: Mark) -> Placement:
        if self._is_as_it_was(mark):
            return Placement("placed", mark.boxes)
        places = [self._find(anchor) for anchor in mark.anchors]
        found = [place for place in places if place]
        if not found or len(found) < len(places):
            return self._place_by_text(mark)
        if mark.is_beside:
            return _shifted(mark, self._page(found[0].page).letters[found[0].start].box)
        boxes = []
        for anchor, place in zip(mark.anchors, found, strict=True):
            boxes += self._page(place.page).line_boxes(range(place.start, place.start + len(anchor.words)))
        return Placement("moved", boxes)

    def _place_by_text(self, mark: Mark) -> Placement:
        """Find a mark whose lines have other numbers now, or that a page break has cut."""
        boxes = []
        for part in find_passage(mark.text, [unnumbered_letters(text) for text in self._plain_texts]):
            page = self._page(part.page)
            for span in page.spans_without_line_numbers(part.span):
                boxes += page.line_boxes(span)
        return Placement("moved", boxes) if boxes else LOST

    def _is_as_it_was(self, mark: Mark) -> bool:
        """Whether its boxes still cover the same thing, as when another program has only annotated the PDF."""
        numbers = sorted({box.page for box in mark.boxes})
        if numbers[-1] > len(self._document):
            return False
        if mark.picture:
            return mark.picture == picture_of([self._page(number) for number in numbers])
        anchors = zip(mark.anchors, mark.anchor_boxes, strict=True)
        return all(self._is_at(anchor, box, [] if mark.is_beside else mark.boxes) for anchor, box in anchors)

    def _is_at(self, anchor: Anchor, first_box: Box, boxes: list[Box]) -> bool:
        """Whether the words begin where they did and, if `boxes` are given, have not been wrapped out of them."""
        page = self._page(anchor.page)
        on_page = [box for box in boxes if box.page == anchor.page]
        for start in occurrences(anchor.words, page.text):
            first = page.letters[start].box
            last = page.letters[start + len(anchor.words) - 1]
            if abs(first.left - first_box.left) + abs(first.top - first_box.top) < _SAME_PLACE:
                return min((last.offset_from(box) for box in on_page), default=0) < 2 * last.box.width + _SAME_PLACE
        return False

    def _find(self, anchor: Anchor) -> Place | None:
        # A letter's box costs far more than its character, so only pages that have the words are read in full.
        pages = [
            self._page(number).text if anchor.words in text else ""
            for number, text in enumerate(self._quick_letters, 1)
        ]
        return find_anchor(anchor, pages)

    @cached_property
    def _quick_letters(self) -> list[str]:
        return [letters(text) for text in self._plain_texts]

    @cached_property
    def _plain_texts(self) -> list[str]:
        return [PageLetters(self._document, number).plain_text for number in range(1, len(self._document) + 1)]

    def _page(self, number: int) -> PageLetters:
        if number not in self._pages:
            self._pages[number] = PageLetters(self._document, number)
        return self._pages[number]


def _shifted(mark: Mark, now: Box) -> Placement:
    """The mark, moved as far as the words beside it have."""
    before = mark.anchor_boxes[0]
    boxes = []
    for box in mark.boxes:
        left = min(max(box.left + now.left - before.left, 0), 1 - box.width)
        top = min(max(box.top + now.top - before.top, 0), 1 - box.height)
        boxes.append(replace(box, page=box.page + now.page - before.page, left=left, top=top))
    return Placement("moved", boxes)
