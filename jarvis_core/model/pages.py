"""How a page is named to a person. `page` counts the PDF's pages from 1, and `label` is what is printed on it."""

from jarvis_core.model.documents import Document
from jarvis_core.text.strings import one_line


def page_label(document: Document, page: int | None, file: str | None = None) -> str | None:
    """What is printed on this page of the document, or None if that is not known.

    The labels are those of its own source. Another `file` of it, such as a preprint, may have other pages.
    """
    if file not in (None, document.source) or page is None or not 1 <= page <= len(document.page_labels):
        return None
    return document.page_labels[page - 1] or None


def page_name(page: int | None, label: str | None) -> str:
    """`page 2` or, where something else is printed on it, `page 366 (PDF page 2)`. Empty where there is no page."""
    if not page:
        return ""
    return f"page {one_line(label)} (PDF page {page})" if label and label != str(page) else f"page {page}"
