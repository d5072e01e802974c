"""The job that checks every paper now."""

import dagster as dg

from jarvis_pipeline.defs.alerts.assets import paper_news
from jarvis_pipeline.defs.search.assets import index

recheck = dg.define_asset_job(
    "recheck",
    selection=[paper_news, index],
    description="Ask the services about every public paper, however recently it was checked, and publish.",
)
