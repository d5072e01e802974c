"""nDCG@10 on three labelled sets, through `Library.search`, beside the plain recipe's ranking."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median

import numpy as np

from benchmarks.common import Table
from benchmarks.labelled import SETS, Question, library_of, questions_of
from benchmarks.rivals.plain import Ranking
from jarvis_core.encoders.cache import find_encoder
from jarvis_core.encoders.inference import Embedder, Reranker
from jarvis_core.home.paths import Home
from jarvis_core.settings.model import Rag
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query import Library

Search = Callable[[Question], list[str]]
"""Gives the paths of the ten best hits for a question."""


def jarvis_search(home: Path, *, rerank: bool) -> Search:
    library = Library.open(home)

    def search(question: Question) -> list[str]:
        return [hit.source for hit in library.search(question.text, 10, rerank, folder=question.folder)]

    return search


def plain_search(home: Path) -> Search:
    """The plain recipe, on our chunks, vectors and ONNX reranker. With the reranker on torch it would take an hour."""
    snapshot = Snapshot.current(Home(home))
    query = "SELECT row, live.source, title || ' ' || text FROM live JOIN documents USING (doc_id) ORDER BY row"
    rows, sources, texts = zip(*snapshot.tables.rows(query), strict=True)
    vectors = np.concatenate([snapshot.base, snapshot.delta])[snapshot.slots[list(rows)]]
    ranking = Ranking(texts, vectors, Reranker(find_encoder(Rag().rerank_model)))
    folders = np.array([str(Path(source).parent) for source in sources])
    embedder = Embedder(snapshot.manifest.encoder, "query")

    def search(question: Question) -> list[str]:
        allowed = np.flatnonzero(folders == str(question.folder)) if question.folder else np.arange(len(texts))
        (vector,) = embedder.embed([question.text])
        return [sources[row] for row in ranking.search(question.text, vector, allowed)[:10]]

    return search


def ranking_row(label: str, open_search: Callable[[Path], Search], sets: dict[Path, list[Question]]) -> list[str]:
    """The table's row for one way of ranking: nDCG@10 on each set, their mean, and the median time of a query."""
    set_scores, seconds = [], []
    for home, questions in sets.items():
        search = open_search(home)
        scores = []
        for question in questions:
            start = time.perf_counter()
            sources = search(question)
            seconds.append(time.perf_counter() - start)
            scores.append(question.ndcg(sources))
        set_scores.append(mean(scores))
    cells = [f"{score:.3f}" for score in set_scores]
    return [label, *cells, f"{mean(set_scores):.3f}", f"{1000 * median(seconds):,.0f} ms"]


def measure(names: Sequence[str] = SETS) -> Table:
    sets = {library_of(name): questions_of(name) for name in names}
    return Table(
        [
            ["", *names, "Mean", "A query, p50"],
            ranking_row("Jarvis", partial(jarvis_search, rerank=False), sets),
            ranking_row("Jarvis with `--rerank`", partial(jarvis_search, rerank=True), sets),
            ranking_row("Plain recipe, reranking 25", plain_search, sets),
        ]
    )
