"""Read-only access to a Jarvis library. The names in `__all__` are the whole Python API."""

from jarvis_core.errors import JarvisError
from jarvis_query.hits import Hit
from jarvis_query.library import Library

__all__ = ["Hit", "JarvisError", "Library"]
