"""The quick read of a PDF: plain text by page, without running heads and feet."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import pymupdf

from jarvis_core.errors import UnreadableError
from jarvis_core.process.workers import time_limit
from jarvis_core.text.strings import counted, printable, squash
from jarvis_pipeline.convert import headings
from jarvis_pipeline.convert.hyphens import unwrap, vocabulary
from jarvis_pipeline.convert.metadata.paper import paper_metadata
from jarvis_pipeline.convert.pdf import bare_page, open_pdf
from jarvis_pipeline.store.keys import key_of, number_key
from jarvis_pipeline.store.tables.readings import Reading

PAGE_SECONDS = 20
METADATA_STEP = 0
# Repeated text this near an edge is dropped. Further in it is dropped only if layout analysis agrees.
_MARGIN, _EDGE = 0.085, 0.16
_SPARSE = 300


@dataclass(frozen=True)
class Block:
    text: str
    inset: float
    """How far into the page it reaches from the nearest edge, as a share of the page."""

    @property
    def signature(self) -> str | None:
        near_edge = self.inset < _EDGE and len(self.text) < 400
        return squash(re.sub(r"\b\d+\b", "", self.text)) if near_edge else None


@dataclass(frozen=True)
class RawPage:
    blocks: list[Block] = field(default_factory=list)
    picture: str | None = None
    """A hash of what is drawn, where that may be a picture of text."""
    annotated: bool = False


def read(data: bytes, skip: Collection[int], begin: Callable[[int], None]) -> Reading:
    """`begin` hears of each page, or METADATA_STEP, before it is read. Those in `skip` have hung or crashed before."""
    with time_limit(3 * PAGE_SECONDS):
        document = open_pdf(data)
    raw, lost = [], []
    for number in range(1, document.page_count + 1):
        begin(number)
        page = None if number in skip else _raw_page(document, number)
        raw.append(page or RawPage())
        lost += [number] * (page is None)
    full_texts = ["\n".join(block.text for block in page.blocks) for page in raw]
    known = vocabulary("\n".join(full_texts))
    texts, margins = _without_running_text(raw, known)
    scanned = [number for number, page in enumerate(raw, 1) if page.picture and len(texts[number - 1]) < 100]
    keys = [_page_key(text, raw[i].picture if i + 1 in scanned else None) for i, text in enumerate(texts)]
    if not any(keys) and not any(page.annotated for page in raw):
        raise UnreadableError("its pages cannot be read. Download it again." if lost else "it has no text.")
    begin(METADATA_STEP)
    with time_limit(PAGE_SECONDS):
        metadata = [] if METADATA_STEP in skip else paper_metadata(document, full_texts, margins, known)
    warning = f"{counted(len(lost), 'page')} could not be read ({', '.join(map(str, lost[:20]))})."
    return Reading(
        # Running text counts, because two forms may differ in nothing else. Files with no text are told apart by bytes.
        text_key=key_of(keys, [squash(margin) for margin in margins] if any(keys) else hashlib.sha256(data).digest()),
        metadata=metadata,
        warnings=[warning] * bool(lost),
        page_keys=keys,
        scanned=scanned,
        annotated=any(page.annotated for page in raw),
        texts=texts,
        margins=margins,
    )


def _raw_page(document: pymupdf.Document, number: int) -> RawPage | None:
    try:
        with time_limit(PAGE_SECONDS):
            annotated = document[number - 1].first_annot is not None
            page = bare_page(document, number)
            width, height = max(page.cropbox.width, 1), max(page.cropbox.height, 1)
            blocks = [
                Block(printable(text).strip(), min(y1 / height, 1 - y0 / height, 1.4 * min(x1, width - x0) / width))
                for x0, y0, x1, y1, text, *_ in page.get_text("blocks", flags=pymupdf.TEXT_MEDIABOX_CLIP)
                # A font with no character map gives nothing but U+FFFD.
                if text.strip() and 2 * text.count("\ufffd") < len("".join(text.split()))
            ]
            length = sum(len(block.text) for block in blocks)
            return RawPage(blocks, _picture(page, length) if length < _SPARSE else None, annotated)
    except (RuntimeError, ValueError, IndexError, pymupdf.mupdf.FzErrorBase):
        return None


def _picture(page: pymupdf.Page, text_length: int) -> str | None:
    images = page.get_image_info()
    covered = sum(abs(pymupdf.Rect(image["bbox"])) for image in images) > 0.5 * abs(page.rect)
    if not covered and (text_length or not (images or len(page.read_contents()) > 2000)):
        return None
    streams = [page.parent.xref_stream_raw(image[0]) or b"" for image in page.get_images()] or [page.read_contents()]
    return hashlib.sha256(b"".join(streams)).hexdigest()


def _without_running_text(pages: list[RawPage], known: set[str]) -> tuple[list[str], list[str]]:
    signatures = [[block.signature for block in page.blocks] for page in pages]
    counts = Counter(signature for page in signatures for signature in set(page) if signature is not None)
    enough = 2 if len(pages) <= 5 else 3
    texts, margins = [], []
    for page, marks in zip(pages, signatures, strict=True):
        repeated = [block for block, mark in zip(page.blocks, marks, strict=True) if counts[mark] >= enough]  # type: ignore[index]
        body = [block for block in page.blocks if block.inset >= _MARGIN or block not in repeated]
        texts.append(paragraphs([block.text for block in (body if body or page.picture else page.blocks)], known))
        margins.append("\n".join(block.text for block in repeated))
    return texts, margins


def paragraphs(blocks: list[str], known: set[str]) -> str:
    """Markdown from blocks of wrapped lines. Blocks that run on are joined: double spacing makes each line one."""
    joined: list[str] = []
    closed = True
    for block in blocks:
        first, _, rest = block.partition("\n")
        if re.fullmatch(r"[\d.]+", first.strip()) and rest:
            name, _, rest = rest.partition("\n")
            first = f"{first.strip()} {name}"
        if headings.looks_like_heading(first.strip(), alone=not rest):
            joined.append(f"{'#' * headings.level(first.strip())} {first.strip()}")
            block, closed = rest, True
        if block and not closed and (block[0].islower() or len(joined[-1].rpartition("\n")[2]) > 70):
            joined[-1] += f"\n{block}"
        elif block:
            joined.append(f"\\{block}" if block.startswith("#") else block)
        closed = not block or block[-1] in ".!?:。"
    return "\n\n".join(unwrap(paragraph, known) for paragraph in joined)


def _page_key(text: str, picture: str | None) -> int:
    """Blind to spacing and hyphens, which a PDF reader's re-saving can change."""
    content = re.sub(r"[\s#‐-]+", "", unicodedata.normalize("NFKC", text))
    return number_key(content, picture) if content or picture else 0
