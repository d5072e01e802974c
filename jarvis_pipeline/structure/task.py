"""What a worker does for one paper. The parsers are imported in the worker, and share one reading of the pages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from jarvis_core.process.workers import time_limit
from jarvis_pipeline.convert.tasks import FILE_SECONDS, Changed
from jarvis_pipeline.convert.unchanged import ChangedError
from jarvis_pipeline.store.tables.figures import FigureList
from jarvis_pipeline.store.tables.references import ReferenceList

if TYPE_CHECKING:
    import pymupdf

    from jarvis_pipeline.convert.printed.page import PrintedPage

T = TypeVar("T")
MAX_PAGES = 2000


@dataclass(frozen=True)
class StructureJob:
    path: str
    reading_key: str
    key: str
    page_keys: list[int]
    wants_references: bool
    wants_figures: bool


@dataclass(frozen=True)
class Structure:
    """Each part is None if the job did not ask for it."""

    references: ReferenceList | None
    figures: FigureList | None

    @classmethod
    def failed(cls, job: StructureJob, reason: str) -> "Structure":
        return cls(
            ReferenceList(job.key, [], reason) if job.wants_references else None,
            FigureList(job.key, [], reason) if job.wants_figures else None,
        )


def read_structure(job: StructureJob) -> Structure | Changed:
    from jarvis_pipeline.convert.pdf_files import open_unchanged
    from jarvis_pipeline.figures.extraction import read_figures
    from jarvis_pipeline.references.extraction import read_references

    if len(job.page_keys) > MAX_PAGES:
        return Structure.failed(job, f"it has more than {MAX_PAGES:,} pages")
    with time_limit(FILE_SECONDS):
        try:
            document = open_unchanged(job.path, job.reading_key)
        except ChangedError:
            return Changed()
        pages = _printed_pages(document, job.page_keys)
    references = figures = None
    if job.wants_references:
        references = ReferenceList(job.key, *_items_or_error(lambda: read_references(pages)))
    if job.wants_figures:
        figures = FigureList(job.key, *_items_or_error(lambda: read_figures(document, pages)))
    return Structure(references, figures)


def _printed_pages(document: "pymupdf.Document", page_keys: list[int]) -> "list[PrintedPage]":
    """A page with the key 0 is blank, or hung the quick read. It is not opened, and has no lines."""
    import pymupdf

    from jarvis_pipeline.convert.pdf_files import page_without_annotations
    from jarvis_pipeline.convert.printed.page import PrintedPage, printed_page

    # Conversion sets this too, and a paper must read the same in a worker that has converted no page yet.
    pymupdf.TOOLS.unset_quad_corrections(True)
    return [
        printed_page(page_without_annotations(document, number)) if key else PrintedPage(number, 1, 1, [])
        for number, key in enumerate(page_keys, 1)
    ]


def _items_or_error(parse: Callable[[], list[T]]) -> tuple[list[T], str | None]:
    try:
        with time_limit(FILE_SECONDS):
            return parse(), None
    except Exception as error:  # One parser's fault must not cost the paper what the other finds.
        return [], f"Jarvis's parser failed on it ({error})"
