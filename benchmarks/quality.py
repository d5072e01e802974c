"""nDCG@10 on three labelled sets, through `Library.search`, beside the plain recipe's ranking."""

import time
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import mean, median

import numpy as np

from benchmarks.common import Table
from benchmarks.labelled import SETS, library_of, questions_of
from benchmarks.rivals.plain import Ranking
from jarvis_core.encoders.cache import find_encoder
from jarvis_core.encoders.inference import Embedder, Reranker
from jarvis_core.home.paths import Home
from jarvis_core.settings.model import Rag
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query import Library


def ours(home, *, rerank):
    search = Library.open(home).search
    return lambda question: [hit.source for hit in search(question.text, 10, rerank, folder=question.folder)]


def plain(home):
    """It is given our chunks and vectors, and the same reranker on ONNX Runtime. On torch it would take an hour."""
    snapshot = Snapshot.current(Home(home))
    query = "SELECT row, live.source, title || ' ' || text FROM live JOIN documents USING (doc_id) ORDER BY row"
    rows, sources, texts = zip(*snapshot.tables.rows(query), strict=True)
    vectors = np.concatenate([snapshot.base, snapshot.delta])[snapshot.slots[list(rows)]]
    ranking = Ranking(texts, vectors, Reranker(find_encoder(Rag().rerank_model)))
    folders, embedder = (
        np.array([str(Path(one).parent) for one in sources]),
        Embedder(snapshot.manifest.encoder, "query"),
    )

    def found(question):
        allowed = np.flatnonzero(folders == str(question.folder)) if question.folder else np.arange(len(texts))
        return [sources[row] for row in ranking.search(question.text, embedder.embed([question.text])[0], allowed)[:10]]

    return found


def scored(found, questions):
    """The mean nDCG@10, and each query's seconds."""
    scores, seconds = [], []
    for question in questions:
        start = time.perf_counter()
        sources = found(question)
        seconds.append(time.perf_counter() - start)
        scores.append(question.ndcg(sources))
    return mean(scores), seconds


def measure(names=SETS):
    sets = [(library_of(name), questions_of(name)) for name in names]
    rankers = {
        "Jarvis": partial(ours, rerank=False),
        "Jarvis with `--rerank`": partial(ours, rerank=True),
        "Plain recipe, reranking 25": plain,
    }
    lines = [["", *names, "Mean", "A query, p50"]]
    for label, ranker in rankers.items():
        scores, seconds = zip(*(scored(ranker(home), questions) for home, questions in sets), strict=True)
        typical = 1000 * median(chain(*seconds))
        lines.append([label, *(f"{one:.3f}" for one in (*scores, mean(scores))), f"{typical:,.0f} ms"])
    return Table(lines)
