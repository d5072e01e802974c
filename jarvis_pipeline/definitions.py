"""The code location that Dagster loads."""

import dagster as dg

from jarvis_pipeline.runtime.assets import library_assets
from jarvis_pipeline.runtime.digesting import digest_assets, digest_schedule, missed_digest, weekly_digest
from jarvis_pipeline.runtime.jobs import backfill_shards, quick_sync, sync
from jarvis_pipeline.runtime.resources import LibraryResource
from jarvis_pipeline.runtime.sensors import backlog, folders, requests
from jarvis_pipeline.runtime.versions import settings_in_force, with_code_versions


@dg.definitions
def defs() -> dg.Definitions:
    return dg.Definitions(
        assets=with_code_versions([*library_assets, *digest_assets]),
        jobs=[sync, quick_sync, backfill_shards, weekly_digest],
        sensors=[folders, requests, backlog, missed_digest],
        schedules=[digest_schedule(settings_in_force())],
        resources={"library": LibraryResource()},
        executor=dg.in_process_executor,
    )
