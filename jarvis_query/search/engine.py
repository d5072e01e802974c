"""Running a search, with the models and the graph kept loaded between searches."""

import logging
from typing import TYPE_CHECKING

from jarvis_core.encoders.cache import find_encoder
from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import load_settings
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import counted
from jarvis_query.search.diversity import diverse_hits
from jarvis_query.search.query import MAX_CHARACTERS, parse_query
from jarvis_query.search.query_embedder import HeadStart, QueryEmbedder
from jarvis_query.search.ranking import Ranker, Scored, reranked
from jarvis_query.search.selection import Selection
from jarvis_query.search.vectors import Graph, Vector

if TYPE_CHECKING:
    from jarvis_core.encoders.inference import Reranker

RERANKED = 10
log = logging.getLogger("jarvis")


class Engine:
    def __init__(
        self,
        home: Home,
        settings: Settings | None = None,
        *,
        is_brief: bool = False,
        head_start: HeadStart | None = None,
    ) -> None:
        self._home = home
        self._is_brief = is_brief
        self._head_start = head_start
        self._settings = settings
        self._graph: Graph | None = None
        self._embedder: QueryEmbedder | None = None
        self._reranker: Reranker | None = None
        self._warnings: set[str] = set()

    @property
    def settings(self) -> Settings:
        """The settings, read once and only when needed, so that a broken config.toml does not stop `show` or `list`."""
        if self._settings is None:
            self._settings = load_settings(self._home)
        return self._settings

    def ranker(self, snapshot: Snapshot, typed: str) -> Ranker:
        query = parse_query(typed, snapshot.analyser)
        if len(typed) > MAX_CHARACTERS:
            log.warning(f"Only the first {MAX_CHARACTERS:,} characters of the query were used.")
        if lacking := snapshot.manifest.chunks_without_vectors:
            self._warn_once(
                f"Vectors are incomplete: {counted(lacking, 'chunk')} of {snapshot.manifest.chunks:,} can be found "
                "by keyword only. `jarvis sync` completes them."
            )
        vectors = self._vectors_for(snapshot, query.text) if query.terms and not query.only_identifiers else None
        vector, unrelated = vectors or (None, None)
        # Loading the graph costs more than one scan, so it waits until this process proves to be long-lived.
        graph = self._graph
        if graph is None:
            self._graph = Graph()
        return Ranker(snapshot, query, vector, graph, self.settings.rag.hybrid, unrelated)

    def search(self, ranker: Ranker, selection: Selection, limit: int, *, rerank: bool) -> list[Scored]:
        if not ranker.query.terms:
            return []
        hits = diverse_hits(ranker, selection, limit)
        reranker = self._load_reranker() if rerank else None
        if reranker is None:
            return hits
        top = hits[:RERANKED] if limit >= RERANKED else diverse_hits(ranker, selection, RERANKED)

        def judge(rows: list[int]) -> list[float]:
            documents = ranker.snapshot.documents_by_row(rows)
            passages = [f"{documents[row].title}\n{ranker.snapshot.passage(row).text}" for row in rows]
            return reranker.score(ranker.query.text, passages)

        return [*reranked(top, judge), *hits[RERANKED:]][:limit]

    def embed(self, snapshot: Snapshot, texts: list[str]) -> Vector | None:
        """A query's vector for each text, or None if the library has no vectors or their model does not load."""
        loaded = self._load_embedder(snapshot)
        return loaded.embed(texts) if loaded else None

    def _vectors_for(self, snapshot: Snapshot, query: str) -> tuple[Vector, Vector] | None:
        head_start = self._head_start
        vectors = (
            head_start.vectors_for(query) if head_start and head_start.encoder == snapshot.manifest.encoder else None
        )
        if vectors:
            return vectors
        loaded = self._load_embedder(snapshot)
        return loaded.vectors_for(query) if loaded else None

    def _load_embedder(self, snapshot: Snapshot) -> QueryEmbedder | None:
        encoder = snapshot.manifest.encoder
        if not (encoder and snapshot.manifest.vectors):
            return None
        loaded = self._embedder
        if loaded is None or loaded.encoder != encoder:
            try:
                loaded = QueryEmbedder(encoder, is_brief=self._is_brief)
                self._embedder = loaded
            except JarvisError as error:
                self._warn_once(f"{error} Searching by keyword only; `jarvis doctor --repair` restores it.")
                return None
            if encoder.notice:
                self._warn_once(encoder.notice)
        return loaded

    def _load_reranker(self) -> "Reranker | None":
        from jarvis_core.encoders.inference import Reranker

        model = self.settings.rag.rerank_model
        try:
            if self._reranker is None:
                encoder = find_encoder(model)
                if not encoder:
                    raise JarvisError(
                        f"The reranker {model} is not ready." if model else "`rag.rerank_model` is empty."
                    )
                self._reranker = Reranker(encoder)
        except JarvisError as error:
            self._warn_once(f"{error} The results are not reranked; `jarvis sync` fetches the model.")
        return self._reranker

    def _warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            log.warning(message)
