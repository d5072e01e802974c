"""The stage of `references` and `figures`: read the papers that are waiting, for one slice of time."""

import time
from collections.abc import Collection
from itertools import takewhile
from typing import Any

from jarvis_core.process.workers import Crash
from jarvis_pipeline.context import Failure, StageContext, StageReport
from jarvis_pipeline.convert.tasks import Changed
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.tables.figures import FIGURES
from jarvis_pipeline.store.tables.references import REFERENCES
from jarvis_pipeline.store.tables.table import Table
from jarvis_pipeline.structure.task import Structure, StructureJob, read_structure

_BOTH: tuple[Table[Any], ...] = (REFERENCES, FIGURES)

# Short papers come first, so that as many as possible are done early.
_MISSING = """
    SELECT DISTINCT ON (content_hash) file, reading_key, content_hash, page_keys,
        ? AND r.key IS NULL AS lacks_references, ? AND f.key IS NULL AS lacks_figures
    FROM documents LEFT JOIN reference_lists r ON r.key = content_hash LEFT JOIN figure_lists f ON f.key = content_hash
    WHERE len(page_keys) > 0 AND file NOT NULL AND (lacks_references OR lacks_figures) ORDER BY len(page_keys), doc_id
"""


def read_structures(stage: StageContext, tables: Collection[Table[Any]] = _BOTH) -> StageReport:
    """It writes only to `tables`, and counts in papers."""
    if stage.retry:
        for table in tables:
            stage.batches(table).forget_failures()
    plan = Plan.current(stage)
    missing = missing_structures(plan, tables)
    if not missing or stage.quick or (plan.vectors_come_first() and not stage.until_done):
        return StageReport(done=0, waiting=len(missing))
    done = _read(stage, missing)
    return StageReport(done=done, waiting=len(missing) - done)


def missing_structures(plan: Plan, tables: Collection[Table[Any]] = _BOTH) -> list[StructureJob]:
    return [StructureJob(*row) for row in plan.rows(_MISSING, REFERENCES in tables, FIGURES in tables)]


def structure_failures(plan: Plan, table: Table[Any]) -> list[Failure]:
    query = f"""
        SELECT DISTINCT ON (doc_id) source, list.error FROM documents JOIN {table.name} list ON key = content_hash
        WHERE list.error NOT NULL ORDER BY source
    """
    return [Failure(*row) for row in plan.rows(query)]


def _read(stage: StageContext, missing: list[StructureJob]) -> int:
    deadline = time.monotonic() + stage.seconds / 4
    in_time = takewhile(lambda job: job is missing[0] or time.monotonic() < deadline, missing)
    done = 0
    with stage.batches(REFERENCES).adding() as reference_lists, stage.batches(FIGURES).adding() as figure_lists:
        for job, outcome in stage.workers.run(read_structure, in_time):
            if isinstance(outcome, Changed):
                continue
            structure = Structure.failed(job, outcome.logged(stage.home)) if isinstance(outcome, Crash) else outcome
            if structure.references:
                reference_lists.append(structure.references)
            if structure.figures:
                figure_lists.append(structure.figures)
            done += 1
            stage.session.progress("structures", 1, len(missing) - done)
    return done
