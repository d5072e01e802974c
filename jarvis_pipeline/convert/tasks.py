"""What the workers are asked to do. Parsers are imported in the worker, and only those that a job needs."""

import importlib
import os
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from jarvis_core.errors import UnreadableError
from jarvis_core.model.formats import format_of
from jarvis_core.process.workers import time_limit
from jarvis_core.text.strings import squash
from jarvis_pipeline.convert.unchanged import ChangedError, read_unchanged
from jarvis_pipeline.store.records import Annotation
from jarvis_pipeline.store.tables.readings import Reading

if TYPE_CHECKING:
    from jarvis_pipeline.convert.figures import Figure

LAYOUT_SECONDS = 60
OCR_SECONDS = 180
FILE_SECONDS = 120


@dataclass(frozen=True)
class ReadJob:
    path: str
    key: str
    marker: str
    """A scratch file that always holds the step in progress, so that a dead worker's last page is known."""
    skip: frozenset[int] = frozenset()


@dataclass(frozen=True)
class PageJob:
    path: str
    reading_key: str
    number: int
    key: int
    plain: str
    margins: str
    scanned: bool


@dataclass(frozen=True)
class Changed:
    """The file is not what the scan saw."""


def read_file(job: ReadJob) -> Reading | Changed:
    try:
        data = read_unchanged(job.path, job.key)
        reader = importlib.import_module(f"jarvis_pipeline.convert.formats.{format_of(job.key).reader}")
        if job.key.endswith(".pdf"):
            # A PDF is read a page at a time, each under its own time limit, so that a bad page costs only itself.
            with open(job.marker, "wb") as marker:
                reading: Reading = reader.read(data, job.skip, lambda step: _mark(marker.fileno(), step))
        else:
            with time_limit(FILE_SECONDS):
                reading = reader.read(data)
    except ChangedError:
        return Changed()
    except UnreadableError as error:
        reading = Reading(error=str(error))
    return replace(reading, key=job.key)


def convert_page(job: PageJob) -> str | Changed | None:
    from jarvis_pipeline.convert.pdf_files import open_unchanged, page_without_annotations

    with time_limit(OCR_SECONDS if job.scanned else LAYOUT_SECONDS):
        try:
            document = open_unchanged(job.path, job.reading_key)
        except ChangedError:
            return Changed()
        page = page_without_annotations(document, job.number)
        if job.scanned:
            from jarvis_pipeline.convert.ocr import ocr_text

            # A caption beside a large figure is real text, and better than our reading of it.
            text = ocr_text(page)
            return (text if squash(job.plain) in squash(text) else f"{text}\n\n{job.plain}".strip()) or None
        from jarvis_pipeline.convert.page_text.conversion import page_markdown

        return page_markdown(page, job.plain, job.margins)


def read_annotations(files: tuple[tuple[str, str], ...]) -> list[Annotation] | Changed:
    """The annotations of several copies of one document, each given as path and reading key."""
    from jarvis_pipeline.convert.annotations import annotations_of
    from jarvis_pipeline.convert.pdf_files import open_pdf

    try:
        with time_limit(FILE_SECONDS):
            return [
                replace(annotation, file=path)
                for path, key in files
                for annotation in annotations_of(open_pdf(read_unchanged(path, key)))
            ]
    except ChangedError:
        return Changed()


def read_figures(file: tuple[str, str]) -> "list[Figure] | Changed":
    from jarvis_pipeline.convert.figures import figures_of
    from jarvis_pipeline.convert.pdf_files import open_unchanged

    try:
        with time_limit(FILE_SECONDS):
            return figures_of(open_unchanged(*file))
    except ChangedError:
        return Changed()


def _mark(descriptor: int, step: int) -> None:
    os.pwrite(descriptor, b"%8d" % step, 0)
