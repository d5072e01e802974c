"""The library's assets. Each computes only what is missing, for at most one slice of time, so any can be rerun."""

from dataclasses import replace

import dagster as dg

from jarvis_pipeline.catalog.lookups import look_up
from jarvis_pipeline.catalog.update import update_documents
from jarvis_pipeline.chunk.annotations import extract_annotations
from jarvis_pipeline.chunk.chunks import chunk_missing
from jarvis_pipeline.convert.pages import convert_pages
from jarvis_pipeline.describe.descriptions import describe_missing
from jarvis_pipeline.embed.embeddings import embed_missing
from jarvis_pipeline.embed.encoders import prepare_encoders
from jarvis_pipeline.index.publish import publish
from jarvis_pipeline.index.verification import snapshot_faults
from jarvis_pipeline.requests.apply import apply_requests
from jarvis_pipeline.runtime.reports import check, checks, table
from jarvis_pipeline.runtime.resources import LibraryResource
from jarvis_pipeline.store.plan import Plan


@dg.asset(
    group_name="text",
    kinds={"parquet"},
    check_specs=checks(
        "documents", files_are_readable="Every file could be read.", sources_are_reachable="Every source could be read."
    ),
)
def documents(library: LibraryResource) -> dg.MaterializeResult:
    """One row per paper or note: its files, metadata and visibility."""
    requests = apply_requests(library.stage())
    with library.writing() as stage:
        report = update_documents(stage)
    # Only now is it known what has been marked private in a reference manager.
    if not library.quick and look_up(library.stage()):
        with library.writing() as stage:
            report = replace(update_documents(replace(stage, retry=False)), read=report.read)
    failures = ("file", "reason"), report.failed
    return dg.MaterializeResult(
        metadata={
            "dagster/row_count": report.documents,
            "files": report.files,
            "files read": report.read,
            "files waiting": report.unread,
            "requests applied": requests,
            "notices": table(["notice"], [[notice] for notice in report.notices]),
            "failed files": table(*failures),
        },
        check_results=[
            check("files_are_readable", *failures),
            check("sources_are_reachable", ["problem"], [[problem] for problem in report.problems]),
        ],
    )


@dg.asset(
    deps=[documents],
    group_name="text",
    kinds={"json"},
    check_specs=checks("descriptions", model_describes="The model gave what it was asked for."),
)
def descriptions(library: LibraryResource) -> dg.MaterializeResult:
    """One row per paper that a model has described, if you opt in: figure captions, a summary, missing metadata."""
    report = describe_missing(library.stage())
    if report.tried or library.retry:
        with library.writing() as stage:
            update_documents(replace(stage, retry=False))
    return dg.MaterializeResult(
        metadata={"dagster/row_count": report.total},
        check_results=[check("model_describes", ("file", "reason"), report.failed)],
    )


@dg.asset(
    deps=[documents, descriptions],
    group_name="text",
    kinds={"parquet"},
    check_specs=checks("annotations", annotations_are_readable="Every annotated PDF gave up its annotations."),
)
def annotations(library: LibraryResource) -> dg.MaterializeResult:
    """One row per highlight or comment, from a PDF or from Zotero, and per caption or summary."""
    with library.writing() as stage:
        report = extract_annotations(stage)
    return dg.MaterializeResult(
        metadata={"dagster/row_count": report.total, "extracted": report.extracted},
        check_results=[check("annotations_are_readable", ("file", "reason"), report.failed)],
    )


@dg.asset(
    deps=[documents],
    group_name="text",
    kinds={"parquet"},
    check_specs=checks("pages", pages_convert="No page hung or crashed conversion. One that did keeps its plain text."),
)
def pages(library: LibraryResource) -> dg.MaterializeResult:
    """One row per PDF page: Markdown from layout analysis or OCR. Plain text stands in until then."""
    with library.writing() as stage:
        report = convert_pages(stage)
    return dg.MaterializeResult(
        metadata={"dagster/row_count": report.total, "converted": report.converted, "waiting": report.waiting},
        check_results=[check("pages_convert", ("file", "page", "reason"), report.failed)],
    )


@dg.asset(
    deps=[pages],
    group_name="text",
    kinds={"parquet"},
    check_specs=checks("chunks", documents_have_chunks="Every readable document has some text."),
)
def chunks(library: LibraryResource) -> dg.MaterializeResult:
    """One row per passage, with its page and section path."""
    with library.writing() as stage:
        report = chunk_missing(stage, Plan.current(stage))
        sizes = Plan.current(stage).chunk_counts()
    return dg.MaterializeResult(
        metadata={
            "dagster/row_count": sum(size for _, size in sizes),
            "documents chunked": report.documents,
            "chunks made": report.chunks,
            "documents waiting": report.waiting,
        },
        check_results=[check("documents_have_chunks", ["file"], [[source] for source, size in sizes if not size])],
    )


@dg.asset(
    group_name="search",
    kinds={"onnx"},
    check_specs=checks(
        "encoders", models_are_available="Each model could be loaded.", embedder_is_exported="It runs on ONNX Runtime."
    ),
)
def encoders(library: LibraryResource) -> dg.MaterializeResult:
    """The embedder and the reranker, exported to ONNX once and checked against the originals."""
    models = prepare_encoders(library.stage())
    embedder = models.embedder
    slow = [(embedder.model, embedder.not_exported)] if embedder and embedder.not_exported else []
    return dg.MaterializeResult(
        metadata={"model": embedder.model, "revision": embedder.revision, "dimension": embedder.dimension}
        if embedder
        else {},
        check_results=[
            check("models_are_available", ("model", "reason"), list(models.failures.items())),
            check("embedder_is_exported", ("model", "reason"), slow),
        ],
    )


@dg.asset(deps=[chunks, annotations, encoders], group_name="search", kinds={"parquet"})
def embeddings(library: LibraryResource) -> dg.MaterializeResult:
    """One row per distinct chunk text and embedding model. Reference lists have none."""
    with library.writing() as stage:
        report = embed_missing(stage)
    return dg.MaterializeResult(
        metadata={"model": report.model, "embedded": report.embedded, "waiting": report.waiting}
    )


@dg.asset(
    deps=[chunks, annotations, embeddings],
    group_name="search",
    kinds={"duckdb", "hnswlib", "tantivy"},
    check_specs=checks("index", snapshot_opens="A reader can open the snapshot, and its indexes agree on the chunks."),
)
def index(library: LibraryResource) -> dg.MaterializeResult:
    """The immutable snapshot that search reads: one row per live chunk."""
    with library.writing() as stage:
        manifest = publish(stage)
        faults = snapshot_faults(stage.home)
    counts = {"documents": manifest.documents, "failed": manifest.failed, "vectors": manifest.vectors}
    backlog = {f"{name} waiting": count for name, count in vars(manifest.backlog).items()}
    return dg.MaterializeResult(
        metadata={"dagster/row_count": manifest.chunks, **counts, **backlog},
        check_results=[check("snapshot_opens", ["fault"], [[fault] for fault in faults])],
    )


library_assets = [documents, descriptions, annotations, pages, chunks, encoders, embeddings, index]
