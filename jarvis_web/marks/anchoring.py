"""Recording which words a new mark lies on."""

from dataclasses import dataclass, replace

from jarvis_core.home.files import checksum_of
from jarvis_core.model.marks import Box, Mark
from jarvis_core.process.workers import time_limit
from jarvis_core.text.anchors import anchor_at, letters, occurrences
from jarvis_core.text.hyphens import unwrap, vocabulary
from jarvis_core.text.strings import coverage, without_ligatures
from jarvis_web.marks.page_letters import PageLetters

TIME_LIMIT_SECONDS = 60
_NEAREST_LETTERS = 40
_MAX_GAP_LETTERS = 2
# The browser and MuPDF order the parts of a formula or a table differently, so only a gross difference counts.
_MIN_AGREEMENT = 0.25
_MIN_COMPARED_LETTERS = 12


@dataclass(frozen=True)
class NewMark:
    path: str
    mark: Mark


@dataclass(frozen=True)
class _Run:
    page: PageLetters
    span: range


def anchored(job: NewMark) -> Mark | None:
    """The mark with its anchors and its text tidied. None if the PDF does not have that text under its boxes."""
    import pymupdf

    mark = job.mark
    with time_limit(TIME_LIMIT_SECONDS), pymupdf.open(job.path, filetype="pdf") as document:
        numbers = sorted({box.page for box in mark.boxes})
        if numbers[-1] > len(document):
            return None
        pages = [PageLetters(document, number) for number in numbers]
        wanted = letters(mark.text)
        covered = [run for page in pages for run in _covered_runs(page, mark.boxes, wanted)] if wanted else []
        if _is_other_text(wanted, covered, pages):
            return None
        runs = covered or _nearest_run(pages[0], mark.boxes[0])
        known_words = vocabulary("\n".join(page.plain_text for page in pages))
        return replace(
            mark,
            text=unwrap(without_ligatures(mark.text), known_words),
            order=runs[0].page.letters[runs[0].span.start].order if runs else round(mark.boxes[0].top * 1000),
            anchors=[anchor_at(run.page.number, run.page.text, run.span) for run in runs],
            anchor_boxes=[run.page.letters[run.span.start].box for run in runs],
            is_beside=not covered,
            picture="" if runs else picture_of(pages),
        )


def picture_of(pages: list[PageLetters]) -> str:
    return checksum_of(" ".join(page.picture() for page in pages).encode())


def _covered_runs(page: PageLetters, boxes: list[Box], wanted: str) -> list[_Run]:
    """The runs of letters under the boxes. A browser's boxes can be a few letters out, so its text goes first."""
    on_page = [box for box in boxes if box.page == page.number]
    covered = [
        index for index, letter in enumerate(page.letters) if any(letter.offset_from(box) == 0 for box in on_page)
    ]
    if not covered:
        return []
    for start in sorted(occurrences(wanted, page.text), key=lambda start: abs(start - covered[0])):
        if start <= covered[-1] and start + len(wanted) > covered[0]:
            return [_Run(page, range(start, start + len(wanted)))]
    spans = [range(covered[0], covered[0] + 1)]
    for index in covered[1:]:
        if index - spans[-1].stop <= _MAX_GAP_LETTERS:
            spans[-1] = range(spans[-1].start, index + 1)
        else:
            spans.append(range(index, index + 1))
    return [_Run(page, span) for span in spans]


def _nearest_run(page: PageLetters, box: Box) -> list[_Run]:
    """The letters that begin at the one nearest to the box, or none on a page without text."""
    if not page.letters:
        return []
    nearest = min(range(len(page.letters)), key=lambda index: page.letters[index].offset_from(box))
    start = max(min(nearest, len(page.letters) - _NEAREST_LETTERS), 0)
    return [_Run(page, range(start, min(start + _NEAREST_LETTERS, len(page.letters))))]


def _is_other_text(wanted: str, covered: list[_Run], pages: list[PageLetters]) -> bool:
    """Whether the selected text is not what lies under the boxes, as when the PDF was replaced while it was open."""
    is_readable = any(page.letters for page in pages) and all("\ufffd" not in page.plain_text for page in pages)
    if len(wanted) < _MIN_COMPARED_LETTERS or not is_readable:
        return False
    under = "".join(run.page.text[run.span.start : run.span.stop] for run in covered)
    # The two also disagree on the order of right-to-left scripts.
    return max(coverage(wanted, text, width=5) for text in (under, under[::-1])) < _MIN_AGREEMENT
