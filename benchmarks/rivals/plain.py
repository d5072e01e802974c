"""The plain recipe: serial pymupdf4llm, sentence-transformers on torch, whitespace BM25, RRF and a reranker."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.rivals.precision import at_its_fastest

CHUNK = 1000
RERANKED = 25


def ingest(model: str, paths: list[str]) -> NDArray[np.float32]:
    import pymupdf4llm
    from semantic_text_splitter import MarkdownSplitter
    from sentence_transformers import SentenceTransformer

    splitter = MarkdownSplitter(CHUNK)
    chunks = [chunk for path in paths for chunk in splitter.chunks(pymupdf4llm.to_markdown(path, use_ocr=False))]
    return at_its_fastest(SentenceTransformer(model, device="cpu")).encode(chunks)


class Ranking:
    """The plain recipe's search. It is given its chunks and vectors, so that only the ranking differs from ours."""

    def __init__(self, texts: Sequence[str], vectors: NDArray[np.float32], reranker: Any) -> None:
        self._texts = texts
        self._vectors = vectors
        self._reranker = reranker
        self._postings: dict[str, list[tuple[int, int]]] = {}
        lengths = np.array([len(text.split()) for text in texts])
        self._damping = 1.5 * (0.25 + 0.75 * lengths / lengths.mean())
        for row, text in enumerate(texts):
            for word, count in Counter(text.lower().split()).items():
                self._postings.setdefault(word, []).append((row, count))

    def search(self, query: str, vector: NDArray[np.float32], allowed: NDArray[np.int64]) -> list[int]:
        fused = Counter()
        for scores in (self._bm25(query), self._vectors @ vector):
            best = allowed[np.argsort(-scores[allowed])[:RERANKED]]
            fused.update({row: 1 / (60 + place) for place, row in enumerate(best, 1)})
        top = [row for row, _ in fused.most_common(RERANKED)]
        judged = self._reranker.score(query, [self._texts[row] for row in top])
        return [top[index] for index in np.argsort(judged)[::-1]]

    def _bm25(self, query: str) -> NDArray[np.float64]:
        scores = np.zeros(len(self._texts))
        for word in query.lower().split():
            if word not in self._postings:
                continue
            rows, counts = np.array(self._postings[word]).T
            rarity = np.log(1 + (len(scores) - len(rows) + 0.5) / (len(rows) + 0.5))
            scores[rows] += rarity * counts * 2.5 / (counts + self._damping[rows])
        return scores


if __name__ == "__main__":
    ingest(sys.argv[1], sys.argv[2:])
