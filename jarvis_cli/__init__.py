"""The `jarvis` command. Internal: it offers no Python API."""
