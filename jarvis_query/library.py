"""The library, for programs."""

import os
from typing import Any, Self

from jarvis_core.home.paths import Home
from jarvis_query.search.hits import Hit
from jarvis_query.search.selection import Filters
from jarvis_query.searcher import Searcher


class Library:
    """Reads only. It can be shared between threads, and each search sees the latest sync."""

    def __init__(self, home: Home) -> None:
        self._searcher = Searcher(home)
        self._searcher.snapshot()

    @classmethod
    def open(cls, home: str | os.PathLike[str] | None = None) -> Self:
        """The library in `home`, JARVIS_HOME or ~/.jarvis. Raises JarvisError if there is none."""
        return cls(Home.locate(home))

    def search(self, query: str, limit: int = 10, rerank: bool = False, **filters: Any) -> list[Hit]:
        """The best passages, best first. docs/search.md lists the filters."""
        return self._searcher.search(query, limit, Filters.of(filters), rerank=rerank)
