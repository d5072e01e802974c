"""Searching 50,000 chunks, beside paper-qa holding the same chunks and vectors."""

import json
from statistics import median

import numpy as np

from benchmarks.common import Table, command, milliseconds, paper_qa, timed
from benchmarks.synthetic import large_library, queries
from jarvis_core.home.paths import Home
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query import Library


def cold(home, query):
    return timed(command("jarvis-query", "search", query), home)


def warm_p50(home):
    library = Library.open(home)
    return median([milliseconds(lambda query=query: library.search(query)) for query in queries(105)][5:])


def for_paper_qa(home):
    stored, chunks, vectors = (home.parent / name for name in ("paper-qa.pickle", "chunks.json", "vectors.npy"))
    if not stored.exists():
        snapshot, texts, rows = Snapshot.current(Home(home)), {}, []
        for doc_id, row, text in snapshot.tables.rows("SELECT doc_id, row, text FROM live ORDER BY row"):
            texts.setdefault(doc_id, []).append(text)
            rows.append(row)
        chunks.write_text(json.dumps(texts))
        np.save(vectors, np.concatenate([snapshot.base, snapshot.delta])[snapshot.slots[rows]])
        paper_qa("store", stored, chunks, vectors)
    return stored


def measure():
    stored = for_paper_qa(home := large_library(50_000)[0])
    runs = [(cold(home, query), paper_qa("search", stored, query)) for query in queries(3)]
    seconds = [median(run.seconds for run in side) for side in zip(*runs, strict=True)]
    warm = [warm_p50(home), median(json.loads(paper_qa("search", stored, *queries(12)).output)[2:])]
    return Table(
        [
            ["", "Jarvis", "paper-qa"],
            ["Cold, as a new process", *(f"{one:.2f} s" for one in seconds)],
            ["Warm, p50", *(f"{one:,.0f} ms" for one in warm)],
            ["Peak memory, cold", *(f"{run.megabytes:,.0f} MB" for run in runs[0])],
        ],
        {"Cold search, against paper-qa": seconds[1] / seconds[0], "Warm search, against paper-qa": warm[1] / warm[0]},
    )
