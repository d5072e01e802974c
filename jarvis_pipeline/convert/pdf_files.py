"""Opening a PDF, and saying why when it cannot be used."""

import re
from contextlib import suppress
from functools import lru_cache

import pymupdf

from jarvis_core.errors import UnreadableError
from jarvis_pipeline.convert.unchanged import read_unchanged

MAX_PAGES = 20_000
_BROKEN_STREAM = re.compile("read error|premature end|not a stream|cannot load (?:object|content)|zlib error")
# Some programs end a whole stream without its checksum, or with a wrong one.
_UNFINISHED_STREAM = re.compile("premature end|ignoring zlib error")
_CLOSING_OPERATORS = (b"Q", b"ET", b"EMC")
_BROKEN_SYNTAX = re.compile("syntax error|unknown keyword")


def open_pdf(data: bytes) -> pymupdf.Document:
    if not data.strip():
        raise UnreadableError("it is empty. Download or copy it again.")
    if b"%PDF-" not in data[:1024]:
        web_page = b"<html" in data[:4096].lower() or b"<!doctype html" in data[:4096].lower()
        kind = "a web page, not a PDF" if web_page else "not a PDF"
        raise UnreadableError(f"it is {kind}. Download it again or rename it.")
    # PyMuPDF would repair it and silently give part of the text.
    truncated = UnreadableError("it is truncated. Download or copy it again.")
    unfinished = data.rfind(b"%%EOF") < max(data.rfind(b"endobj"), 0) and b"startxref" not in data[-64:]
    try:
        document = pymupdf.open(stream=data, filetype="pdf")
    except RuntimeError:
        raise (truncated if unfinished else UnreadableError("it is a damaged PDF. Download it again.")) from None
    if document.needs_pass:
        raise UnreadableError("it is encrypted. Save a copy without the password.")
    if unfinished and document.is_repaired:
        raise truncated
    if document.page_count > MAX_PAGES:
        raise UnreadableError(f"it has more than {MAX_PAGES:,} pages. Split it.")
    return document


@lru_cache(maxsize=1)
def open_unchanged(path: str, key: str) -> pymupdf.Document:
    """Open a PDF that still has the content of `key`. The last one stays open, for the jobs on its other pages."""
    # MuPDF would keep the last file's fonts and images, up to 256 MB.
    pymupdf.TOOLS.store_shrink(100)
    return open_pdf(read_unchanged(path, key))


def is_damaged(page: pymupdf.Page, warnings: str, *, has_text: bool) -> bool:
    """Whether a page's content breaks off. MuPDF raises no error for that, and only gives `warnings` as it reads."""
    if not has_text and _BROKEN_SYNTAX.search(warnings):
        return True
    if not _BROKEN_STREAM.search(warnings):
        return False
    # A damaged font gives the same warnings and loses no text, so the content is read again by itself.
    content = b""
    with suppress(RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase):
        content = page.read_contents()
    own_warnings = pymupdf.TOOLS.mupdf_warnings()
    if _BROKEN_STREAM.search(_UNFINISHED_STREAM.sub("", own_warnings)):
        return True
    if _UNFINISHED_STREAM.search(own_warnings):
        return not content.rstrip().endswith(_CLOSING_OPERATORS)
    return not has_text


def page_without_annotations(document: pymupdf.Document, number: int) -> pymupdf.Page:
    """The page without its annotations, whose text would read as the paper's own. Only our copy in memory changes."""
    page: pymupdf.Page = document[number - 1]
    annotation = page.first_annot
    while annotation:
        page.delete_annot(annotation)
        annotation = page.first_annot
    return page
