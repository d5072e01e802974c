"""Writing a snapshot's vectors: a base matrix with its hnswlib graph, and a delta that readers scan."""

import errno
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import hnswlib
import numpy as np
from numpy.typing import NDArray

from jarvis_core.encoders.cache import Encoder
from jarvis_core.encoders.inference import cores
from jarvis_core.snapshot.manifest import BASE_VECTORS, DELTA_VECTORS, GRAPH, VECTOR_KEYS
from jarvis_pipeline.store.batches import Batches
from jarvis_pipeline.store.previous import PreviousSnapshot, RebuildLimits

_HNSW_M = 16
_HNSW_EF_CONSTRUCTION = 100
_VECTORS_AT_ONCE = 4096
Keys = NDArray[np.int64]
Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class _Vectors:
    """A snapshot's vectors. `keys` has the key of each row of `base`, and then of each row of `delta`."""

    keys: Keys
    base: Matrix
    delta: Matrix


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
    old = _previous_vectors(previous, dimension)
    wanted = np.where(rows["document"] >= 0, rows["vector_key"], 0)
    slots = _positions(wanted, old.keys)
    used = np.zeros(len(old.keys), bool)
    used[slots[slots >= 0]] = True
    new_keys, new = _fetch(batches, np.unique(wanted[(slots < 0) & (wanted != 0)]), dimension)
    changed = len(new) > 0 or (previous is not None and previous.manifest.vectors != used.sum())

    base_size = len(old.base)
    used_in_delta = used[base_size:]
    keys = np.concatenate([old.keys[:base_size], old.keys[base_size:][used_in_delta], new_keys])
    delta = np.concatenate([old.delta[used_in_delta], new]) if used_in_delta.any() else new
    updated = _Vectors(keys, old.base, delta)
    keys = _write_files(folder, updated, used[:base_size], previous, limits, changed=changed)
    rows["slot"] = _positions(wanted, keys)
    return int(used.sum()) + len(new_keys)


def _previous_vectors(previous: PreviousSnapshot | None, dimension: int) -> _Vectors:
    if not previous:
        empty = np.empty((0, dimension), np.float32)
        return _Vectors(np.empty(0, np.int64), empty, empty)
    return _Vectors(
        keys=np.load(previous.folder / VECTOR_KEYS),
        base=np.load(previous.folder / BASE_VECTORS, mmap_mode="r"),
        delta=np.load(previous.folder / DELTA_VECTORS, mmap_mode="r"),
    )


def _write_files(
    folder: Path,
    vectors: _Vectors,
    used_in_base: NDArray[np.bool_],
    previous: PreviousSnapshot | None,
    limits: RebuildLimits,
    *,
    changed: bool,
) -> Keys:
    """Rebuild the base, extend it by the delta, or share it, as the limits say. Returns the keys as written."""
    keys, base, delta = vectors.keys, vectors.base, vectors.delta
    dead = int((~used_in_base).sum())
    if not previous or (changed and limits.base_needs_rebuild(len(base), len(delta), dead)):
        keys = np.concatenate([keys[: len(base)][used_in_base], keys[len(base) :]])
        _write_base(folder, np.concatenate([base[used_in_base], delta]) if used_in_base.any() else delta, None)
        delta = delta[:0]
    elif limits.delta_is_full(len(base), len(delta)):
        _write_base(folder, np.concatenate([base, delta]), previous.folder / GRAPH)
        delta = delta[:0]
    else:
        previous.share(BASE_VECTORS, folder)
        previous.share(GRAPH, folder)
    np.save(folder / DELTA_VECTORS, delta)
    np.save(folder / VECTOR_KEYS, keys)
    return keys


def _positions(wanted: Keys, keys: Keys) -> Keys:
    """Where each wanted key is among `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    key_order = np.argsort(keys)
    # A binary search is faster when what it looks for is sorted too.
    wanted_order = np.argsort(wanted)
    sorted_positions = np.searchsorted(keys[key_order], wanted[wanted_order]).clip(max=len(keys) - 1)
    found = np.empty(len(wanted), np.int64)
    found[wanted_order] = key_order[sorted_positions]
    return np.where(keys[found] == wanted, found, -1)


def _fetch(batches: Batches, wanted: Keys, dimension: int) -> tuple[Keys, Matrix]:
    """Those of the wanted keys that have a vector, in order, with their vectors."""
    if len(wanted):
        wanted = wanted[_positions(wanted, batches.integer_keys()) >= 0]
    matrix = np.empty((len(wanted), dimension), np.float32)
    for table in batches.scan(wanted):
        vectors = np.frombuffer(b"".join(table["vector"].to_pylist()), np.float32).reshape(-1, dimension)
        matrix[np.searchsorted(wanted, table["key"].to_numpy())] = vectors
    return wanted, matrix


def _write_base(folder: Path, matrix: Matrix, graph_so_far: Path | None) -> None:
    """Write the base matrix and its graph. `graph_so_far` covers the first rows, and is extended if it is given."""
    np.save(folder / BASE_VECTORS, matrix)
    graph = hnswlib.Index("ip", matrix.shape[1])
    if graph_so_far:
        graph.load_index(str(graph_so_far), max_elements=max(len(matrix), 1))
    else:
        graph.init_index(max(len(matrix), 1), M=_HNSW_M, ef_construction=_HNSW_EF_CONSTRUCTION)
    # In steps, so that Ctrl-C is heard.
    for start in range(graph.get_current_count(), len(matrix), _VECTORS_AT_ONCE):
        step = matrix[start : start + _VECTORS_AT_ONCE]
        graph.add_items(step, np.arange(start, start + len(step)), num_threads=cores())
    graph.save_index(str(folder / GRAPH))
    # hnswlib does not notice a failed write.
    if not (folder / GRAPH).exists() or (folder / GRAPH).stat().st_size != graph.index_file_size():
        raise OSError(errno.ENOSPC, "No space left on device", str(folder / GRAPH))
