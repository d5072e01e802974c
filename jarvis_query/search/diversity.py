"""Choosing the hits, so that one document does not crowd out others that answer too."""

from collections import Counter
from dataclasses import replace
from math import ceil

from jarvis_query.search.ranking import DEPTH, Ranker, Scored
from jarvis_query.search.rescoring import rescored
from jarvis_query.search.selection import Selection
from jarvis_query.search.weakness import with_weakness

SHARE_PER_DOCUMENT = 0.3
_LEAST_CAP = 3
_ROUNDS = 4


def diverse_hits(ranker: Ranker, selection: Selection, limit: int) -> list[Scored]:
    """The best chunks. A document has more than its share of them only in place of weak ones."""
    best = rescored(ranker, ranker.rank(selection, max(DEPTH, 2 * limit)))
    capped = _capped(ranker, selection, best, limit)
    rows = {hit.row for hit in capped}
    over_cap = [chunk for chunk in best[:limit] if chunk.row not in rows]
    judged = with_weakness(ranker, [*capped, *over_cap])
    chosen = sorted(judged, key=lambda hit: hit.weak)[:limit]
    return sorted(chosen, key=lambda hit: -hit.score)


def _capped(ranker: Ranker, selection: Selection, ranked: list[Scored], limit: int) -> list[Scored]:
    cap = limit if selection.one_document else max(ceil(limit * SHARE_PER_DOCUMENT), _LEAST_CAP)
    hits: dict[int, Scored] = {}
    taken: Counter[int] = Counter()
    for round_number in range(1, _ROUNDS + 1):
        # Each round has its own scale, and its hits come after those of the round before.
        ceiling = min((hit.score for hit in hits.values()), default=None)
        for chunk in ranked:
            document = ranker.snapshot.first_row(chunk.row)
            if len(hits) < limit and taken[document] < cap and chunk.row not in hits:
                taken[document] += 1
                scale = 1 if ceiling is None else min(1, ceiling / (ranked[0].score or 1))
                hits[chunk.row] = replace(chunk, fused=chunk.fused * scale, bonus=chunk.bonus * scale)
        full = [document for document, count in taken.items() if count == cap]
        if len(hits) == limit or len(ranked) < DEPTH or not full or round_number == _ROUNDS:
            break
        # A book can take up every place among the candidates.
        selection = selection.without(ranker.snapshot, full)
        ranked = ranker.rank(selection, max(DEPTH, 2 * limit))
    return list(hits.values())
