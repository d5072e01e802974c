"""Exporting a model to ONNX and checking it against the original. It runs in a worker, since torch takes gigabytes."""

import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from numpy.typing import NDArray
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer

from jarvis_core.encoders import cache
from jarvis_core.encoders.cache import Encoder
from jarvis_core.encoders.inference import normalised
from jarvis_core.encoders.onnx import Input, OnnxModel
from jarvis_core.encoders.original import load_original
from jarvis_core.home.files import UNFINISHED, FileRecord, fsync, write_json

# The texts on which an export must agree with the original. Their lengths differ, since a traced graph can have
# a length baked in, and the last is longer than any attention window.
_PROBES = [
    "Why?",
    "BERT: pre-training of deep bidirectional Transformers (Müller, 2019)",
    " ".join(f"In sample {n} the protein bound {n * 7} times as often as the control did." for n in range(24)),
]
_MIN_AGREEMENT = 0.995


def export(model: str, *, reranker: bool) -> Encoder:
    original = _load(model, reranker=reranker)
    encoder = Encoder(model, _revision(model), 1)
    if not reranker:
        prompts = original.prompts
        document = next((prompts[name] for name in ("document", "passage", "corpus") if name in prompts), "")
        dimension = len(original.encode_document(_PROBES[0]))
        encoder = Encoder(model, encoder.revision, dimension, prompts.get("query") or "", document or "")
    cache.cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=cache.cache_folder()) as scratch:
        folder = Path(scratch, "model")
        folder.mkdir()
        try:
            _write_graphs(original, encoder, folder, reranker=reranker)
        except OSError:
            raise
        except Exception as error:  # Tracing fails in as many ways as there are architectures.
            encoder = replace(encoder, not_exported=f"{type(error).__name__}: {error}".partition("\n")[0][:200])
            _remove_files(folder, prefix="")
        _install(encoder, folder)
    return encoder


def _load(model: str, *, reranker: bool) -> Any:
    try:
        return load_original(model, reranker=reranker)
    except (OSError, ValueError):
        return load_original(model, reranker=reranker, local_files_only=False)


def _revision(model: str) -> str:
    from huggingface_hub import try_to_load_from_cache

    if revision := cache.local_revision(model):
        return revision
    names = (model, f"sentence-transformers/{model}", f"cross-encoder/{model}")
    found = (
        try_to_load_from_cache(name, file, os.environ.get("SENTENCE_TRANSFORMERS_HOME"))
        for name in names
        for file in ("config.json", "modules.json")
    )
    return next((Path(path).parent.name for path in found if isinstance(path, str)), "main")


def _write_graphs(original: Any, encoder: Encoder, folder: Path, *, reranker: bool) -> None:
    """Write the tokenizer and the quantised graph, or the unquantised one if only that agrees with the original."""
    tokenizer = Tokenizer.from_str(original.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.enable_truncation(original.max_seq_length)
    tokenizer.save(str(folder / cache.TOKENIZER), pretty=False)
    measure_agreement = _reranker_check(original) if reranker else _embedder_check(original, encoder)
    traced = folder.parent / "traced.onnx"
    quantised = folder.parent / "quantised.onnx"
    _trace(original, traced, "scores" if reranker else "sentence_embedding")
    _quantise(traced, quantised)
    for graph in (quantised, traced):
        _remove_files(folder, cache.GRAPH)
        _optimise(graph, folder / cache.GRAPH)
        agreement = measure_agreement(folder / cache.GRAPH)
        if agreement >= _MIN_AGREEMENT:
            return
    raise ValueError(f"the exported model agrees with the original only to {agreement:.3f}")


def _quantise(source: Path, target: Path) -> None:
    """Quantise to int8 all but the layers that narrow, whose inputs have outliers that cause most of the error."""
    graph = onnx.load(source).graph
    narrowing = {
        weights.name for weights in graph.initializer if len(weights.dims) == 2 and weights.dims[0] > weights.dims[1]
    }
    quantize_dynamic(
        source,
        target,
        op_types_to_quantize=["MatMul"],
        nodes_to_exclude=[node.name for node in graph.node if narrowing.intersection(node.input)],
        weight_type=QuantType.QInt8,
        per_channel=True,
        # Without it, CPUs that lack VNNI overflow and the vectors are noise.
        reduce_range=True,
    )


def _trace(original: Any, target: Path, output: str) -> None:
    example = original.tokenizer(["an example", "a longer example of a text"], padding=True, return_tensors="pt")
    names = [name for name in ("input_ids", "attention_mask", "token_type_ids") if name in example]

    class Traced(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = original

        def forward(self, *inputs: Any) -> Any:
            return self.model(dict(zip(names, inputs, strict=True)))[output].reshape(inputs[0].shape[0], -1)

    original[0].auto_model.set_attn_implementation("eager")
    torch.onnx.export(
        Traced().eval(),
        tuple(example[name] for name in names),
        str(target),
        dynamo=False,
        opset_version=17,
        input_names=names,
        output_names=["output"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names},
    )


def _optimise(source: Path, target: Path) -> None:
    options = onnxruntime.SessionOptions()
    # The next level would tie the graph to this CPU, and a cache can be shared between machines.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(target)
    # Weights in a file of their own are memory-mapped instead of parsed.
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", f"{target.name}.data")
    onnxruntime.InferenceSession(str(source), options, providers=["CPUExecutionProvider"])


def _embedder_check(original: Any, encoder: Encoder) -> Callable[[Path], float]:
    """Return a function that gives the lowest cosine between a graph's vectors and the original's."""
    expected: NDArray[np.float32] = np.vstack([original.encode_query(_PROBES), original.encode_document(_PROBES)])
    inputs: list[Input] = [
        prompt + text for prompt in (encoder.query_prompt, encoder.document_prompt) for text in _PROBES
    ]
    return lambda graph: float((normalised(OnnxModel(graph).run(inputs)) * normalised(expected)).sum(axis=1).min())


def _reranker_check(original: Any) -> Callable[[Path], float]:
    """Return a function that gives the correlation between a graph's scores and the original's."""
    pairs: list[Input] = [(query, text) for query in ("protein binding", "what is BERT") for text in _PROBES]
    expected = np.asarray(original.predict(pairs, activation_fn=torch.nn.Identity())).reshape(len(pairs), -1)[:, -1]
    return lambda graph: float(np.corrcoef(OnnxModel(graph).run(pairs)[:, -1], expected)[0, 1])


def _remove_files(folder: Path, prefix: str) -> None:
    for path in folder.glob(f"{prefix}*"):
        path.unlink()


def _install(encoder: Encoder, folder: Path) -> None:
    write_json(folder / cache.ENCODER_FILE, encoder)
    for path in folder.iterdir():
        fsync(path)
    write_json(folder / cache.FILES, {path.name: FileRecord.of(path) for path in folder.iterdir()})
    shutil.rmtree(encoder.folder, ignore_errors=True)
    folder.rename(encoder.folder)
