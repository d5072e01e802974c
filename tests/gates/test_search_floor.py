from itertools import chain, combinations
from pathlib import Path
from statistics import mean

import pytest

from jarvis_core.snapshot.opened import Snapshot
from jarvis_query.search.filters import Filters, select
from tests.support.shelf import Shelf

SAMPLE = Path(__file__).parents[2] / "data" / "sample"
# Model-labelled. Most share few words with their passage, so that keywords alone stay under the floor.
GOLDEN = {
    "why does bread proof quicker in hot weather": ("sourdough.pdf", 2),
    "what makes a loaf taste sour": ("sourdough.pdf", 2),
    "which microbes live in a levain": ("sourdough.pdf", 1),
    "what holds the bubbles in": ("sourdough.pdf", 1),
    "what stops fungus spoiling bread": ("sourdough.pdf", 1),
    "tombstones as a reference": ("lichens.pdf", 2),
    "does smog affect the estimate": ("lichens.pdf", 2),
    "melting ice exposes rocks": ("lichens.pdf", 1),
    "how fast do these organisms expand annually": ("lichens.pdf", 1),
    "refrigerate until morning": ("Baking log.md", None),
    "moraines": ("Reading list.md", None),
    "acetic": ("sourdough.pdf", 2),
}
FILTERS = {
    "kind": ["note", "highlight"],
    "visibility": "public",
    "folder": "vault",
    "document": "Baking log",
    "author": "",
    "year": "2020-",
    "tag": "baking",
    "since": "2026-03",
    "until": "2026",
    # Those that follow make the same SQL as this one, and join it in the last combination.
    "where": "status=ongoing",
}
SAME_SQL = {"category": "experiment", "status": "ongoing"}


@pytest.fixture(scope="module")
def sample(tmp_path_factory, session):
    shelf = Shelf(tmp_path_factory.mktemp("sample"), session, SAMPLE)
    shelf.sync()
    return shelf


@pytest.mark.parametrize("rerank", [False, True])
def test_the_golden_queries_hold_their_floor(sample, rerank):
    def reciprocal_rank(query):
        found = [(Path(hit.source).name, hit.page) for hit in sample.search(query, rerank=rerank)]
        return 1 / (1 + found.index(GOLDEN[query])) if GOLDEN[query] in found else 0

    assert mean(map(reciprocal_rank, GOLDEN)) >= 0.75


def test_every_combination_of_filters_runs_and_keeps_what_each_keeps(sample):
    snapshot, given = Snapshot.current(sample.home), FILTERS | SAME_SQL | {"entity": "none"}
    alone = {name: select(snapshot, Filters(**{name: value})).rows for name, value in given.items()}
    assert sum(rows.any() for rows in alone.values()) == len(given) - 2
    for names in chain(*(combinations(FILTERS, size) for size in range(2, len(FILTERS) + 1)), [given]):
        expected = snapshot.live.copy()
        for name in names:
            expected &= alone[name]
        assert (select(snapshot, Filters(**{name: given[name] for name in names})).rows == expected).all(), names
