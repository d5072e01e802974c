"""The library, for programs."""

import os
from typing import Any, Self

from jarvis_core.documents import Role
from jarvis_core.errors import UsageError
from jarvis_core.home import Home
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import current_folder
from jarvis_query.hits import Hit, link_to
from jarvis_query.search.engine import Engine
from jarvis_query.search.filters import Filters, select
from jarvis_query.search.ranking import Scored
from jarvis_query.snapshot import Snapshot

MAX_HITS = 10_000


class Library:
    """Reads only. It can be shared between threads, and each search sees the latest sync."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._engine = Engine(load_settings(home))
        self._snapshot = Snapshot.current(home)

    @classmethod
    def open(cls, home: str | os.PathLike[str] | None = None) -> Self:
        """The library in `home`, JARVIS_HOME or ~/.jarvis. Raises JarvisError if there is none."""
        return cls(Home.locate(home))

    def search(self, query: str, limit: int = 10, rerank: bool = False, **filters: Any) -> list[Hit]:
        """The best passages, best first. docs/search.md lists the filters."""
        if not 0 <= limit <= MAX_HITS:
            raise UsageError(f"The limit must be between 0 and {MAX_HITS:,}.")
        snapshot = self._snapshot
        if snapshot.folder != current_folder(self._home):
            self._home.check_format()
            snapshot = self._snapshot = Snapshot.current(self._home)
        selection = select(snapshot, Filters.of(filters))
        return as_hits(
            snapshot, self._engine.search(self._engine.ranker(snapshot, query), selection, limit, rerank=rerank)
        )


def as_hits(snapshot: Snapshot, scored: list[Scored]) -> list[Hit]:
    documents = snapshot.documents_at([snapshot.first_row(one.row) for one in scored])
    hits = []
    for one in scored:
        document, passage = documents[snapshot.first_row(one.row)], snapshot.passage(one.row)
        source = passage.file or document.source
        hits.append(
            Hit(
                doc_id=document.doc_id,
                title=document.title,
                source=source,
                kind="highlight" if snapshot.rows["role"][one.row] == Role.HIGHLIGHT else document.kind,
                visibility=document.visibility,
                page=passage.page,
                section=passage.section,
                text=passage.text,
                score=round(one.score, 6),
                link=link_to(document, source, passage.page, passage.section),
                authors=document.authors,
                year=document.year,
                holds=document.holds,
                retracted=document.retracted,
            )
        )
    return hits
