"""The digest's job, and the request for a run of it."""

import datetime

import dagster as dg

from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import load_settings
from jarvis_pipeline import calendar_days
from jarvis_pipeline.context import Session, StageContext
from jarvis_pipeline.defs.digest.assets import DIGEST_JOB, PreprintsConfig, ScoresConfig

weekly_digest = dg.define_asset_job(
    DIGEST_JOB, dg.AssetSelection.groups("digest"), description="Fetch, score and write one digest."
)


def digest_run(home: Home, since: datetime.date | None = None) -> dg.RunRequest:
    from jarvis_pipeline.fetch.preprints import first_day

    today = calendar_days.today_in_utc()
    first = since or first_day(StageContext(home, load_settings(home), Session()), today)
    ops = {
        "preprints": PreprintsConfig(catch_up=not since),
        "scores": ScoresConfig(since=str(since) if since else None),
    }
    days = {"dagster/asset_partition_range_start": str(first), "dagster/asset_partition_range_end": str(today)}
    return dg.RunRequest(run_config=dg.RunConfig(ops=ops), tags=days)
