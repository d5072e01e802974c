"""The documents closest to a given one."""

from collections import defaultdict

from jarvis_core.model.documents import Document
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.search.query import parse_query
from jarvis_query.search.ranking import Ranker, Scored
from jarvis_query.search.selection import Selection
from jarvis_query.search.vectors import nearest

_DEPTH = 2000


def related(snapshot: Snapshot, document: Document, selection: Selection, limit: int) -> list[Scored]:
    """The nearest documents to this one's mean vector, each by its nearest chunk.

    Until the document has vectors, its opening words serve as a keyword query.
    """
    rows = snapshot.rows_of(document)
    if not rows:
        return []
    others = selection.without(snapshot, [rows.start])
    vectors = snapshot.vectors_of(rows)
    if len(vectors):
        mean = vectors.mean(axis=0)
        scores = nearest(snapshot, mean / float(mean @ mean) ** 0.5, others.rows, _DEPTH, None)
    else:
        opening = f"{document.title} {document.abstract or snapshot.passage(rows.start).text}".replace('"', " ")
        ranker = Ranker(snapshot, parse_query(opening, snapshot.analyser), None)
        scores = {chunk.row: chunk.fused for chunk in ranker.rank(others, _DEPTH)}
    by_document = defaultdict(list)
    for row, score in scores.items():
        by_document[snapshot.first_row(row)].append(Scored(row, score))
    best = (max(found, key=lambda chunk: chunk.score) for found in by_document.values())
    return sorted(best, key=lambda chunk: -chunk.score)[:limit]
