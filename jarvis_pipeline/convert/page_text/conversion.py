"""Converting one page, with the layout model only if the page needs it."""

import re

import pymupdf

from jarvis_core.text.hyphens import vocabulary
from jarvis_pipeline.convert.layout import assemble, layout_regions
from jarvis_pipeline.convert.page_text.cleaning import clean_page
from jarvis_pipeline.convert.page_text.passages import Typist, with_broken_words_joined
from jarvis_pipeline.convert.page_text.prose import has_graphics, prose_passages
from jarvis_pipeline.convert.page_text.regions import read_regions
from jarvis_pipeline.convert.plain_text import in_drawn_order
from jarvis_pipeline.convert.printed.page import printed_page

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
NO_TEXT = "\n"
"""The Markdown of a page that has nothing worth a chunk. An empty text would let its plain text stand."""


def page_markdown(page: pymupdf.Page, plain: str, margins: str) -> str | None:
    """The page with headings and tables but no inline styles, or None if its plain text should stand.

    `plain` and `margins` are the page's text and its repeated text, from the quick read.
    """
    # Importing the layout model sets this, and a page must read the same before and after.
    pymupdf.TOOLS.unset_quad_corrections(True)
    is_first = page.number == 0
    page = _unrotated(page)
    clean = clean_page(printed_page(page), margins)
    if not clean.page.lines:
        return None
    typist = Typist(vocabulary(plain))
    lines = clean.page.lines
    if _runs_right_to_left(plain):
        return in_drawn_order(lines, typist) or None
    # A first page is rarely plain, with its title, byline and boxes.
    needs_model = is_first or has_graphics(page, clean.page)
    passages = None if needs_model else prose_passages(clean.page, typist)
    if passages is None:
        reading = read_regions(layout_regions(page), clean, typist)
        passages = reading.passages
        lines = reading.lines
    if not lines:
        # A document that is nothing but a chart can be found only by its labels.
        return None if is_first else NO_TEXT
    mended = in_drawn_order(lines, typist)
    boxes = [(passage.kind, passage.text) for passage in with_broken_words_joined(passages, typist)]
    return assemble(boxes, mended, margins) or mended or None


def _unrotated(page: pymupdf.Page) -> pymupdf.Page:
    """A copy of a rotated page, redrawn without rotation. The model would redraw the original, which others read."""
    if not page.rotation:
        return page
    copy = pymupdf.open()
    copy.insert_pdf(page.parent, from_page=page.number, to_page=page.number, links=False, annots=False)
    copy[0].remove_rotation()
    return copy[0]


def _runs_right_to_left(text: str) -> bool:
    """Both the model and the rules read columns, and the parts of a row, from the left."""
    return len(_RIGHT_TO_LEFT.findall(text)) > 0.3 * len(text)
