"""Running a search, with the models and the graph kept loaded between searches."""

import logging
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from jarvis_core.encoders.cache import Encoder, find_encoder
from jarvis_core.errors import JarvisError
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import counted
from jarvis_query.search.diversity import pick
from jarvis_query.search.query import MAX_CHARACTERS, parse_query
from jarvis_query.search.ranking import Ranker, Scored, reranked
from jarvis_query.search.selection import Selection
from jarvis_query.search.vectors import Graph, Vector

if TYPE_CHECKING:
    from jarvis_core.encoders.inference import Embedder, Reranker

RERANKED = 10
log = logging.getLogger("jarvis")


@dataclass
class Engine:
    settings: Settings
    _graph: Graph | None = None
    _embedder: "tuple[Encoder, Embedder] | None" = None
    _reranker: "Reranker | None" = None
    _said: set[str] = field(default_factory=set)

    def ranker(self, snapshot: Snapshot, typed: str) -> Ranker:
        query = parse_query(typed)
        if len(typed) > MAX_CHARACTERS:
            log.warning(f"Only the first {MAX_CHARACTERS:,} characters of the query were used.")
        if lacking := snapshot.manifest.chunks_without_vectors:
            self._say_once(
                f"Vectors are incomplete: {counted(lacking, 'chunk')} of {snapshot.manifest.chunks:,} can be found "
                "by keyword only. `jarvis-pipeline sync` completes them."
            )
        vector = self._embed(snapshot, query.text) if query.terms and not query.only_identifiers else None
        # Loading the graph costs more than one scan, so it waits until this process proves to be long-lived.
        graph, self._graph = self._graph, self._graph or Graph()
        return Ranker(snapshot, query, vector, graph, self.settings.rag.hybrid)

    def search(self, ranker: Ranker, selection: Selection, limit: int, *, rerank: bool) -> list[Scored]:
        if not ranker.query.terms:
            return []
        picked = pick(ranker, selection, limit)
        if not (rerank and (reranker := self._load_reranker())):
            return picked
        snapshot = ranker.snapshot
        top = (picked if limit >= RERANKED else pick(ranker, selection, RERANKED))[:RERANKED]
        documents = snapshot.documents_at([snapshot.first_row(one.row) for one in top])

        def judge(rows: list[int]) -> list[float]:
            passages = [f"{documents[snapshot.first_row(row)].title}\n{snapshot.passage(row).text}" for row in rows]
            return reranker.score(ranker.query.text, passages)

        return [*reranked(top, judge), *picked[RERANKED:]][:limit]

    def _embed(self, snapshot: Snapshot, text: str) -> Vector | None:
        if not (snapshot.manifest.vectors and (encoder := snapshot.manifest.encoder)):
            return None
        loaded = self._embedder
        if loaded is None or loaded[0] != encoder:
            from jarvis_core.encoders.inference import Embedder

            try:
                loaded = self._embedder = (encoder, Embedder(encoder, "query"))
            except JarvisError as error:
                self._say_once(f"{error} Searching by keyword only; `jarvis-pipeline doctor --repair` restores it.")
                return None
            if encoder.notice:
                self._say_once(encoder.notice)
        vector: Vector = loaded[1].embed([text])[0]
        return vector

    def _load_reranker(self) -> "Reranker | None":
        from jarvis_core.encoders.inference import Reranker

        model = self.settings.rag.rerank_model
        try:
            if self._reranker is None:
                if not (encoder := find_encoder(model)):
                    raise JarvisError(
                        f"The reranker {model} is not ready." if model else "`rag.rerank_model` is empty."
                    )
                self._reranker = Reranker(encoder)
        except JarvisError as error:
            self._say_once(f"{error} The results are not reranked; `jarvis-pipeline sync` fetches the model.")
        return self._reranker

    def _say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            log.warning(message)
