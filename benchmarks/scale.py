"""Search and sync times at 50,000 chunks. The texts are spliced from real ones; the vectors are synthetic."""

import argparse
import random
import re
import shutil
import sys
from statistics import median, quantiles

import numpy as np
import pyarrow as pa

from benchmarks.common import WORK, command, milliseconds, rows, shared, sync, timed
from jarvis_core.encoders.running import normalised
from jarvis_core.home import Home
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import sound_manifest
from jarvis_pipeline.bench import Bench, Session
from jarvis_pipeline.embed.encoders import prepare_encoders
from jarvis_pipeline.store.plan import Plan
from jarvis_query import Library


def write_notes(folder, chunks):
    """Per 50,000 chunks: 1,000 documents the size of a paper, and a vault of 2,000 short notes."""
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

    folder.mkdir(parents=True)
    for number, size in enumerate([46] * (chunks // 50) + [2] * (chunks // 25)):
        (folder / f"{number}.md").write_text("\n\n".join(paragraph() for _ in range(size)))


def add_synthetic_vectors(home):
    """Clustered, because a graph over uniform noise is slower to build and to search than any real one."""
    bench, chance = Bench(home, load_settings(home), Session()), np.random.default_rng(0)
    encoder = prepare_encoders(bench).embedder
    keys = [one.key for one in Plan(bench).missing_vectors(10**9)]
    centres = chance.standard_normal((500, encoder.dimension), np.float32)
    batches = bench.store.embeddings(encoder)
    for start in range(0, len(keys), 10_000):
        part = keys[start : start + 10_000]
        noise = chance.standard_normal((len(part), encoder.dimension), np.float32)
        vectors = normalised(centres[chance.integers(500, size=len(part))] + 0.7 * noise)
        batches.write(pa.table([part, [vector.tobytes() for vector in vectors]], schema=batches.schema))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chunks", type=int, default=50_000)
    parser.add_argument("--reuse", action="store_true", help="Keep the library of the last run.")
    options = parser.parse_args()
    work = WORK / f"scale-{options.chunks}"
    home, notes = work / "home", work / "notes"
    if not options.reuse:
        shutil.rmtree(work, ignore_errors=True)
        write_notes(notes, options.chunks)
        print(f"sync --quick: {sync(home, '--quick', notes).seconds:.1f} s")
        add_synthetic_vectors(Home.locate(home))
        print(f"publishing the vectors: {sync(home).seconds:.1f} s")
    print(f"{sound_manifest(Home.locate(home)).chunks:,} chunks")
    queries = [row["text"] for row in rows(shared("bench", "scifact", "queries.jsonl"))][:200]
    imports, cold, edits = [], [], []
    for query in queries[:5]:
        imports.append(timed([sys.executable, "-c", "import sentence_transformers"]).seconds)
        cold.append(timed(command("jarvis-query", "search", query), home))
        with (notes / f"{options.chunks // 50}.md").open("a") as note:
            note.write(f"\n\nAn edit, number {random.random()}.")
        edits.append(sync(home).seconds)
    seconds = median(run.seconds for run in cold)
    print(f"cold search: {seconds:.2f} s and {max(run.megabytes for run in cold):.0f} MB")
    print(f"import sentence_transformers: {median(imports):.1f} s, {median(imports) / seconds:.1f} times as long")
    print(f"sync after one edited note: {median(edits):.1f} s")
    library = Library.open(home)
    warm = [milliseconds(lambda query=query: library.search(query)) for query in queries][5:]
    print(f"warm search: p50 {median(warm):.0f} ms, p95 {quantiles(warm, n=20)[-1]:.0f} ms")


if __name__ == "__main__":
    main()
