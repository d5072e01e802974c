"""A paper of the library as a source that claims are compared with."""

from functools import lru_cache

import numpy as np

from jarvis_core.model.documents import Document
from jarvis_core.snapshot import queries
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.evidence.claims import Claim
from jarvis_query.evidence.comparison import Comparison
from jarvis_query.evidence.source_text import Part, SourceText
from jarvis_query.search.vectors import Vector

_PAPERS_KEPT = 64


class CitedPaper:
    def __init__(self, snapshot: Snapshot, document: Document) -> None:
        self.document = document
        chunks = queries.text_chunks(snapshot, document.doc_id)
        parts = [Part(chunk.text, chunk.page, bool(snapshot.is_reference[chunk.row])) for chunk in chunks]
        self.source = SourceText(parts, document.title, document.year)
        by_chunk = [snapshot.vector_at(chunk.row) for chunk in chunks]
        self._embedded = [number for number, vector in enumerate(by_chunk) if vector is not None]
        vectors = [vector for vector in by_chunk if vector is not None]
        self._vectors = np.stack(vectors) if vectors else None

    def compare(self, claim: Claim, vector: Vector | None) -> Comparison:
        """`vector` is the claim's own, if the library has a model."""
        if vector is None or self._vectors is None:
            return Comparison(claim, self.source)
        cosines = np.full(len(self.source.parts), np.nan)
        cosines[self._embedded] = np.einsum("ij,j->i", self._vectors, vector)
        return Comparison(claim, self.source, cosines)


class CitedPapers:
    """The papers of one check. Each is prepared when it is first cited, and the latest are kept."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._documents: dict[str, Document] = {}
        self._prepared = lru_cache(_PAPERS_KEPT)(lambda doc_id: CitedPaper(snapshot, self._documents[doc_id]))

    def get(self, document: Document) -> CitedPaper:
        self._documents[document.doc_id] = document
        return self._prepared(document.doc_id)
