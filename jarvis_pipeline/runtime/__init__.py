"""Running Dagster: its instance, its jobs in this process, and its webserver and daemon."""
