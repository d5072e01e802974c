"""nDCG@10 on three labelled sets, through `Library.search`, beside the plain recipe's ranking."""

from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.common import Table
from benchmarks.labelled import SETS, library_of, questions_of
from benchmarks.rivals.plain import Ranking
from jarvis_core.encoders.cache import find_encoder
from jarvis_core.encoders.running import Embedder, Reranker
from jarvis_core.home import Home
from jarvis_core.settings.model import Rag
from jarvis_core.snapshot.opened import Snapshot
from jarvis_query import Library


def ours(home, questions, *, rerank):
    search = Library.open(home).search
    return mean(one.ndcg(hit.source for hit in search(one.text, 10, rerank, folder=one.folder)) for one in questions)


def plain(home, questions):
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

    return mean(question.ndcg(found(question)) for question in questions)


def measure():
    sets = [(library_of(name), questions_of(name)) for name in SETS]
    scores = {
        "Jarvis": [ours(*one, rerank=False) for one in sets],
        "Jarvis with `--rerank`": [ours(*one, rerank=True) for one in sets],
        "Plain recipe, reranking 25": [plain(*one) for one in sets],
    }
    return Table(
        [["", *SETS, "Mean"], *([name, *(f"{one:.3f}" for one in (*row, mean(row)))] for name, row in scores.items())]
    )
