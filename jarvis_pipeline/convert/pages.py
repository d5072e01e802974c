"""The `pages` stage: convert the pages that are waiting, for one slice of time."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile

from jarvis_core.process.workers import Crash
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.tasks import Changed, PageJob, convert_page
from jarvis_pipeline.store.plan import MissingPage, Plan
from jarvis_pipeline.store.records import Conversion

_PAGES_AT_ONCE = 2000


@dataclass(frozen=True)
class PagesReport:
    converted: int
    waiting: int
    total: int
    failed: list[tuple[str, int, str]]
    """Source, page and reason."""


def convert_pages(stage: StageContext) -> PagesReport:
    if stage.retry:
        stage.store.conversions.forget_failures()
    plan = Plan.current(stage)
    missing = plan.missing_pages()
    converted = 0
    if missing and not stage.quick and not plan.vectors_come_first():
        converted = _convert(stage, plan, missing)
        plan = Plan.current(stage)
    failed = plan.rows("SELECT source, page, p.error FROM pages p JOIN documents USING (doc_id) WHERE p.error NOT NULL")
    return PagesReport(converted, len(missing) - converted, plan.count("FROM pages"), sorted(failed))


def _convert(stage: StageContext, plan: Plan, missing: list[MissingPage]) -> int:
    deadline = time.monotonic() + stage.seconds / 2
    with stage.store.conversions.adding() as done:
        jobs = takewhile(
            lambda _: not done or time.monotonic() < deadline, _jobs(stage, plan, missing[:_PAGES_AT_ONCE])
        )
        for job, outcome in stage.workers.run(convert_page, jobs):
            if isinstance(outcome, Crash):
                done.append(Conversion(job.key, None, outcome.reason))
            elif not isinstance(outcome, Changed):
                done.append(Conversion(job.key, outcome))
            stage.session.progress("pages", 1, len(missing) - len(done))
    return len(done)


def _jobs(stage: StageContext, plan: Plan, missing: list[MissingPage]) -> Iterator[PageJob]:
    entries = plan.entries(list({page.doc_id for page in missing}))
    readings = stage.store.readings.get({entry.reading_key for entry in entries.values()})
    for doc_id, pages in groupby(missing, lambda page: page.doc_id):
        path, reading = entries[doc_id].file, readings.get(entries[doc_id].reading_key)
        if path and reading:
            for page in pages:
                plain, margins = reading.texts[page.page - 1], reading.margins[page.page - 1]
                yield PageJob(path, reading.key, page.page, page.key, plain, margins, page.page in reading.scanned)
