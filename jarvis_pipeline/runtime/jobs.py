"""The jobs that the command line, the sensors and the UI all run."""

from dataclasses import replace

import dagster as dg

from jarvis_pipeline.runtime.assets import embeddings, encoders, library_assets
from jarvis_pipeline.runtime.resources import LibraryResource
from jarvis_pipeline.shards import SHARDS, fill_shard

sync = dg.define_asset_job(
    "sync",
    selection=library_assets,
    description="One slice: rescan, work on the backlog for about 20 s, and publish.",
)

quick_sync = dg.define_asset_job(
    "quick_sync",
    selection=[asset for asset in library_assets if asset not in (encoders, embeddings)],
    config={"resources": {"library": {"config": {"quick": True}}}},
    description="Rescan and make everything searchable by keyword, with no model loaded.",
)


@dg.op
def fill(context: dg.OpExecutionContext, library: LibraryResource) -> None:
    """Convert, chunk and embed whatever this shard's documents lack."""
    context.add_output_metadata(fill_shard(replace(library.stage(), shard=(int(context.partition_key), SHARDS))))


@dg.job(
    partitions_def=dg.StaticPartitionsDefinition([f"{shard:02}" for shard in range(SHARDS)]),
    description="A large backfill, split by document over many runs or machines. The next sync publishes the result.",
    tags={"dagster/max_retries": 3},
)
def backfill_shards() -> None:
    fill()
