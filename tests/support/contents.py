"""Everything in a library that a clean build must reproduce. The soak script and the tests compare by it."""

import hashlib
from dataclasses import replace

from jarvis_core.snapshot.snapshot import Snapshot


def contents(home):
    """By source: the document without its id, key and date added, its chunks in both indexes, and its vectors."""
    snapshot, found = Snapshot.current(home), {}
    for document in snapshot.tables.documents():
        rows = snapshot.rows_of(document)
        query = "SELECT page, section, text, role, type, comment FROM live WHERE doc_id = ? ORDER BY row"
        found[document.source] = (
            replace(document, doc_id="", citation_key=None, added=None),
            snapshot.tables.rows(query, [document.doc_id]),
            [snapshot.passage(row) for row in rows],
            sorted(hashlib.sha256(vector.tobytes()).hexdigest() for vector in snapshot.vectors_of(rows)),
        )
    assert snapshot.searcher.num_docs == sum(len(chunks) for _, chunks, _, _ in found.values())
    return found
