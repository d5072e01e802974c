"""A model as its authors published it, run by sentence-transformers. Importing this takes seconds."""

import os
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")

import sentence_transformers

from jarvis_core.encoders.cache import Encoder, local_revision
from jarvis_core.encoders.onnx import Input

MAX_TOKENS = 2048


def load_original(model: str, *, reranker: bool, device: str = "cpu", **options: Any) -> Any:
    """Load from a folder or the hub's local cache. Nothing is downloaded unless `local_files_only` is False."""
    model_class = sentence_transformers.CrossEncoder if reranker else sentence_transformers.SentenceTransformer
    options = {"local_files_only": True, "model_kwargs": {"dtype": "float32"}} | options
    loaded = model_class(os.path.expanduser(model), device=device, **options)
    if (loaded.max_seq_length or 0) > MAX_TOKENS and hasattr(loaded[0], "auto_model"):
        loaded.max_seq_length = MAX_TOKENS
    return loaded.eval()


class OriginalModel:
    def __init__(self, encoder: Encoder, task: str, device: str = "cpu") -> None:
        """`task` is `query`, `document` or `rerank`. Only a model that has no export adds its prompt here."""
        revision = None if local_revision(encoder.model) else encoder.revision
        loaded = load_original(encoder.model, reranker=task == "rerank", device=device, revision=revision)
        if task == "rerank":
            self._call = loaded.predict
        else:
            prompt = encoder.prompt(task) if encoder.not_exported else ""
            self._call = partial(getattr(loaded, f"encode_{task}"), prompt=prompt)

    def run(self, inputs: list[Input]) -> NDArray[np.float32]:
        return np.asarray(self._call(inputs, show_progress_bar=False), dtype=np.float32).reshape(len(inputs), -1)
