from pathlib import Path
from statistics import mean

import pytest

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


@pytest.mark.parametrize("rerank", [False, True])
def test_the_golden_queries_hold_their_floor(sample, rerank):
    def reciprocal_rank(query):
        found = [(Path(hit.source).name, hit.page) for hit in sample.search(query, rerank=rerank)]
        return 1 / (1 + found.index(GOLDEN[query])) if GOLDEN[query] in found else 0

    assert mean(map(reciprocal_rank, GOLDEN)) >= 0.75
