"""Large libraries. The texts are spliced from real ones; the vectors are synthetic."""

import random
import re
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from benchmarks.common import WORK, read_jsonl, shared, sync
from jarvis_core.encoders.inference import normalised
from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import intact_manifest
from jarvis_pipeline.context import Session, StageContext
from jarvis_pipeline.embed.embeddings import missing_vectors
from jarvis_pipeline.embed.encoders import prepare_encoders
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.tables.embeddings import embeddings_of

VectorSource = Callable[[int], NDArray[np.float32]]
"""Gives as many unit vectors as it is asked for."""


def real_sentences() -> list[str]:
    sentences = []
    for name in ("scifact", "qasper-100", "covid-qa"):
        for row in read_jsonl(shared("bench", name, "corpus.jsonl")):
            sentences += re.split(r"(?<=\.) ", " ".join(row["text"].split()))
    return [sentence for sentence in sentences if 40 < len(sentence) < 250]


def write_notes(folder: Path, sizes: list[int]) -> None:
    """Write one note for each size, with that many chunks. Whatever was in the folder's parent is deleted."""
    sentences = real_sentences()
    chance = random.Random(0)

    def paragraph() -> str:
        text = ""
        while len(text) < 740:
            text += chance.choice(sentences) + " "
        return text.strip()

    shutil.rmtree(folder.parent, ignore_errors=True)
    folder.mkdir(parents=True)
    for number, size in enumerate(sizes):
        (folder / f"{number}.md").write_text("\n\n".join(paragraph() for _ in range(size)))


def clustered_vectors(dimension: int = 384) -> VectorSource:
    """Vectors in 500 clusters. A graph over uniform noise would be slower to build and search than any real one."""
    chance = np.random.default_rng(0)
    centres = chance.standard_normal((500, dimension), np.float32)

    def draw(count: int) -> NDArray[np.float32]:
        noise = chance.standard_normal((count, dimension), np.float32)
        return normalised(centres[chance.integers(len(centres), size=count)] + 0.7 * noise)

    return draw


def store_missing_vectors(home: Home, draw: VectorSource) -> None:
    """Store a drawn vector for each chunk that has none, as if the embedder had made it."""
    stage = StageContext(home, load_settings(home), Session())
    batches = stage.batches(embeddings_of(prepare_encoders(stage).embedder))
    keys = [missing.key for missing in missing_vectors(Plan.current(stage), 10**9)]
    for start in range(0, len(keys), 10_000):
        part = keys[start : start + 10_000]
        vectors = [vector.tobytes() for vector in draw(len(part))]
        batches.write(pa.table([part, vectors], schema=batches.schema))


def large_library(chunks: int) -> Path:
    """The home of a synced library, which is made once. Per 50,000 chunks it has 1,000 long and 2,000 short notes."""
    home = WORK / f"scale-{chunks}" / "home"
    manifest = intact_manifest(Home(home))
    if not (manifest and manifest.vectors):
        notes = home.with_name("notes")
        write_notes(notes, [46] * (chunks // 50) + [2] * (chunks // 25))
        sync(home, "--quick", notes)
        store_missing_vectors(Home.locate(home), clustered_vectors())
    sync(home)
    return home


def queries(count: int) -> list[str]:
    return [row["text"] for row in read_jsonl(shared("bench", "scifact", "queries.jsonl"))][:count]
