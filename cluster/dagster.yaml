# For many machines: copy this to JARVIS_HOME/dagster/dagster.yaml on the shared folder. See docs/cluster.md.
telemetry:
  enabled: false

nux:
  enabled: false

compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

storage:
  postgres:
    postgres_url:
      env: JARVIS_POSTGRES_URL

run_launcher:
  module: dagster_celery.launcher
  class: CeleryRunLauncher
  config:
    broker:
      env: JARVIS_REDIS_URL
    backend:
      env: JARVIS_REDIS_URL
    default_queue: dagster

run_coordinator:
  module: dagster.core.run_coordinator
  class: QueuedRunCoordinator
  config:
    # The number of workers. Further runs wait in Dagster's queue, where a sync for a new file goes first.
    max_concurrent_runs: 2
    dequeue_interval_seconds: 1

# A run that a dying worker took from the queue and never began.
run_monitoring:
  enabled: true
  start_timeout_seconds: 1800
  max_resume_run_attempts: 0

run_retries:
  enabled: true

retention:
  sensor:
    purge_after_days:
      skipped: 1
      failure: 7
      success: 7
