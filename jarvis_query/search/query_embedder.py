"""Embedding queries, in this process or in one that had a head start."""

import os
import pickle
import signal
from contextlib import suppress
from typing import TYPE_CHECKING, BinaryIO

from jarvis_core.encoders.cache import Encoder

if TYPE_CHECKING:
    from jarvis_query.search.vectors import Vector

UNRELATED_QUERIES = ["Where can I buy a cheap umbrella?", "Who won the football match?", "When is the rent due?"]
"""Some models give any two texts a cosine of 0.7, and others one of 0. These show which, for the model in use."""
_VECTORS_KEPT = 64


class QueryEmbedder:
    def __init__(self, encoder: Encoder, *, is_brief: bool = False) -> None:
        from jarvis_core.encoders.inference import Embedder

        self.encoder = encoder
        self._embedder = Embedder(encoder, "query", is_brief=is_brief)
        self._unrelated: Vector = self.embed(UNRELATED_QUERIES).mean(axis=0)
        # A table puts each question to every paper.
        self._recent: dict[str, Vector] = {}

    def embed(self, texts: list[str]) -> "Vector":
        return self._embedder.embed(texts)

    def vectors_for(self, query: str) -> "tuple[Vector, Vector]":
        """The query's vector, and the mean of the unrelated queries'."""
        vector = self._recent.get(query)
        if vector is None:
            if len(self._recent) >= _VECTORS_KEPT:
                self._recent.clear()
            vector = self._recent[query] = self.embed([query])[0]
        return vector, self._unrelated


class HeadStart:
    """A forked process that loads the model while this one imports the rest, and then embeds one query.

    A thread would not do, since imports and the tokenizer hold the interpreter's lock. Make it before any thread.
    """

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        child_reads, self._queries = _pipe()
        self._vectors, child_writes = _pipe()
        self._child = os.fork()
        if not self._child:
            try:
                self._queries.close()
                _serve(encoder, child_reads, child_writes)
            finally:
                os._exit(0)
        child_reads.close()
        child_writes.close()

    def vectors_for(self, query: str) -> "tuple[Vector, Vector] | None":
        """None if it has answered before, or has failed. Loading the model here then shows why."""
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            if not self._queries.closed:
                with self._queries:
                    pickle.dump(query, self._queries)
                vectors: tuple[Vector, Vector] = pickle.load(self._vectors)
                return vectors
        return None

    def close(self) -> None:
        # It is gone already if our own parent had us ignore SIGCHLD.
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(self._child, signal.SIGKILL)
            os.waitpid(self._child, 0)


def _serve(encoder: Encoder, queries: BinaryIO, vectors: BinaryIO) -> None:
    embedder = QueryEmbedder(encoder, is_brief=True)
    pickle.dump(embedder.vectors_for(pickle.load(queries)), vectors)
    vectors.flush()


def _pipe() -> tuple[BinaryIO, BinaryIO]:
    reading, writing = os.pipe()
    return open(reading, "rb"), open(writing, "wb")
