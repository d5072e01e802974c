"""The quick pass: give every new or changed file a reading."""

import hashlib
import os
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from jarvis_core.errors import UnreadableError
from jarvis_core.model.formats import MARKDOWN_SUFFIXES, SUFFIXES, format_of, suffix_of
from jarvis_core.process.workers import Crash
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.tasks import Changed, ReadJob, read_file
from jarvis_pipeline.convert.unchanged import ChangedError, read_unchanged
from jarvis_pipeline.store.catalog import ScannedFile
from jarvis_pipeline.store.tables.readings import READINGS, Reading

MAX_TEXT_MB = 50
MAX_FILE_MB = 1000
MAX_BAD_PAGES = 5
_READ_AHEAD = 40


def with_key(file: ScannedFile) -> ScannedFile:
    """The file with the key of its content: the hash of its bytes, and its type."""
    if file.error or file.offline:
        return file
    if suffix_of(file.path) not in SUFFIXES:
        return replace(file, key=None, error="this version of Jarvis does not read such files. Upgrade it.")
    file_format = format_of(file.path)
    ending = file_format.key_ending(suffix_of(file.path))
    if file.key:
        return file if file.key == file.sha256 + ending else replace(file, key=file.sha256 + ending)
    limit = MAX_TEXT_MB if file_format.is_text else MAX_FILE_MB
    try:
        with open(file.path, "rb") as content:
            if os.fstat(content.fileno()).st_size > limit * 2**20:
                return replace(file, error=f"it is larger than {limit:,} MB. Split it.")
            return replace(file, key=hashlib.file_digest(content, "sha256").hexdigest() + ending)
    except OSError as error:
        return replace(file, error=f"it cannot be opened ({error.strerror}).")


def read_files(stage: StageContext, files: list[ScannedFile]) -> int:
    """Read the notes, then as many other files as fit in a slice. Returns how many had to be left."""
    waiting = {file.key: file.path for file in files if file.key}
    notes = [key for key in waiting if key.endswith(MARKDOWN_SUFFIXES)]
    others = [key for key in waiting if not key.endswith(MARKDOWN_SUFFIXES)]
    left = len(waiting)
    with stage.batches(READINGS).adding() as done:
        outcomes = (_read_note(waiting[key], key) for key in notes)
        for group in (outcomes, _read_in_workers(stage, [(waiting[key], key) for key in others])):
            for outcome in group:
                if isinstance(outcome, Reading):
                    done.append(outcome)
                left -= 1
                stage.session.progress("files", 1, left)
    return left


def read_ahead(stage: StageContext, files: list[ScannedFile]) -> None:
    """Read the first PDFs of a new library. It only adds batches, which the first run then finds."""
    pdfs = [file for file in files if suffix_of(file.path) == ".pdf"]
    first_pdfs = [with_key(file) for file in pdfs[:_READ_AHEAD]]
    stored = stage.batches(READINGS).keys()
    read_files(stage, [file for file in first_pdfs if file.key not in stored])


def read_one(stage: StageContext, path: str) -> Reading:
    """Read a file now, and raise if it cannot be indexed."""
    file = with_key(ScannedFile(path=path, resolved=path))
    if not file.key:
        raise UnreadableError(file.error)
    is_note = file.key.endswith(MARKDOWN_SUFFIXES)
    reading = _read_note(path, file.key) if is_note else next(_read_in_workers(stage, [(path, file.key)]))
    if isinstance(reading, Changed):
        raise UnreadableError("it is still being written.")
    if reading.error:
        raise UnreadableError(reading.error)
    with stage.batches(READINGS).adding() as done:
        done.append(reading)
    return reading


def _read_note(path: str, key: str) -> Reading | Changed:
    """Notes are read in this process, because starting a worker would take longer than reading them."""
    from jarvis_pipeline.convert.formats import notes

    try:
        return replace(notes.read(read_unchanged(path, key)), key=key)
    except ChangedError:
        return Changed()
    except UnreadableError as error:
        return Reading(key=key, error=str(error))


def _read_in_workers(stage: StageContext, files: list[tuple[str, str]]) -> Iterator[Reading | Changed]:
    if not files:
        return
    deadline = time.monotonic() + stage.seconds / 2
    with tempfile.TemporaryDirectory(prefix="jarvis-") as scratch:
        jobs = [ReadJob(path, key, os.path.join(scratch, key)) for path, key in files]
        in_time = takewhile(lambda job: job is jobs[0] or time.monotonic() < deadline, jobs)
        for job, outcome in stage.workers.run(read_file, in_time):
            yield _without_bad_pages(stage, job, outcome) if isinstance(outcome, Crash) else outcome


def _without_bad_pages(stage: StageContext, job: ReadJob, crash: Crash) -> Reading | Changed:
    """Try again, each time leaving out the page on which the worker stopped."""
    marker = Path(job.marker)
    while len(job.skip) < MAX_BAD_PAGES and marker.exists():
        step = marker.read_text()
        if not step or int(step) in job.skip:
            break
        job = replace(job, skip=job.skip | {int(step)})
        outcome = stage.workers.run_one(read_file, job)
        if not isinstance(outcome, Crash):
            return outcome
        crash = outcome
    reason = crash.logged(stage.home)
    return Reading(key=job.key, error=f"{reason}. Save a new copy, or run `jarvis sync --retry`.")
