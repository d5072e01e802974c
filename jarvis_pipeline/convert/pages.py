"""The `pages` stage: convert the pages that are waiting, for one slice of time."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile
from pathlib import Path

from jarvis_core.home.paths import Home
from jarvis_core.process.workers import Crash
from jarvis_pipeline.context import Failure, StageContext, StageReport
from jarvis_pipeline.convert.tasks import Changed, PageJob, convert_page
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.tables.conversions import CONVERSIONS, REVISION, REVISION_MASK, Conversion
from jarvis_pipeline.store.tables.readings import READINGS

_PAGES_AT_ONCE = 2000
# Short papers come first, so that as many as possible are complete early.
_MISSING = """
    SELECT DISTINCT ON (key) doc_id, page, key FROM pages JOIN plan USING (doc_id)
    WHERE (pages.pending OR (outdated AND ?)) AND file IS NOT NULL ORDER BY outdated, plan.pending, doc_id, page
"""
_OUTDATED = "SELECT DISTINCT source FROM plan JOIN documents USING (doc_id) WHERE revision = 1 ORDER BY source"
_FAILURES = """
    SELECT source, pages.error, page FROM pages JOIN documents USING (doc_id)
    WHERE pages.error NOT NULL ORDER BY source, page
"""


@dataclass(frozen=True)
class MissingPage:
    doc_id: str
    page: int
    key: int


def convert_pages(stage: StageContext) -> StageReport:
    if stage.retry:
        stage.batches(CONVERSIONS).forget_failures()
    plan = Plan.current(stage)
    missing = missing_pages(stage, plan)
    converted = 0
    if missing and not stage.quick and (stage.until_done or not plan.vectors_come_first()):
        converted = _convert(stage, plan, missing)
        plan = Plan.current(stage)
    failures = [Failure(*row) for row in plan.rows(_FAILURES)]
    return StageReport(done=converted, waiting=len(missing) - converted, failures=failures)


def missing_pages(stage: StageContext, plan: Plan) -> list[MissingPage]:
    """The pages that have no conversion and, in a backfill, then those that have only an earlier one."""
    is_backfill = stage.until_done or _backfill_marker(stage.home).exists()
    return [MissingPage(*row) for row in plan.rows(_MISSING, is_backfill)]


def outdated_papers(plan: Plan) -> list[str]:
    """The source of each paper whose text is that of an earlier conversion."""
    return [source for (source,) in plan.rows(_OUTDATED)]


def begin_backfill(home: Home) -> None:
    """From now on syncs convert the outdated pages too, so that an interrupted backfill goes on."""
    _backfill_marker(home).touch()


def _backfill_marker(home: Home) -> Path:
    return home.derived / f"convert-to-{REVISION}"


def _convert(stage: StageContext, plan: Plan, missing: list[MissingPage]) -> int:
    deadline = time.monotonic() + stage.seconds / 2
    with stage.batches(CONVERSIONS).adding() as done:
        jobs = list(_jobs(stage, plan, missing[:_PAGES_AT_ONCE]))
        done += _earlier_scans(stage, jobs)
        kept = {conversion.key for conversion in done}
        to_run = (job for job in jobs if job.key not in kept)
        in_time = takewhile(lambda _: not done or time.monotonic() < deadline, to_run)
        for job, outcome in stage.workers.run(convert_page, in_time):
            if isinstance(outcome, Crash):
                done.append(Conversion(job.key, None, outcome.logged(stage.home)))
            elif not isinstance(outcome, Changed):
                done.append(Conversion(job.key, outcome))
            stage.session.progress("pages", 1, len(missing) - len(done))
    return len(done)


def _earlier_scans(stage: StageContext, jobs: list[PageJob]) -> list[Conversion]:
    """The scans that revision 1 has read, under their present keys. OCR is slow, and would give the same text."""
    present_keys = {job.key ^ REVISION_MASK: job.key for job in jobs if job.scanned}
    earlier = stage.batches(CONVERSIONS).stream(present_keys)
    return [Conversion(present_keys[scan.key], scan.text) for scan in earlier if scan.text]


def _jobs(stage: StageContext, plan: Plan, missing: list[MissingPage]) -> Iterator[PageJob]:
    entries = plan.entries(list({page.doc_id for page in missing}))
    readings = stage.batches(READINGS).get({entry.reading_key for entry in entries.values()})
    for doc_id, pages in groupby(missing, lambda page: page.doc_id):
        path = entries[doc_id].file
        reading = readings.get(entries[doc_id].reading_key)
        if path and reading:
            for page in pages:
                plain = reading.texts[page.page - 1]
                margins = reading.margins[page.page - 1]
                yield PageJob(path, reading.key, page.page, page.key, plain, margins, page.page in reading.scanned)
