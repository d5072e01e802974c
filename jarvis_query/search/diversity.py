"""Choosing the hits, so that one document does not fill the list."""

from collections import Counter
from dataclasses import replace
from math import ceil

from jarvis_query.search.ranking import DEPTH, Ranker, Scored
from jarvis_query.search.selection import Selection

SHARE_PER_DOCUMENT = 0.3
_ROUNDS = 4


def pick(ranker: Ranker, selection: Selection, limit: int) -> list[Scored]:
    cap = limit if selection.one_document else ceil(limit * SHARE_PER_DOCUMENT)
    picked: dict[int, Scored] = {}
    taken: Counter[int] = Counter()
    for _ in range(_ROUNDS):
        ranked = ranker.rank(selection, max(DEPTH, 2 * limit))
        # Each round has its own scale, and its hits come after those of the round before.
        ceiling = min((one.score for one in picked.values()), default=None)
        for one in ranked:
            document = ranker.snapshot.first_row(one.row)
            if len(picked) < limit and taken[document] < cap and one.row not in picked:
                taken[document] += 1
                scale = 1 if ceiling is None else min(1, ceiling / (ranked[0].score or 1))
                picked[one.row] = replace(one, fused=one.fused * scale, bonus=one.bonus * scale)
        full = [document for document, count in taken.items() if count == cap]
        if len(picked) == limit or len(ranked) < DEPTH or not full:
            break
        # A book can take up every place among the candidates.
        selection = selection.without(ranker.snapshot, full)
    return list(picked.values())
