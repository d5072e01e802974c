"""Vectors for papers and interests, each made once."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from jarvis_core.encoders.cache import Encoder
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.embed.embeddings import warm_embedder
from jarvis_pipeline.embed.encoders import ExportJob, export_missing, exported_embedder
from jarvis_pipeline.store.batches import open_table
from jarvis_pipeline.store.keys import number_key
from jarvis_pipeline.store.tables.embeddings import embeddings_of

_AT_ONCE = 256


def taste_encoder(stage: StageContext, snapshot: Snapshot | None) -> Encoder | None:
    """The embedder that the library's vectors are from, or the configured one if the library has none."""
    if snapshot and snapshot.manifest.vectors and snapshot.manifest.encoder:
        return snapshot.manifest.encoder
    export_missing(stage, [ExportJob(stage.settings.rag.embed_model, reranker=False)])
    return exported_embedder(stage.settings.rag)


def vectors_for(stage: StageContext, encoder: Encoder, texts: list[str]) -> tuple[list[NDArray[np.float32]], int]:
    """Return a vector for each text, and how many of them were not stored yet and had to be made."""
    batches = open_table(stage.home.derived / "scores", embeddings_of(encoder))
    keys = [number_key(text) for text in texts]
    known: dict[int, bytes] = {}
    for table in batches.scan(keys):
        known.update(zip(table["key"].to_pylist(), table["vector"].to_pylist(), strict=True))
    missing = list({key: text for key, text in zip(keys, texts, strict=True) if key not in known}.items())
    for start in range(0, len(missing), _AT_ONCE):
        group = dict(missing[start : start + _AT_ONCE])
        embedder = warm_embedder(stage, encoder, len(missing))
        made = [vector.tobytes() for vector in embedder.embed(list(group.values()))]
        batches.write(pa.table([list(group), made], schema=batches.schema))
        known.update(zip(group, made, strict=True))
        stage.session.progress("abstracts", len(group), len(missing) - start - len(group))
    return [np.frombuffer(known[key], np.float32) for key in keys], len(missing)
