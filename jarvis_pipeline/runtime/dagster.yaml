# Copied to JARVIS_HOME/dagster on first use. Jarvis leaves that copy alone, so you can edit it.
telemetry:
  enabled: false

nux:
  enabled: false

# Capturing a step's output would take the terminal from the command line's progress bars.
compute_logs:
  module: jarvis_pipeline.runtime.dagster_compat
  class: NoOpComputeLogManager

run_coordinator:
  module: dagster.core.run_coordinator
  class: QueuedRunCoordinator
  config:
    max_concurrent_runs: 3
    dequeue_interval_seconds: 1

retention:
  sensor:
    purge_after_days:
      skipped: 1
      failure: 7
      success: 7
