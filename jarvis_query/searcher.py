"""A long-lived reader: it follows the current snapshot, and keeps the models loaded."""

from dataclasses import replace

from jarvis_core.errors import UsageError
from jarvis_core.home.paths import Home
from jarvis_core.model.documents import OWN_KINDS
from jarvis_core.model.links import link_to
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import current_folder
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.search.engine import Engine
from jarvis_query.search.hits import Hit
from jarvis_query.search.ranking import Scored
from jarvis_query.search.selection import Filters, select

MAX_HITS = 10_000


class Searcher:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.engine = Engine(load_settings(home))
        self._snapshot: Snapshot | None = None

    def snapshot(self) -> Snapshot:
        snapshot = self._snapshot
        if snapshot is None or snapshot.folder != current_folder(self.home):
            self.home.check_format()
            snapshot = self._snapshot = Snapshot.current(self.home)
        return snapshot

    def snapshot_if_any(self) -> Snapshot | None:
        """None until the first sync."""
        return self.snapshot() if current_folder(self.home) else None

    def search(self, query: str, limit: int, filters: Filters, *, rerank: bool = False) -> list[Hit]:
        if not 0 <= limit <= MAX_HITS:
            raise UsageError(f"The limit must be between 0 and {MAX_HITS:,}.")
        if "conversation" in filters.kinds:
            if len(set(filters.kinds)) > 1 or any(vars(replace(filters, kind=None)).values()):
                raise UsageError("Conversations are searched by themselves, with no other filter.")
            from jarvis_query.chat.recall import conversation_hits

            return conversation_hits(self.home, query, limit)
        snapshot = self.snapshot()
        ranker, selection = self.engine.ranker(snapshot, query), select(snapshot, filters)
        return as_hits(snapshot, self.engine.search(ranker, selection, limit, rerank=rerank))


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
                kind=OWN_KINDS.get(snapshot.rows["role"][one.row], document.kind),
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
