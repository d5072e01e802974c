"""Keeping what is worked out from a snapshot's tables for as long as that snapshot is in use."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from jarvis_core.snapshot.tables import Tables

T = TypeVar("T")


def once_per_snapshot(build: Callable[[Tables], T]) -> Callable[[Tables], T]:
    """Cache a function of the tables. Threads that ask at the same moment wait for the first one's result."""
    results: WeakKeyDictionary[Tables, T] = WeakKeyDictionary()
    building = threading.Lock()

    @wraps(build)
    def cached(tables: Tables) -> T:
        with building:
            if tables not in results:
                results[tables] = build(tables)
            return results[tables]

    return cached
