"""The quick read of a PDF: plain text by page, without running heads and feet."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

import pymupdf

from jarvis_core.errors import UnreadableError
from jarvis_core.process.workers import time_limit
from jarvis_core.text.hyphens import vocabulary
from jarvis_core.text.strings import counted, printable, squash
from jarvis_pipeline.convert.metadata.outline import outline, read_bookmarks
from jarvis_pipeline.convert.metadata.page_labels import declared_labels, page_labels
from jarvis_pipeline.convert.metadata.paper import has_cover_sheet, paper_metadata
from jarvis_pipeline.convert.metadata.paper_text import PaperText
from jarvis_pipeline.convert.metadata.styled_headings import PageStyles, page_styles
from jarvis_pipeline.convert.metadata.supplements import is_supplement
from jarvis_pipeline.convert.page_text.cleaning import clean_page
from jarvis_pipeline.convert.page_text.passages import Typist
from jarvis_pipeline.convert.pdf_files import is_damaged, open_pdf, page_without_annotations
from jarvis_pipeline.convert.plain_text import in_drawn_order, paragraphs
from jarvis_pipeline.convert.printed.page import MARGIN, PrintedPage, printed_page
from jarvis_pipeline.store.keys import key_of, number_key
from jarvis_pipeline.store.tables.readings import Reading

PAGE_SECONDS = 20
METADATA_STEP = 0
NAVIGATION_STEP = -1
"""The step that reads the bookmarks and page labels."""
# Repeated text between `MARGIN` and this is dropped only if layout analysis agrees.
_EDGE = 0.16
_SPARSE_PAGE_CHARACTERS = 300
_MAX_STYLED_PAGES = 1000


@dataclass(frozen=True)
class Block:
    text: str
    inset: float
    """How far into the page it reaches from the nearest edge, as a share of the page."""
    is_head_or_foot: bool = field(default=False, compare=False)
    """Whether it is near the top or the bottom edge."""

    @property
    def signature(self) -> str | None:
        """The text without its numbers, by which a running head is known on other pages. None away from the edges."""
        near_edge = self.inset < _EDGE and len(self.text) < 400
        return squash(re.sub(r"\b\d+\b", "", self.text)) if near_edge else None


@dataclass(frozen=True)
class RawPage:
    blocks: list[Block] = field(default_factory=list)
    picture: str | None = None
    """A hash of what is drawn, where that may be a picture of text."""
    annotated: bool = False
    damaged: bool = False
    """Whether its content breaks off, so that some or all of its text is missing."""
    styles: PageStyles = field(default_factory=PageStyles)
    printed: PrintedPage | None = None

    @property
    def head_and_foot(self) -> list[str]:
        return [block.text for block in self.blocks if block.is_head_or_foot and len(block.text) < 400]

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks)


def read(data: bytes, skip: Collection[int], begin: Callable[[int], None]) -> Reading:
    """Read a PDF's plain text and metadata.

    `begin` is called before each step with a page's number, METADATA_STEP or NAVIGATION_STEP. The steps in `skip` have
    hung or crashed before, and are left out.
    """
    with time_limit(3 * PAGE_SECONDS):
        document = open_pdf(data)
    begin(NAVIGATION_STEP)
    with time_limit(PAGE_SECONDS):
        bookmarks = [] if NAVIGATION_STEP in skip else read_bookmarks(document)
        own_labels = [] if NAVIGATION_STEP in skip else declared_labels(document)
    pages = _raw_pages(document, skip, begin, with_styles=not bookmarks)
    full_texts = [page.text for page in pages]
    known_words = vocabulary("\n".join(full_texts))
    texts, margins = _without_running_text(pages, known_words)
    keys, scanned = _page_keys(pages, texts)
    annotated = any(page.annotated for page in pages)
    if not any(keys) and not annotated:
        has_damage = any(page.damaged for page in pages)
        raise UnreadableError("its pages cannot be read. Download it again." if has_damage else "it has no text.")
    reading = Reading(
        text_key=_text_key(keys, margins, data),
        warnings=_damage_warnings(pages),
        page_keys=keys,
        scanned=scanned,
        annotated=annotated,
        texts=texts,
        margins=margins,
    )
    if METADATA_STEP in skip:
        return reading
    begin(METADATA_STEP)
    typist = Typist(known_words)
    reading = replace(reading, mended=[_mended(*parts, typist) for parts in zip(pages, texts, margins, strict=True)])
    with time_limit(PAGE_SECONDS):
        edges = [page.head_and_foot for page in pages]
        labels = page_labels(own_labels, edges, has_cover=has_cover_sheet(full_texts[0]))
        paper = PaperText(full_texts, margins, edges, labels, known_words)
        reading = replace(reading, metadata=paper_metadata(document, paper), page_labels=labels)
        reading = replace(reading, outline=outline(bookmarks, [page.styles for page in pages], paper, reading.title))
        return _as_supplement(reading) if is_supplement(reading.title, full_texts, labels) else reading


def _as_supplement(reading: Reading) -> Reading:
    """Mark the reading as a supplement's. Any venue and pages that it prints are its paper's, and are dropped."""
    metadata = [replace(found, bibliography=[]) for found in reading.metadata]
    return replace(reading, is_supplement=True, metadata=metadata)


def _page_keys(pages: list[RawPage], texts: list[str]) -> tuple[list[int], list[int]]:
    """Return each page's key, and the numbers of the pages that are scans."""
    keys = []
    scanned = []
    for number, (page, text) in enumerate(zip(pages, texts, strict=True), 1):
        is_scanned = page.picture and len(text) < 100
        if is_scanned:
            scanned.append(number)
        keys.append(_page_key(text, page.picture if is_scanned else None))
    return keys, scanned


def _damage_warnings(pages: list[RawPage]) -> list[str]:
    damaged = {number: page for number, page in enumerate(pages, 1) if page.damaged}
    lost = [number for number, page in damaged.items() if not page.blocks]
    cut_short = [number for number, page in damaged.items() if page.blocks]
    return [
        f"{counted(len(numbers), 'page')} {what} ({', '.join(map(str, numbers[:20]))})."
        for numbers, what in ((lost, "could not be read"), (cut_short, "could be read only in part"))
        if numbers
    ]


def _raw_pages(
    document: pymupdf.Document, skip: Collection[int], begin: Callable[[int], None], *, with_styles: bool
) -> list[RawPage]:
    """Return every page. One that cannot be read is empty, and marked as damaged."""
    pages = []
    for number in range(1, document.page_count + 1):
        begin(number)
        wants_styles = with_styles and number <= _MAX_STYLED_PAGES
        page = None if number in skip else _raw_page(document, number, with_styles=wants_styles)
        pages.append(page or RawPage(damaged=True))
    return pages


def _raw_page(document: pymupdf.Document, number: int, *, with_styles: bool) -> RawPage | None:
    try:
        with time_limit(PAGE_SECONDS):
            annotated = document[number - 1].first_annot is not None
            page = page_without_annotations(document, number)
            pymupdf.TOOLS.mupdf_warnings(reset=True)
            text_page = page.get_textpage(flags=pymupdf.TEXT_MEDIABOX_CLIP)
            blocks = _blocks(page, text_page)
            damaged = is_damaged(page, pymupdf.TOOLS.mupdf_warnings(), has_text=bool(blocks))
            length = sum(len(block.text) for block in blocks)
            picture = _picture_hash(page, length) if length < _SPARSE_PAGE_CHARACTERS else None
            styles = page_styles(text_page) if with_styles else PageStyles()
            printed = printed_page(page, text_page) if number <= _MAX_STYLED_PAGES else None
            return RawPage(blocks, picture, annotated, damaged, styles, printed)
    except (RuntimeError, ValueError, IndexError, pymupdf.mupdf.FzErrorBase):
        return None


def _blocks(page: pymupdf.Page, text_page: pymupdf.TextPage) -> list[Block]:
    width = max(page.cropbox.width, 1)
    height = max(page.cropbox.height, 1)
    blocks = []
    for x0, y0, x1, y1, text, *_ in page.get_text("blocks", textpage=text_page):
        # A font with no character map gives nothing but U+FFFD.
        if text.strip() and 2 * text.count("\ufffd") < len("".join(text.split())):
            vertical_inset = min(y1 / height, 1 - y0 / height)
            inset = min(vertical_inset, 1.4 * min(x1, width - x0) / width)
            blocks.append(Block(printable(text).strip(), inset, is_head_or_foot=vertical_inset < _EDGE))
    return blocks


def _picture_hash(page: pymupdf.Page, text_length: int) -> str | None:
    """Hash what is drawn on a page, if images cover most of it, or it has no text but images or many drawings."""
    images = page.get_image_info()
    is_covered = sum(abs(pymupdf.Rect(image["bbox"])) for image in images) > 0.5 * abs(page.rect)
    may_be_scan = is_covered or (not text_length and (images or len(page.read_contents()) > 2000))
    if not may_be_scan:
        return None
    streams = [page.parent.xref_stream_raw(image[0]) or b"" for image in page.get_images()] or [page.read_contents()]
    return hashlib.sha256(b"".join(streams)).hexdigest()


def _without_running_text(pages: list[RawPage], known_words: set[str]) -> tuple[list[str], list[str]]:
    """Return each page's text without its running heads and feet, and each page's repeated text."""
    signatures_by_page = []
    page_counts: Counter[str | None] = Counter()
    for page in pages:
        signatures = [block.signature for block in page.blocks]
        signatures_by_page.append(signatures)
        page_counts.update(set(signatures) - {None})
    min_pages = 2 if len(pages) <= 5 else 3
    texts = []
    margins = []
    for page, signatures in zip(pages, signatures_by_page, strict=True):
        signed_blocks = zip(page.blocks, signatures, strict=True)
        repeated = [block for block, signature in signed_blocks if page_counts[signature] >= min_pages]
        body = [block for block in page.blocks if block.inset >= MARGIN or block not in repeated]
        if not body and not page.picture:
            body = page.blocks
        texts.append(paragraphs([block.text for block in body], known_words))
        margins.append("\n".join(block.text for block in repeated))
    return texts, margins


def _mended(page: RawPage, text: str, margins: str, typist: Typist) -> str:
    """The page's text without line numbers and the like, or nothing where it has no such fault."""
    if not page.printed:
        return ""
    with time_limit(PAGE_SECONDS):
        mended = in_drawn_order(clean_page(page.printed, margins).page.lines, typist)
    return "" if mended.split() == text.split() else mended


def _text_key(page_keys: list[int], margins: list[str], data: bytes) -> str:
    if not any(page_keys):
        # Files with no text are told apart by their bytes.
        return key_of(page_keys, hashlib.sha256(data).digest())
    # Running text counts, because two forms may differ in nothing else.
    return key_of(page_keys, [squash(margin) for margin in margins])


def _page_key(text: str, picture: str | None) -> int:
    """A page's key, or 0 if it is blank. It ignores spacing and hyphens, which a PDF reader's re-saving can change."""
    content = re.sub(r"[\s#‐-]+", "", unicodedata.normalize("NFKC", text))
    return number_key(content, picture) if content or picture else 0
