"""Nearest vectors: by scanning the memory-mapped matrix, or through hnswlib in a long-lived process."""

import mmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jarvis_core.snapshot.manifest import GRAPH
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.search.keywords import Scores

# Up to this many candidates, a scan is as fast as the graph.
SCAN_UP_TO = 5_000
_EFFORT = 200
_BLOCK = 8192
Vector = NDArray[np.float32]


class Graph:
    """The hnswlib index of a snapshot's base. It stays loaded while later snapshots share that base."""

    def __init__(self) -> None:
        self._loaded: tuple[str, Any] = ("", None)

    def of(self, snapshot: Snapshot) -> Any:
        import hnswlib

        checksum, index = self._loaded
        if checksum != snapshot.manifest.files[GRAPH].checksum:
            index = hnswlib.Index("ip", snapshot.base.shape[1])
            try:
                index.load_index(str(snapshot.folder / GRAPH))
            except RuntimeError:
                # A sync has removed this snapshot. Its matrix is still open.
                return None
            index.set_ef(_EFFORT)
            self._loaded = (snapshot.manifest.files[GRAPH].checksum, index)
        return index


def nearest(snapshot: Snapshot, vector: Vector, rows: NDArray[np.bool_], depth: int, graph: Graph | None) -> Scores:
    """The best of the allowed `rows`. Several rows can share a vector."""
    base = snapshot.base
    size = len(snapshot.base) + len(snapshot.delta)
    # Slot -1, "no vector", lands in the spare last place.
    allowed = np.zeros(size + 1, bool)
    allowed[snapshot.slots[rows]] = True
    in_base = allowed[: len(base)]
    wide = np.count_nonzero(in_base) > max(SCAN_UP_TO, len(base) / 5)
    index = graph.of(snapshot) if graph and wide else None
    from_graph = _walk(index, vector, in_base, depth) if index else None
    slots, scores = from_graph or _scan(base, vector, in_base)
    more_slots, more_scores = _scan(snapshot.delta, vector, allowed[len(base) : size])
    slots = np.concatenate([slots, more_slots + len(base)])
    scores = np.concatenate([scores, more_scores])
    best = np.argpartition(-scores, depth)[:depth] if len(scores) > depth else np.arange(len(scores))
    by_slot = dict(zip(slots[best].tolist(), scores[best].tolist(), strict=True))
    allowed[:] = False
    allowed[slots[best]] = True
    found = {row: by_slot[snapshot.slots[row]] for row in np.flatnonzero(allowed[snapshot.slots] & rows).tolist()}
    return dict(sorted(found.items(), key=lambda item: -item[1])[:depth])


def _walk(index: Any, vector: Vector, allowed: NDArray[np.bool_], depth: int) -> tuple[NDArray[Any], Vector] | None:
    """The nearest allowed slots in the graph and their scores, or None if fewer than `depth` are found.

    It fetches more and filters afterwards, since hnswlib's own filter is a Python call per node.
    """
    count = min(len(allowed), int(1.5 * depth * len(allowed) / np.count_nonzero(allowed)))
    try:
        labels, distances = index.knn_query(vector, k=count, num_threads=1)
    except RuntimeError:
        return None
    slots = labels[0].astype(np.int64)
    passed = allowed[slots]
    return (slots[passed], 1 - distances[0][passed]) if passed.sum() >= depth else None


def _scan(matrix: Any, vector: Vector, allowed: NDArray[np.bool_]) -> tuple[NDArray[Any], Vector]:
    slots = np.flatnonzero(allowed)
    if len(slots) <= len(matrix) / 10:
        return slots, np.asarray(matrix[slots] @ vector)
    scores = np.empty(len(matrix), np.float32)
    for start in range(0, len(matrix), _BLOCK):
        scores[start : start + _BLOCK] = np.einsum("ij,j->i", matrix[start : start + _BLOCK], vector)
        if len(matrix) > 4 * _BLOCK:
            # The pages stay in the system's cache, and stop counting as this process's memory.
            matrix.base.madvise(mmap.MADV_DONTNEED)
    return slots, scores[slots]
