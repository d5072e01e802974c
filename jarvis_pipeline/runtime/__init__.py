"""Everything that knows about Dagster."""
