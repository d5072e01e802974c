"""The asset that writes literature notes."""

import dagster as dg

from jarvis_core.model.literature_notes import notes_summary
from jarvis_pipeline.defs.resources import LibraryResource
from jarvis_pipeline.defs.results import check, check_specs, materialised
from jarvis_pipeline.defs.search.assets import index
from jarvis_pipeline.notes.stage import VERSION, write_notes
from jarvis_pipeline.store.literature_notes import LiteratureNote
from jarvis_pipeline.store.table_summary import TableSummary


@dg.asset(
    deps=[index],
    group_name="notes",
    kinds={"markdown"},
    code_version=str(VERSION),
    check_specs=check_specs("literature_notes", notes_are_current="No note had to be left as it is."),
)
def literature_notes(context: dg.AssetExecutionContext, library: LibraryResource) -> dg.MaterializeResult:
    """One row per paper whose note was asked for: a Markdown file in the person's folder."""
    stage = library.stage()
    report = write_notes(stage)
    summary = notes_summary(stage.home)
    contents = TableSummary(LiteratureNote, summary.notes, summary.version or "none")
    checks = [check("notes_are_current", [{"problem": problem} for problem in summary.problems.values()])]
    return materialised(context, contents, {"written": report.done}, checks)
