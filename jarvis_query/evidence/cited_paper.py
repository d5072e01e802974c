"""The places in a paper that a sentence about it draws on."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from jarvis_core.model.documents import Document
from jarvis_core.snapshot import queries
from jarvis_core.snapshot.filters import Filters
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.analyser import content_terms
from jarvis_core.text.strings import squash
from jarvis_query.search.engine import Engine
from jarvis_query.search.selection import select

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n\n")
_LONGEST_RUN = 3
_COPIED = 0.9
_PASSAGES = 3


@dataclass(frozen=True)
class Place:
    page: int | None
    text: str
    copied: bool = False
    """Whether the claim follows its wording."""


@dataclass(frozen=True)
class _Sentence:
    page: int | None
    text: str
    terms: set[str]


class CitedPaper:
    def __init__(self, snapshot: Snapshot, engine: Engine, document: Document) -> None:
        self._snapshot = snapshot
        self._engine = engine
        self.document = document
        self._chunks = queries.text_chunks(snapshot, document.doc_id)

    @cached_property
    def text(self) -> str:
        return " ".join([self.document.title, *(chunk.text for chunk in self._chunks)])

    def closest(self, claim: str) -> list[Place]:
        """The places that the claim draws on, best first.

        A claim that follows the paper's wording is held to those very sentences, because a whole passage holds too
        many numbers for a wrong one to stand out. A paraphrase gets the best passages.
        """
        # Text pasted from a PDF keeps the hyphens of its line ends.
        claim = re.sub(r"(?<=[a-z])- (?=[a-z])", "", claim)
        weights = {term: self._rarity(term) for term in content_terms(claim) if not term.isdigit()}
        if len(weights) > 3:
            for length in range(1, _LONGEST_RUN + 1):
                scores = self._coverage(weights, length)
                best = max(scores, default=0)
                if best >= _COPIED:
                    starts = [start for start, score in enumerate(scores) if score > best - 0.02]
                    return [self._joined(start, length, claim) for start in starts]
        return self._searched(claim)

    def _coverage(self, weights: dict[str, float], length: int) -> list[float]:
        """For each run of `length` sentences, the share of the claim's weighted terms that it has."""
        total = sum(weights.values()) or 1
        shared = [weights.keys() & sentence.terms for sentence in self._sentences]
        scores = []
        for start in range(len(shared)):
            in_run = set().union(*shared[start : start + length])
            scores.append(sum(weights[term] for term in in_run) / total)
        return scores

    def _joined(self, start: int, length: int, claim: str) -> Place:
        """A run of sentences, with any neighbour that the claim runs into, since `Fig. S2` can look like an end."""
        sentences = self._sentences
        letters = squash(claim)
        first = start
        last = start + length
        if first > 0 and squash(sentences[first - 1].text)[-12:] in letters:
            first -= 1
        if last < len(sentences) and squash(sentences[last].text)[:12] in letters:
            last += 1
        text = " ".join(sentence.text for sentence in sentences[first:last])
        return Place(sentences[start].page, text, copied=True)

    def _searched(self, claim: str) -> list[Place]:
        selection = select(self._snapshot, Filters(document=self.document.doc_id))
        query = re.sub('["“”„]', " ", claim)[:2000]
        ranked = self._engine.ranker(self._snapshot, query).rank(selection)
        text_rows = {chunk.row for chunk in self._chunks}
        rows = [scored.row for scored in ranked[: 10 * _PASSAGES] if scored.row in text_rows]
        return [Place(passage.page, passage.text) for passage in map(self._snapshot.passage, rows[:_PASSAGES])]

    @cached_property
    def _sentences(self) -> list[_Sentence]:
        sentences = []
        for chunk in self._chunks:
            texts = map(str.strip, _SENTENCE_END.split(chunk.text))
            sentences += [_Sentence(chunk.page, text, set(content_terms(text))) for text in texts if text]
        return sentences

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(term for sentence in self._sentences for term in sentence.terms)

    def _rarity(self, term: str) -> float:
        return math.log(1 + len(self._sentences) / (1 + self._counts[term]))
