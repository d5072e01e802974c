"""The `jarvis-query` command."""
