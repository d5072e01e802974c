"""The sensor that acts on the automation condition of `index`."""

import dagster as dg

from jarvis_pipeline.defs.search.assets import index

publishing = dg.AutomationConditionSensorDefinition(
    "publishing",
    target=dg.AssetSelection.assets(index),
    default_status=dg.DefaultSensorStatus.RUNNING,
    description="Publishes once an input of `index` has been materialised alone. `backlog` then does what is left.",
)
