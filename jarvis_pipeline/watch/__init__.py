"""`jarvis watch`: a small process that notices changes, and starts a round of Dagster runs for each."""
