"""paper-qa with local embeddings and no language model. It runs in an environment of its own."""

import asyncio
import json
import logging
import pickle
import sys
import time
from pathlib import Path
from typing import Any

from paperqa import Doc, Docs, Settings, Text

from benchmarks.rivals.precision import at_its_fastest


def embedder_of(settings: Settings) -> Any:
    model = settings.get_embedding_model()
    at_its_fastest(model._model)
    return model


async def ingest(settings: Settings, *paths: str) -> None:
    docs = Docs()
    model = embedder_of(settings)
    for path in paths:
        await docs.aadd(
            path, citation=Path(path).stem, docname=Path(path).stem, settings=settings, embedding_model=model
        )


async def store(settings: Settings, target: str, chunks: str, vectors: str) -> None:
    """Load Jarvis's chunks and vectors into paper-qa, and pickle the result as its manual advises."""
    import numpy as np

    docs = Docs()
    rows = iter(np.load(vectors).tolist())
    for name, texts in json.loads(Path(chunks).read_text()).items():
        doc = Doc(docname=name, citation=name, dockey=name)
        made = [Text(text=text, name=f"{name} {n}", doc=doc, embedding=next(rows)) for n, text in enumerate(texts)]
        await docs.aadd_texts(made, doc, settings=settings, embedding_model=object())
    Path(target).write_bytes(pickle.dumps(docs))


async def search(settings: Settings, stored: str, *queries: str) -> None:
    """Search the pickled library, and print the milliseconds that each query took, as JSON."""
    docs = pickle.loads(Path(stored).read_bytes())
    model = embedder_of(settings)
    times = []
    for query in queries:
        start = time.perf_counter()
        assert len(await docs.retrieve_texts(query, 10, settings, model)) == 10
        times.append(1000 * (time.perf_counter() - start))
    print(json.dumps(times))


if __name__ == "__main__":
    _, action, embedder, *arguments = sys.argv
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # It prints whole font tables.
    offline = Settings(embedding=f"st-{embedder}", parsing={"use_doc_details": False, "multimodal": False})
    actions = {"ingest": ingest, "store": store, "search": search}
    asyncio.run(actions[action](offline, *arguments))
