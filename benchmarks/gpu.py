"""Bulk embedding on a GPU beside the CPU: `python -m benchmarks.gpu CORPUS.jsonl [MODEL]`, with a BEIR-style corpus."""

import json
import sys
import time
from pathlib import Path

import numpy as np

from jarvis_core.encoders.cache import find_encoder
from jarvis_core.encoders.inference import Embedder, cores
from jarvis_core.settings.model import Rag
from jarvis_pipeline.embed.devices import best_device

PASSAGES = 2000
QUERIES = 200
GROUP = 256


def timed_vectors(encoder, device, texts):
    """The vectors, and a row of the table."""
    start = time.perf_counter()
    embedder = Embedder(encoder, "document", device)
    loaded = time.perf_counter()
    vectors = np.vstack([embedder.embed(texts[first : first + GROUP]) for first in range(0, len(texts), GROUP)])
    seconds = time.perf_counter() - loaded
    name = f"{cores()} cores" if device == "cpu" else device
    return vectors, f"| {name} | {loaded - start:.1f} s | {seconds:.1f} s | {len(texts) / seconds:,.0f} |"


def main(corpus, model=None):
    from jarvis_pipeline.embed.export import export

    if best_device() == "cpu":
        sys.exit("torch finds no GPU.")
    model = model or Rag().embed_model
    encoder = find_encoder(model) or export(model, reranker=False)
    rows = [json.loads(line) for line in Path(corpus).read_text().splitlines()[:PASSAGES]]
    texts = [row["text"][: Rag().chunk_size] for row in rows]
    on_cpu, cpu_row = timed_vectors(encoder, "cpu", texts)
    on_gpu, gpu_row = timed_vectors(encoder, best_device(), texts)
    print(
        "| Device | Loading the model | Embedding | Passages a second |\n|---|---|---|---|", cpu_row, gpu_row, sep="\n"
    )
    cosines = (on_cpu * on_gpu).sum(axis=1)
    print(f"Cosine between the two vectors of a passage: mean {cosines.mean():.4f}, lowest {cosines.min():.4f}")
    # A query is always embedded on the CPU.
    titles = Embedder(encoder, "query").embed([row["title"] for row in rows[:QUERIES]])
    for name, vectors in (("CPU", on_cpu), ("GPU", on_gpu)):
        found = ((titles @ vectors.T).argmax(axis=1) == np.arange(len(titles))).sum()
        print(f"Titles that find their own passage first among the {name}'s vectors: {found} of {len(titles)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
