"""Choosing the hits, so that one document does not fill the list."""

from collections import Counter
from dataclasses import replace
from math import ceil

from jarvis_query.search.ranking import DEPTH, Ranker, Scored
from jarvis_query.search.selection import Selection

SHARE_PER_DOCUMENT = 0.3
_ROUNDS = 4


def diverse_hits(ranker: Ranker, selection: Selection, limit: int) -> list[Scored]:
    """The best chunks, of which no document has more than its share."""
    cap = limit if selection.one_document else ceil(limit * SHARE_PER_DOCUMENT)
    hits: dict[int, Scored] = {}
    taken: Counter[int] = Counter()
    for _ in range(_ROUNDS):
        ranked = ranker.rank(selection, max(DEPTH, 2 * limit))
        # Each round has its own scale, and its hits come after those of the round before.
        ceiling = min((hit.score for hit in hits.values()), default=None)
        for chunk in ranked:
            document = ranker.snapshot.first_row(chunk.row)
            if len(hits) < limit and taken[document] < cap and chunk.row not in hits:
                taken[document] += 1
                scale = 1 if ceiling is None else min(1, ceiling / (ranked[0].score or 1))
                hits[chunk.row] = replace(chunk, fused=chunk.fused * scale, bonus=chunk.bonus * scale)
        full = [document for document, count in taken.items() if count == cap]
        if len(hits) == limit or len(ranked) < DEPTH or not full:
            break
        # A book can take up every place among the candidates.
        selection = selection.without(ranker.snapshot, full)
    return list(hits.values())
