"""The browser app and the drafts workspace. It offers no Python API."""
