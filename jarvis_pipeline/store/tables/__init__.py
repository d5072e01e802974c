"""The stored tables. Each is one module here, and one line in `registry.py`."""
