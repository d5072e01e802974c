"""The only writer of the library. Internal: use the `jarvis-pipeline` command."""
