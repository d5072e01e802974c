"""Writing a snapshot's vectors: a base matrix with its hnswlib graph, and a delta that readers scan."""

import errno
from pathlib import Path
from typing import Any

import hnswlib
import numpy as np
from numpy.typing import NDArray

from jarvis_core.encoders.cache import Encoder
from jarvis_core.encoders.inference import cores
from jarvis_core.snapshot.manifest import BASE_VECTORS, DELTA_VECTORS, GRAPH, VECTOR_KEYS
from jarvis_core.snapshot.tables import connect
from jarvis_pipeline.store.batches import Batches
from jarvis_pipeline.store.previous import PreviousSnapshot, RebuildLimits

_LINKS, _BUILD_EFFORT = 16, 100
Keys = NDArray[np.int64]
Matrix = NDArray[np.float32]


def write_vectors(
    batches: Batches,
    encoder: Encoder | None,
    previous: PreviousSnapshot | None,
    folder: Path,
    rows: NDArray[Any],
    limits: RebuildLimits,
) -> int:
    """Write the vector files, fill in each row's `slot`, and return how many vectors are in use."""
    dimension = encoder.dimension if encoder else 1
    if previous and previous.manifest.encoder != encoder:
        previous = None
    empty = np.empty((0, dimension), np.float32)
    base, delta = (
        np.load(previous.folder / n, mmap_mode="r") if previous else empty for n in (BASE_VECTORS, DELTA_VECTORS)
    )
    old_keys = np.load(previous.folder / VECTOR_KEYS) if previous else np.empty(0, np.int64)
    wanted = np.where(rows["document"] >= 0, rows["vector_key"], 0)
    slots = _positions(wanted, old_keys)
    used = np.zeros(len(old_keys), bool)
    used[slots[slots >= 0]] = True
    new_keys, new = _fetch(batches, np.unique(wanted[(slots < 0) & (wanted != 0)]), dimension)
    changed = len(new) > 0 or (previous is not None and previous.manifest.vectors != used.sum())
    in_base, in_delta = used[: len(base)], used[len(base) :]
    base_keys, delta_keys = old_keys[: len(base)], np.concatenate([old_keys[len(base) :][in_delta], new_keys])
    delta = np.concatenate([delta[in_delta], new]) if in_delta.any() else new
    if not previous or (changed and limits.base_is_spent(len(base), len(delta), int((~in_base).sum()))):
        base_keys = base_keys[in_base]
        _write_base(folder, np.concatenate([base[in_base], delta]) if in_base.any() else delta, None)
        delta = empty
    elif limits.delta_is_full(len(base), len(delta)):
        _write_base(folder, np.concatenate([base, delta]), previous.folder / GRAPH)
        delta = empty
    else:
        previous.share(BASE_VECTORS, folder)
        previous.share(GRAPH, folder)
    keys = np.concatenate([base_keys, delta_keys])
    np.save(folder / DELTA_VECTORS, delta)
    np.save(folder / VECTOR_KEYS, keys)
    rows["slot"] = _positions(wanted, keys)
    return int(used.sum()) + len(new_keys)


def _positions(wanted: Keys, keys: Keys) -> Keys:
    """Where each wanted key is among `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    order, by_value = np.argsort(keys), np.argsort(wanted)
    found = np.empty(len(wanted), np.int64)
    found[by_value] = order[np.searchsorted(keys[order], wanted[by_value]).clip(max=len(keys) - 1)]
    return np.where(keys[found] == wanted, found, -1)


def _fetch(batches: Batches, wanted: Keys, dimension: int) -> tuple[Keys, Matrix]:
    """Those of the wanted keys that have a vector, in order, with their vectors."""
    if len(wanted):
        with connect() as db:
            stored = np.asarray(batches.relation(db).select("key").fetchnumpy()["key"], np.int64)
        wanted = wanted[_positions(wanted, stored) >= 0]
    matrix = np.empty((len(wanted), dimension), np.float32)
    for table in batches.scan(wanted):
        vectors = np.frombuffer(b"".join(table["vector"].to_pylist()), np.float32).reshape(-1, dimension)
        matrix[np.searchsorted(wanted, table["key"].to_numpy())] = vectors
    return wanted, matrix


def _write_base(folder: Path, matrix: Matrix, graph_so_far: Path | None) -> None:
    """`graph_so_far` covers the matrix's first rows, and is extended instead of being built again."""
    np.save(folder / BASE_VECTORS, matrix)
    graph = hnswlib.Index("ip", matrix.shape[1])
    if graph_so_far:
        graph.load_index(str(graph_so_far), max_elements=max(len(matrix), 1))
    else:
        graph.init_index(max(len(matrix), 1), M=_LINKS, ef_construction=_BUILD_EFFORT)
    # In steps, so that Ctrl-C is heard.
    for start in range(graph.get_current_count(), len(matrix), 4096):
        step = matrix[start : start + 4096]
        graph.add_items(step, np.arange(start, start + len(step)), num_threads=cores())
    graph.save_index(str(folder / GRAPH))
    # hnswlib does not notice a failed write.
    if not (folder / GRAPH).exists() or (folder / GRAPH).stat().st_size != graph.index_file_size():
        raise OSError(errno.ENOSPC, "No space left on device", str(folder / GRAPH))
