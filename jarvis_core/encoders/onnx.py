"""An exported model, run with ONNX Runtime and `tokenizers` alone."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from jarvis_core.encoders.cache import TOKENIZER

Input = str | tuple[str, str]


class OnnxModel:
    """An exported model that runs one text at a time on each of its threads.

    That needs no padding, and a text's vector does not depend on what it was batched with.
    """

    def __init__(self, graph: Path, threads: int = 1, *, is_brief: bool = False) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # The export saved the graph optimised.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        if is_brief:
            # Rearranging the weights for the CPU takes longer than a few short texts gain by it.
            options.add_session_config_entry("session.disable_prepacking", "1")
        # The model and the tokenizer each take up to a tenth of a second to load, so they load side by side.
        with ThreadPoolExecutor(1) as background:
            session = background.submit(onnxruntime.InferenceSession, str(graph), options, ["CPUExecutionProvider"])
            from tokenizers import Tokenizer

            self._tokenizer = Tokenizer.from_file(str(graph.parent / TOKENIZER))
        self._session = session.result()
        self._input_names = [graph_input.name for graph_input in self._session.get_inputs()]
        self._threads = threads

    def run(self, inputs: list[Input]) -> NDArray[np.float32]:
        if len(inputs) == 1:
            return np.stack([self._run_one(inputs[0])])
        with ThreadPoolExecutor(self._threads) as pool:
            # The longest go first, so that no core waits long for the last one.
            longest_first = sorted(dict.fromkeys(inputs), key=len, reverse=True)
            vectors = dict(zip(longest_first, pool.map(self._run_one, longest_first), strict=True))
        return np.stack([vectors[text] for text in inputs])

    def _run_one(self, text_or_pair: Input) -> NDArray[np.float32]:
        texts = (text_or_pair,) if isinstance(text_or_pair, str) else text_or_pair
        tokens = self._tokenizer.encode(*texts)
        arrays = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        feed = {name: np.array([arrays[name]], dtype=np.int64) for name in self._input_names}
        return np.asarray(self._session.run(None, feed)[0][0], dtype=np.float32)
