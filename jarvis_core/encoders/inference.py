"""The embedder and the reranker, whichever runtime serves them."""

import os
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from jarvis_core.encoders.cache import GRAPH, Encoder
from jarvis_core.encoders.onnx import Input, OnnxModel
from jarvis_core.errors import JarvisError


class Model(Protocol):
    def run(self, inputs: list[Input]) -> NDArray[np.float32]: ...


def cores() -> int:
    """The number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def normalised(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    lengths = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return np.asarray(vectors / lengths, dtype=np.float32)


class Embedder:
    def __init__(self, encoder: Encoder, task: str, device: str = "cpu", *, is_brief: bool = False) -> None:
        """`task` is `query` or `document`. One that `is_brief` loads sooner, and runs more slowly."""
        self._model = _load(encoder, task, device, is_brief=is_brief)
        self.device = device
        # An export is given its prompt as text. A GPU must do the same, or the two would make different vectors.
        self._prompt = "" if encoder.not_exported else encoder.prompt(task)

    def embed(self, texts: list[str]) -> NDArray[np.float32]:
        """One unit vector per text."""
        return normalised(self._model.run([self._prompt + text for text in texts]))


class Reranker:
    def __init__(self, encoder: Encoder) -> None:
        self._model = _load(encoder, "rerank", "cpu")

    def score(self, query: str, passages: list[str]) -> list[float]:
        pairs: list[Input] = [(query, passage) for passage in passages]
        return [float(row[-1]) for row in self._model.run(pairs)]


def _load(encoder: Encoder, task: str, device: str, *, is_brief: bool = False) -> Model:
    if not encoder.is_cached():
        raise JarvisError(f"The model {encoder.model} is missing from {encoder.folder.parent}.")
    try:
        if encoder.not_exported or device != "cpu":
            from jarvis_core.encoders.original import OriginalModel

            return OriginalModel(encoder, task, device)
        return OnnxModel(encoder.folder / GRAPH, cores(), is_brief=is_brief)
    except Exception as error:  # The runtimes share no narrower base class.
        raise JarvisError(f"The model {encoder.model} in {encoder.folder} did not load: {error}") from error
