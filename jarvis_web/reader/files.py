"""Choosing the PDF to show for a document, or saying why there is none."""

import os
from dataclasses import dataclass

from jarvis_core.home.files import stamp_of
from jarvis_core.model.documents import Document


@dataclass(frozen=True)
class PdfFile:
    path: str
    size: int
    version: str
    """Changes whenever the file does, so that a reader never joins parts of two versions."""


def find_pdf(document: Document, preferred: str | None = None) -> PdfFile | None:
    """A readable PDF among the document's own files: `preferred` if that is one of them, and never another file."""
    for path in sorted(_pdf_paths(document), key=lambda path: (path != preferred, path != document.source)):
        if os.path.isfile(path) and os.access(path, os.R_OK):
            status = os.stat(path)
            return PdfFile(path, status.st_size, stamp_of(status))
    return None


def why_no_pdf(document: Document) -> str | None:
    """What became of the PDF of a document for which `find_pdf` finds none, or None if it never had one."""
    paths = _pdf_paths(document) or document.missing_files
    if not paths:
        return None
    name = os.path.basename(paths[0])
    if os.path.exists(paths[0]):
        return f"Jarvis is not allowed to read {name}. Check the file's permissions."
    return f"{name} has been moved or deleted, or its drive is not connected. If you moved it, sync to find it again."


def _pdf_paths(document: Document) -> list[str]:
    return [path for path in document.files if path.lower().endswith(".pdf")]
