"""Read-only access to a Jarvis library. The names in `__all__` are the whole Python API."""

from importlib import import_module
from typing import TYPE_CHECKING

from jarvis_core.errors import JarvisError

if TYPE_CHECKING:
    from jarvis_query.library import Library
    from jarvis_query.search.hits import Hit

__all__ = ["Hit", "JarvisError", "Library"]


def __getattr__(name: str) -> object:
    # On first use, so that the command can tune its process before NumPy loads.
    if name in __all__:
        return getattr(import_module("jarvis_query.library"), name)
    raise AttributeError(name)
