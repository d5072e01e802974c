"""The digest's jobs, and the request for a run of the digest."""

import datetime

import dagster as dg

from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import load_settings
from jarvis_pipeline import calendar_days
from jarvis_pipeline.context import Session, StageContext
from jarvis_pipeline.defs.digest.assets import ScoresConfig
from jarvis_pipeline.defs.digest.feed_assets import DIGEST_JOB, FeedConfig

weekly_digest = dg.define_asset_job(
    DIGEST_JOB, dg.AssetSelection.groups("digest"), description="Fetch, score and write one digest."
)

poll_rss = dg.define_asset_job("poll_rss", ["rss_items"], description="Keep what the RSS and Atom feeds hold now.")


def digest_run(home: Home, since: datetime.date | None = None) -> dg.RunRequest:
    """It leaves out the kinds of feed that are not in use, whose days would otherwise turn red with another's."""
    from jarvis_pipeline.fetch.feeds.registry import require_feeds
    from jarvis_pipeline.fetch.feeds.stage import first_day

    settings = load_settings(home)
    today = calendar_days.today_in_utc()
    first = since or first_day(StageContext(home, settings, Session()), today)
    ops: dict[str, dg.Config] = {feed.table: FeedConfig(catch_up=not since) for feed in require_feeds(settings)}
    ops["scores"] = ScoresConfig(since=str(since) if since else None)
    days = {"dagster/asset_partition_range_start": str(first), "dagster/asset_partition_range_end": str(today)}
    assets = [dg.AssetKey(name) for name in (*ops, "digest")]
    return dg.RunRequest(run_config=dg.RunConfig(ops=ops), tags=days, asset_selection=assets)
