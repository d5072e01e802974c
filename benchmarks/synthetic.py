"""Large libraries. The texts are spliced from real ones; the vectors are synthetic."""

import random
import re
import shutil

import numpy as np
import pyarrow as pa

from benchmarks.common import WORK, rows, shared, sync
from jarvis_core.encoders.inference import normalised
from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import intact_manifest
from jarvis_pipeline.context import Session, StageContext
from jarvis_pipeline.embed.embeddings import missing_vectors
from jarvis_pipeline.embed.encoders import prepare_encoders
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.tables.embeddings import embeddings_of


def write_notes(folder, sizes):
    """A note of so many chunks for each of the sizes."""
    texts = (
        row["text"]
        for name in ("scifact", "qasper-100", "covid-qa")
        for row in rows(shared("bench", name, "corpus.jsonl"))
    )
    sentences = [one for text in texts for one in re.split(r"(?<=\.) ", " ".join(text.split())) if 40 < len(one) < 250]
    chance = random.Random(0)

    def paragraph():
        text = ""
        while len(text) < 740:
            text += chance.choice(sentences) + " "
        return text.strip()

    shutil.rmtree(folder.parent, ignore_errors=True)
    folder.mkdir(parents=True)
    for number, size in enumerate(sizes):
        (folder / f"{number}.md").write_text("\n\n".join(paragraph() for _ in range(size)))


def add_synthetic_vectors(home):
    """Clustered, because a graph over uniform noise is slower to build and to search than any real one."""
    stage, chance = StageContext(home, load_settings(home), Session()), np.random.default_rng(0)
    encoder = prepare_encoders(stage).embedder
    keys = [vector.key for vector in missing_vectors(Plan.current(stage), 10**9)]
    centres = chance.standard_normal((500, encoder.dimension), np.float32)
    batches = stage.batches(embeddings_of(encoder))
    for start in range(0, len(keys), 10_000):
        part = keys[start : start + 10_000]
        noise = chance.standard_normal((len(part), encoder.dimension), np.float32)
        vectors = normalised(centres[chance.integers(500, size=len(part))] + 0.7 * noise)
        batches.write(pa.table([part, [vector.tobytes() for vector in vectors]], schema=batches.schema))


def large_library(chunks, *, rebuild=False):
    """Per 50,000 chunks, 1,000 documents the size of a paper and 2,000 short notes.

    Returns its home and, with `rebuild`, the seconds that a whole index takes to build from the batches.
    """
    home, notes = WORK / f"scale-{chunks}" / "home", WORK / f"scale-{chunks}" / "notes"
    if not ((manifest := intact_manifest(Home(home))) and manifest.vectors):
        write_notes(notes, [46] * (chunks // 50) + [2] * (chunks // 25))
        sync(home, "--quick", notes)
        add_synthetic_vectors(Home.locate(home))
    if rebuild:
        shutil.rmtree(Home(home).snapshots)
    return home, sync(home).seconds


def queries(count):
    return [row["text"] for row in rows(shared("bench", "scifact", "queries.jsonl"))][:count]
