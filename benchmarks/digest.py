"""Ranking a week of 3,000 abstracts against a library of 3,000 documents, beside the time spent in the embedder."""

import datetime
import shutil
import time
from unittest import mock

import numpy as np
from numpy.typing import NDArray

from benchmarks.common import WORK, Table, read_jsonl, shared
from benchmarks.synthetic import large_library
from jarvis_core.encoders.inference import Embedder
from jarvis_core.home.paths import Home
from jarvis_core.settings.model import Settings
from jarvis_pipeline.context import Session, StageContext
from jarvis_pipeline.score.scores import score_new_papers
from jarvis_pipeline.store.feed_tables import FeedTable
from jarvis_pipeline.store.records import FeedPaper, Metadata


def measure() -> Table:
    root = WORK / "digest"
    shutil.rmtree(root, ignore_errors=True)
    home = Home(shutil.copytree(large_library(50_000), root))
    day = datetime.date.today()
    with FeedTable(home).batches.adding() as stored:
        for number, row in enumerate(read_jsonl(shared("bench", "scifact", "corpus.jsonl"))[:3000]):
            name = f"2601.{number:05}"
            metadata = Metadata(title=row["title"], abstract=row["text"])
            stored.append(
                FeedPaper(key=f"{name}v1", id=name, version=1, server="arXiv", day=str(day), metadata=metadata)
            )
    return Table(
        [
            ["", "Ranking", "Of that, embedding", "Ratio", "Embedded"],
            ranking_row("First run", home, day),
            ranking_row("Second run", home, day),
        ]
    )


def ranking_row(label: str, home: Home, day: datetime.date) -> list[str]:
    """Rank the day's preprints once, and return the table's row for that."""
    embed = Embedder.embed
    embedding_seconds = 0.0
    embedded = 0

    def timed_embed(embedder: Embedder, texts: list[str]) -> NDArray[np.float32]:
        nonlocal embedding_seconds, embedded
        start = time.perf_counter()
        vectors = embed(embedder, texts)
        embedding_seconds += time.perf_counter() - start
        embedded += len(vectors)
        return vectors

    with mock.patch.object(Embedder, "embed", timed_embed):
        start = time.perf_counter()
        score_new_papers(StageContext(home, Settings(), Session()), day)
        seconds = time.perf_counter() - start
    ratio = f"{seconds / embedding_seconds:.2f}" if embedding_seconds else ""
    return [label, f"{seconds:.0f} s", f"{embedding_seconds:.0f} s", ratio, f"{embedded:,}"]
