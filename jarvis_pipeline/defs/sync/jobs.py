"""The jobs that the command line, the sensors and the UI all run."""

from typing import Any

import dagster as dg

from jarvis_core.home.locks import writing
from jarvis_pipeline.context import SHARDS
from jarvis_pipeline.defs.resources import LibraryResource
from jarvis_pipeline.defs.search.assets import embeddings, encoders
from jarvis_pipeline.defs.structure.assets import structure
from jarvis_pipeline.defs.text.assets import chunks, pages
from jarvis_pipeline.store.compaction import compact

_LIBRARY_ASSETS = dg.AssetSelection.groups("text", "search", "notes")


def library_config(**fields: Any) -> dict[str, Any]:
    """A run's config that sets these fields of `LibraryResource`."""
    return {"resources": {"library": {"config": fields}}}


sync = dg.define_asset_job(
    "sync", selection=_LIBRARY_ASSETS, description="One slice: rescan, work on the backlog for about 20 s, and publish."
)

quick_sync = dg.define_asset_job(
    "quick_sync",
    selection=_LIBRARY_ASSETS - dg.AssetSelection.assets(encoders, embeddings),
    config=library_config(quick=True),
    description="Rescan and make everything searchable by keyword, with no model loaded.",
)


@dg.static_partitioned_config(partition_keys=[f"{shard:02}" for shard in range(SHARDS)])
def _shard_config(partition_key: str) -> dict[str, Any]:
    return library_config(shard=int(partition_key))


backfill_shards = dg.define_asset_job(
    "backfill_shards",
    selection=[pages, chunks, embeddings, structure],
    config=_shard_config,
    description="A large backfill, split by document over many runs or machines.",
    tags={"dagster/max_retries": 3},
)


@dg.op
def compact_tables(library: LibraryResource) -> None:
    stage = library.stage()
    with writing(stage.home):
        compact(stage)


@dg.job(description="Merge small batches, and drop the rows that nothing has needed for an hour.")
def compaction() -> None:
    compact_tables()
