"""The assets that hold the papers' references, the links between papers, and their figures and tables."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from jarvis_pipeline.defs.resources import LibraryResource
from jarvis_pipeline.defs.results import check, check_specs, failure_rows, materialised, progress
from jarvis_pipeline.defs.text.assets import descriptions, documents
from jarvis_pipeline.references.citations import link_citations
from jarvis_pipeline.store.tables.citations import CITATIONS
from jarvis_pipeline.store.tables.figures import FIGURES
from jarvis_pipeline.store.tables.references import REFERENCES
from jarvis_pipeline.store.tables.table import Table
from jarvis_pipeline.structure.stage import read_structures, structure_failures

_TABLES: dict[str, Table[Any]] = {"references": REFERENCES, "figures": FIGURES}


def _spec(name: str, description: str) -> dg.AssetSpec:
    return dg.AssetSpec(
        name,
        deps=[documents],
        description=description,
        group_name="text",
        kinds={"parquet"},
        code_version=str(_TABLES[name].version),
        skippable=True,
    )


references = _spec("references", "One row per entry of a PDF's reference list, with the sentences that cite it.")
figures = _spec("figures", "One row per figure or table of a PDF: its label, caption, page, box and cells.")


@dg.multi_asset(
    specs=[references, figures],
    check_specs=[
        *check_specs("references", references_are_read="The parser neither hung nor failed on any paper."),
        *check_specs("figures", figures_are_read="The parser neither hung nor failed on any paper."),
    ],
    can_subset=True,
)
def structure(context: dg.AssetExecutionContext, library: LibraryResource) -> Iterator[dg.MaterializeResult]:
    """The two are one step, since reading the pages is half of the work of either."""
    tables = {name: table for name, table in _TABLES.items() if dg.AssetKey(name) in context.selected_asset_keys}
    report = library.run(context, lambda stage: read_structures(stage, tables.values()))
    for name, table in tables.items():
        with library.plan() as plan:
            contents = plan.contents(table)
            checks = [check(f"{name}_are_read", failure_rows(structure_failures(plan, table)), asset=name)]
        yield materialised(context, contents, progress(report, "papers read"), checks, asset=name)


@dg.asset(
    deps=[documents, descriptions, references],
    group_name="text",
    kinds={"parquet"},
    code_version=str(CITATIONS.version),
)
def citations(context: dg.AssetExecutionContext, library: LibraryResource) -> dg.MaterializeResult:
    """One row per reference: which work it cites, and that work's `doc_id` if the library holds it."""
    report = library.run(context, link_citations)
    return materialised(context, library.contents(CITATIONS), {"linked": report.done})
