"""The code location that Dagster loads."""

import dagster as dg

from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import load_settings
from jarvis_pipeline.defs.alerts import assets as alert_assets
from jarvis_pipeline.defs.alerts.jobs import recheck
from jarvis_pipeline.defs.digest import assets as digest_assets
from jarvis_pipeline.defs.digest.feed_assets import FEED_ASSETS
from jarvis_pipeline.defs.digest.jobs import poll_rss, weekly_digest
from jarvis_pipeline.defs.digest.schedules import digest_schedule, missed_digest, rss_feeds
from jarvis_pipeline.defs.notes import assets as notes_assets
from jarvis_pipeline.defs.resources import LibraryResource
from jarvis_pipeline.defs.search import assets as search_assets
from jarvis_pipeline.defs.search.sensors import publishing
from jarvis_pipeline.defs.structure import assets as structure_assets
from jarvis_pipeline.defs.sync.jobs import backfill_shards, compaction, quick_sync, sync
from jarvis_pipeline.defs.sync.sensors import backlog, folders, rechecks_due, requests
from jarvis_pipeline.defs.text import assets as text_assets
from jarvis_pipeline.defs.versions import with_settings_in_code_version


@dg.definitions
def defs() -> dg.Definitions:
    """A broken `config.toml` raises here, so the UI shows its error on the code location."""
    settings = load_settings(Home.locate())
    found = dg.load_assets_from_modules(
        [text_assets, structure_assets, alert_assets, search_assets, notes_assets, digest_assets]
    )
    assets = [asset for asset in (*found, *FEED_ASSETS) if isinstance(asset, dg.AssetsDefinition)]
    return dg.Definitions(
        assets=[with_settings_in_code_version(asset, settings) for asset in assets],
        jobs=[sync, quick_sync, backfill_shards, compaction, recheck, weekly_digest, poll_rss],
        sensors=[folders, requests, backlog, rechecks_due, publishing, missed_digest, rss_feeds],
        schedules=[digest_schedule(settings)],
        resources={"library": LibraryResource()},
        executor=dg.in_process_executor,
    )
