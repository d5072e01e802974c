"""Searching 50,000 chunks, beside paper-qa holding the same chunks and vectors."""

import json
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.common import Run, Table, command, milliseconds, paper_qa, timed
from benchmarks.synthetic import large_library, queries
from jarvis_core.home.paths import Home
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query import Library


def cold_search(home: Path, query: str) -> Run:
    return timed(command("jarvis-query", "search", query), home)


def cold_megabytes(home: Path, query: str) -> float:
    """A run of its own, since sampling often enough to meet so brief a peak slows the search."""
    return timed(command("jarvis-query", "search", query), home, seconds_between_samples=0.005).megabytes


def warm_search_p50(home: Path) -> float:
    """The median milliseconds of 100 searches in one process, after five that load the model and the graph."""
    library = Library.open(home)
    times = [milliseconds(partial(library.search, query)) for query in queries(105)]
    return median(times[5:])


def paper_qa_pickle(home: Path) -> Path:
    """The library's chunks and vectors in the form that paper-qa loads. It is made once."""
    pickled = home.parent / "paper-qa.pickle"
    if pickled.exists():
        return pickled
    snapshot = Snapshot.current(Home(home))
    texts: dict[str, list[str]] = {}
    rows = []
    for doc_id, row, text in snapshot.tables.rows("SELECT doc_id, row, text FROM live ORDER BY row"):
        texts.setdefault(doc_id, []).append(text)
        rows.append(row)
    chunks = home.parent / "chunks.json"
    chunks.write_text(json.dumps(texts))
    vectors = home.parent / "vectors.npy"
    np.save(vectors, np.concatenate([snapshot.base, snapshot.delta])[snapshot.slots[rows]])
    paper_qa("store", pickled, chunks, vectors)
    return pickled


def measure() -> Table:
    home = large_library(50_000)
    pickled = paper_qa_pickle(home)
    ours, theirs = [], []
    for query in queries(3):
        ours.append(cold_search(home, query))
        theirs.append(paper_qa("search", pickled, query))
    our_cold = median(run.seconds for run in ours)
    their_cold = median(run.seconds for run in theirs)
    our_warm = warm_search_p50(home)
    their_times = json.loads(paper_qa("search", pickled, *queries(12)).output)
    their_warm = median(their_times[2:])
    return Table(
        [
            ["", "Jarvis", "paper-qa"],
            ["Cold, as a new process", f"{our_cold:.2f} s", f"{their_cold:.2f} s"],
            ["Warm, p50", f"{our_warm:,.0f} ms", f"{their_warm:,.0f} ms"],
            ["Peak memory, cold", f"{cold_megabytes(home, queries(1)[0]):,.0f} MB", f"{theirs[0].megabytes:,.0f} MB"],
        ]
    )
