"""The PDF that marks are shown on, as it is on the disk now."""

import hashlib
from functools import lru_cache

from jarvis_core.model.marks import Mark
from jarvis_core.process.workers import Crash
from jarvis_web.marks.placement import OldMarks, Placement, placements
from jarvis_web.pdf_pages import PageRenderer
from jarvis_web.reader.files import PdfFile

_PDFS_REMEMBERED = 64


@lru_cache(maxsize=_PDFS_REMEMBERED)
def file_hash(pdf: PdfFile) -> str:
    with open(pdf.path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def places_in(pdf: PdfFile, marks: list[Mark], renderer: PageRenderer) -> dict[str, Placement]:
    """Where each mark is in the PDF, by its id. One that had to be searched for is absent if the PDF cannot be read."""
    known = _known_places(pdf)
    known |= {mark.id: Placement("placed", mark.boxes) for mark in marks if mark.file_hash == file_hash(pdf)}
    unplaced = [mark for mark in marks if mark.id not in known]
    if unplaced:
        searched = renderer.run(placements, OldMarks(pdf.path, unplaced))
        if not isinstance(searched, Crash):
            known |= {mark.id: placement for mark, placement in zip(unplaced, searched, strict=True)}
    return {mark.id: known[mark.id] for mark in marks if mark.id in known}


@lru_cache(maxsize=_PDFS_REMEMBERED)
def _known_places(pdf: PdfFile) -> dict[str, Placement]:
    """The places found so far in this version of the file, to which the caller adds."""
    return {}
