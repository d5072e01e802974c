"""The assets that hold the library's text. Each computes only what is missing, so any can be run again."""

import dagster as dg

from jarvis_pipeline.catalog.update import update_documents
from jarvis_pipeline.chunk.annotations import extract_annotations
from jarvis_pipeline.chunk.chunks import chunk_documents
from jarvis_pipeline.convert.pages import convert_pages, outdated_papers
from jarvis_pipeline.defs.resources import LibraryResource
from jarvis_pipeline.defs.results import check, check_specs, failure_rows, materialised, progress, table
from jarvis_pipeline.defs.versions import shaped_by
from jarvis_pipeline.describe.descriptions import describe_papers
from jarvis_pipeline.requests.apply import apply_requests
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.tables.annotations import ANNOTATIONS, EXTRACTED_BY
from jarvis_pipeline.store.tables.chunks import CHUNKS
from jarvis_pipeline.store.tables.conversions import CONVERSIONS, REVISION
from jarvis_pipeline.store.tables.readings import READINGS


@dg.asset(
    group_name="text",
    kinds={"parquet"},
    code_version=str(READINGS.version),
    check_specs=check_specs(
        "documents", files_are_readable="Every file could be read.", sources_are_reachable="Every source could be read."
    ),
)
def documents(context: dg.AssetExecutionContext, library: LibraryResource) -> dg.MaterializeResult:
    """One row per paper or note: its files, plain text, metadata and visibility."""
    requests = apply_requests(library.stage())
    report = library.run(context, update_documents, locked=False)
    with library.plan() as plan:
        contents = plan.catalog_contents()
        scan = Catalog(library.stage().home).summary()
    facts = {
        "files": scan.files,
        "files read": report.done,
        "files waiting": report.waiting,
        "requests applied": requests,
        "failed files": table(failure_rows(report.failures)),
        "notices": table([{"notice": notice} for notice in scan.notices]),
    }
    checks = [
        check("files_are_readable", failure_rows(report.failures)),
        check("sources_are_reachable", [{"problem": problem} for problem in scan.problems]),
    ]
    return materialised(context, contents, facts, checks)


@dg.asset(
    deps=[documents],
    group_name="text",
    kinds={"parquet"},
    code_version=f"{CONVERSIONS.version}.{REVISION}",
    check_specs=check_specs(
        "pages",
        pages_convert="No page hung or crashed. One that did keeps its plain text.",
        pages_are_current="No paper has an earlier release's text. Materialise `pages` to convert those that do.",
    ),
)
def pages(context: dg.AssetExecutionContext, library: LibraryResource) -> dg.MaterializeResult:
    """One row per converted PDF page: Markdown from layout analysis or OCR. Plain text stands in until then."""
    report = library.run(context, convert_pages)
    with library.plan() as plan:
        outdated = [{"file": source} for source in outdated_papers(plan)]
    checks = [check("pages_convert", failure_rows(report.failures)), check("pages_are_current", outdated)]
    return materialised(context, library.contents(CONVERSIONS), progress(report, "converted"), checks)


@dg.asset(
    deps=[documents, pages, "figures"],
    group_name="text",
    kinds={"parquet"},
    code_version=str(CHUNKS.version),
    metadata=shaped_by("rag.chunk_size", "rag.chunk_overlap"),
    check_specs=check_specs("chunks", documents_have_chunks="Every readable document has some text."),
)
def chunks(context: dg.AssetExecutionContext, library: LibraryResource) -> dg.MaterializeResult:
    """One row per passage, with its page and section path."""
    report = library.run(context, chunk_documents)
    facts = {"documents chunked": report.done, "documents waiting": report.waiting}
    checks = [check("documents_have_chunks", failure_rows(report.failures))]
    return materialised(context, library.contents(CHUNKS), facts, checks)


@dg.asset(
    deps=[documents, pages],
    group_name="text",
    kinds={"json"},
    code_version="1",
    check_specs=check_specs("descriptions", model_describes="The model gave what it was asked for."),
)
def descriptions(context: dg.AssetExecutionContext, library: LibraryResource) -> dg.MaterializeResult:
    """One row per paper that a model has described, if you opt in: figure captions, a summary, missing metadata."""
    report = library.run(context, describe_papers, locked=False)
    with library.plan() as plan:
        contents = plan.description_contents()
    checks = [check("model_describes", failure_rows(report.failures))]
    return materialised(context, contents, progress(report, "described"), checks)


@dg.asset(
    deps=[documents, descriptions],
    group_name="text",
    kinds={"parquet"},
    code_version=f"{ANNOTATIONS.version}{EXTRACTED_BY}",
    check_specs=check_specs("annotations", annotations_are_readable="Every annotated PDF gave up its annotations."),
)
def annotations(context: dg.AssetExecutionContext, library: LibraryResource) -> dg.MaterializeResult:
    """One row per highlight or comment, from a PDF, Zotero or the app, and per caption or summary."""
    report = library.run(context, extract_annotations)
    checks = [check("annotations_are_readable", failure_rows(report.failures))]
    return materialised(context, library.contents(ANNOTATIONS), {"extracted": report.done}, checks)
