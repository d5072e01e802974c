"""The code location that Dagster loads."""

import dagster as dg

from jarvis_pipeline.orchestration.assets import library_assets
from jarvis_pipeline.orchestration.jobs import backfill_shards, quick_sync, sync
from jarvis_pipeline.orchestration.resources import LibraryResource
from jarvis_pipeline.orchestration.sensors import backlog, folders, requests
from jarvis_pipeline.orchestration.versions import with_code_versions


@dg.definitions
def defs() -> dg.Definitions:
    return dg.Definitions(
        assets=with_code_versions(library_assets),
        jobs=[sync, quick_sync, backfill_shards],
        sensors=[folders, requests, backlog],
        resources={"library": LibraryResource()},
        executor=dg.in_process_executor,
    )
