"""What the pipeline and the read side share. Internal: the Python API is `jarvis_query`."""
