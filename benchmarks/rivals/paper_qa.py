"""paper-qa with local embeddings and no language model. It runs in an environment of its own."""

import asyncio
import json
import logging
import pickle
import sys
import time
from pathlib import Path

from paperqa import Doc, Docs, Settings, Text

from benchmarks.rivals.precision import at_its_fastest


def embedder_of(settings):
    model = settings.get_embedding_model()
    at_its_fastest(model._model)
    return model


async def ingest(settings, *paths):
    docs, model = Docs(), embedder_of(settings)
    for path in paths:
        await docs.aadd(
            path, citation=Path(path).stem, docname=Path(path).stem, settings=settings, embedding_model=model
        )


async def store(settings, target, chunks, vectors):
    """The same chunks and vectors that we have, pickled as paper-qa's manual advises."""
    import numpy as np

    docs, rows = Docs(), iter(np.load(vectors).tolist())
    for name, texts in json.loads(Path(chunks).read_text()).items():
        doc = Doc(docname=name, citation=name, dockey=name)
        made = [Text(text=text, name=f"{name} {n}", doc=doc, embedding=next(rows)) for n, text in enumerate(texts)]
        await docs.aadd_texts(made, doc, settings=settings, embedding_model=object())
    Path(target).write_bytes(pickle.dumps(docs))


async def search(settings, stored, *queries):
    """Prints each query's milliseconds."""
    docs, model, times = pickle.loads(Path(stored).read_bytes()), embedder_of(settings), []
    for query in queries:
        start = time.perf_counter()
        assert len(await docs.retrieve_texts(query, 10, settings, model)) == 10
        times.append(1000 * (time.perf_counter() - start))
    print(json.dumps(times))


if __name__ == "__main__":
    _, action, embedder, *arguments = sys.argv
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # It prints whole font tables.
    offline = Settings(embedding=f"st-{embedder}", parsing={"use_doc_details": False, "multimodal": False})
    asyncio.run({"ingest": ingest, "store": store, "search": search}[action](offline, *arguments))
