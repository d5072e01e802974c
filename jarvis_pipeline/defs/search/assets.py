"""The assets that make the library's text searchable."""

from collections.abc import Iterator

import dagster as dg

from jarvis_core.encoders.cache import EXPORT_VERSION, Encoder
from jarvis_core.home.locks import writing
from jarvis_core.home.paths import DERIVED_FORMAT
from jarvis_core.model.documents import Chunk
from jarvis_pipeline.defs.alerts.assets import alerts
from jarvis_pipeline.defs.resources import LibraryResource
from jarvis_pipeline.defs.results import check, check_specs, materialised, progress
from jarvis_pipeline.defs.structure.assets import citations, figures, references
from jarvis_pipeline.defs.text.assets import annotations, chunks, descriptions, documents
from jarvis_pipeline.defs.versions import shaped_by
from jarvis_pipeline.embed.embeddings import embed_chunks
from jarvis_pipeline.embed.encoders import prepare_encoders
from jarvis_pipeline.index.publish import publish
from jarvis_pipeline.index.verification import snapshot_faults
from jarvis_pipeline.store.table_summary import TableSummary
from jarvis_pipeline.store.tables.embeddings import embeddings_of

_EMBEDDER_SETTINGS = ("rag.embed_model", "rag.document_prompt")
# A sync publishes for itself. This is for an input that is materialised alone, or by a shard.
_AN_INPUT_HAS_CHANGED = (
    dg.AutomationCondition.any_deps_match(dg.AutomationCondition.data_version_changed()).since_last_handled()
    & ~dg.AutomationCondition.any_deps_in_progress()
    & ~dg.AutomationCondition.in_progress()
).with_label("an input has changed")


@dg.asset(
    group_name="search",
    kinds={"onnx"},
    code_version=str(EXPORT_VERSION),
    metadata=shaped_by(*_EMBEDDER_SETTINGS),
    check_specs=check_specs(
        "encoders", models_are_available="Each model could be loaded.", embedder_is_exported="It runs on ONNX Runtime."
    ),
)
def encoders(context: dg.AssetExecutionContext, library: LibraryResource) -> dg.MaterializeResult:
    """One row, for the embedder. It and the reranker are exported to ONNX once, and checked against the originals."""
    state = prepare_encoders(library.stage())
    embedder = state.embedder
    contents = TableSummary(Encoder, 1, embedder.id) if embedder else TableSummary(Encoder, 0, "none")
    facts = {name: getattr(embedder, name) for name in ("model", "revision", "dimension")} if embedder else {}
    slow = [{"model": embedder.model, "reason": embedder.not_exported}] if embedder and embedder.not_exported else []
    checks = [
        check("models_are_available", [{"model": model, "reason": why} for model, why in state.failures.items()]),
        check("embedder_is_exported", slow),
    ]
    return materialised(context, contents, facts, checks)


@dg.asset(
    deps=[chunks, annotations, encoders],
    group_name="search",
    kinds={"parquet"},
    code_version="1",
    metadata=shaped_by(*_EMBEDDER_SETTINGS),
)
def embeddings(context: dg.AssetExecutionContext, library: LibraryResource) -> dg.MaterializeResult:
    """One row per distinct chunk text, with its vector from the configured model. Reference lists have none."""
    report = library.run(context, embed_chunks)
    with library.plan() as plan:
        contents = plan.contents(embeddings_of(plan.encoder))
        model = plan.encoder.model if plan.encoder else None
    return materialised(context, contents, {"model": model} | progress(report, "embedded"))


@dg.asset(
    deps=[documents, descriptions, chunks, annotations, embeddings, references, citations, figures, alerts],
    group_name="search",
    kinds={"duckdb", "hnswlib", "tantivy"},
    code_version=str(DERIVED_FORMAT),
    automation_condition=_AN_INPUT_HAS_CHANGED,
    output_required=False,
    check_specs=check_specs(
        "index",
        snapshot_opens="A reader can open the snapshot, and its indexes agree on the chunks.",
        nothing_is_waiting="No file, page or chunk waits for a later slice.",
    ),
)
def index(
    context: dg.AssetExecutionContext, library: LibraryResource
) -> Iterator[dg.MaterializeResult | dg.AssetCheckResult]:
    """The immutable snapshot that search reads: one row per live chunk."""
    stage = library.stage()
    with writing(stage.home):
        manifest = publish(stage)
        opens = check("snapshot_opens", [{"fault": fault} for fault in snapshot_faults(stage.home)])
    if manifest is None:
        context.log.warning("Nothing was published, because `chunks` is behind `documents`. Materialise it first.")
        yield from (opens, check("nothing_is_waiting", [{"waiting": "changed documents, to chunk"}]))
        return
    facts = {"documents": manifest.documents, "failed": manifest.failed, "vectors": manifest.vectors}
    facts |= {f"{name} waiting": count for name, count in vars(manifest.backlog).items()}
    is_complete = check("nothing_is_waiting", [{"waiting": manifest.backlog}] if manifest.backlog else [])
    yield materialised(
        context, TableSummary(Chunk, manifest.chunks, manifest.data_version), facts, [opens, is_complete]
    )
