"""The hnswlib graph against the exact scan, in a library large enough for searches to use it."""

import copy
from statistics import mean
from unittest import mock

import numpy as np
import pytest

from benchmarks.synthetic import store_missing_vectors
from jarvis_core.encoders.inference import normalised
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.search.ranking import DEPTH
from jarvis_query.search.vectors import Graph, nearest
from tests.support.shelf import Shelf

NOTES = 200
CHUNKS_PER_NOTE = 100
DIMENSION = 384
TOPICS = 100


class Embeddings:
    """Seeded vectors shaped like real ones: topics of unequal size that overlap, and a few strong directions."""

    def __init__(self):
        self._chance = np.random.default_rng(0)
        self._spread = np.arange(1, DIMENSION + 1) ** -0.35
        self._centres = self._chance.standard_normal((TOPICS, DIMENSION))
        self._shares = self._chance.dirichlet(np.ones(TOPICS))

    def draw(self, count):
        topics = self._chance.choice(TOPICS, size=count, p=self._shares)
        noise = self._chance.standard_normal((count, DIMENSION))
        return normalised((self._centres[topics] + 1.5 * noise) * self._spread)


def write_note(shelf, number, wording):
    paragraphs = (f"{wording} {number}-{part} {'weighed a few grams ' * 3}in all." for part in range(CHUNKS_PER_NOTE))
    shelf.note(f"{number}.md", "\n\n".join(paragraphs))


@pytest.fixture(scope="module")
def embeddings():
    return Embeddings()


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory, session, embeddings):
    """A base of 20,000 vectors. Two notes were edited afterwards, so it has dead rows, and a delta beside it."""
    shelf = Shelf(tmp_path_factory.mktemp("recall"), session)
    shelf.set("chunk_size", 100)
    for wording, notes in (("Sample", NOTES), ("Changed", 2)):
        for number in range(notes):
            write_note(shelf, number, wording)
        shelf.quick()
        store_missing_vectors(shelf.home, embeddings.draw)
        shelf.quick()
    made = Snapshot.current(shelf.home)
    assert made.base.shape == (20_000, DIMENSION)
    assert len(made.delta) == 200
    return made


@pytest.fixture(scope="module")
def queries(snapshot, embeddings):
    return embeddings.draw(100)


def rows_of_every_nth_note(snapshot, step):
    first_rows = np.unique(snapshot.rows["document"][snapshot.live])
    return np.isin(snapshot.rows["document"], first_rows[::step])


def without_base_matrix(snapshot):
    """A copy in which a scan of the base scores everything zero, so that only the graph can find its vectors."""
    blanked = copy.copy(snapshot)
    blanked.base = np.zeros(snapshot.base.shape, np.float32)
    return blanked


def recall(found, exact, depth):
    return len(set(list(found)[:depth]) & set(list(exact)[:depth])) / depth


@pytest.mark.parametrize("step", [1, 3], ids=["no filter", "a third of the notes"])
def test_the_graph_finds_nearly_all_that_the_scan_finds(snapshot, queries, step):
    allowed = rows_of_every_nth_note(snapshot, step)
    graph_only = without_base_matrix(snapshot)
    graph = Graph()
    at_ten, at_depth = [], []
    for query in queries:
        exact = nearest(snapshot, query, allowed, DEPTH, None)
        found = nearest(graph_only, query, allowed, DEPTH, graph)
        assert allowed[list(found)].all()
        at_ten.append(recall(found, exact, 10))
        at_depth.append(recall(found, exact, DEPTH))
    assert mean(at_ten) >= 0.98
    assert mean(at_depth) >= 0.96


def test_a_narrow_filter_is_scanned_and_so_misses_nothing(snapshot, queries):
    allowed = rows_of_every_nth_note(snapshot, 50)
    rows = np.flatnonzero(allowed)
    vectors = np.concatenate([snapshot.base, snapshot.delta])[snapshot.slots[rows]]
    graph = mock.Mock(wraps=Graph())
    for query in queries:
        exact = rows[np.argsort(-(vectors @ query))[:DEPTH]]
        assert set(nearest(snapshot, query, allowed, DEPTH, graph)) == set(exact)
    graph.of.assert_not_called()


def test_a_wide_filter_that_excludes_the_querys_surroundings_still_gives_the_nearest(snapshot, queries):
    vectors = np.concatenate([snapshot.base, snapshot.delta])[snapshot.slots]
    graph = Graph()
    for query in queries[:10]:
        scores = vectors @ query
        far_half = snapshot.live & (scores < np.median(scores))
        found = nearest(snapshot, query, far_half, DEPTH, graph)
        assert len(found) == DEPTH
        assert list(found) == list(nearest(snapshot, query, far_half, DEPTH, None))
