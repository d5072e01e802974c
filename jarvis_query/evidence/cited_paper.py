"""The places in a paper that a sentence about it draws on."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from jarvis_core.model.documents import Document
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.analyser import content_terms
from jarvis_core.text.strings import squash
from jarvis_query.documents import own_chunks
from jarvis_query.search.engine import Engine
from jarvis_query.search.selection import Filters, select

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


class CitedPaper:
    def __init__(self, snapshot: Snapshot, engine: Engine, document: Document) -> None:
        self._snapshot, self._engine, self.document = snapshot, engine, document
        self._chunks = own_chunks(snapshot, document)

    @cached_property
    def text(self) -> str:
        return " ".join([self.document.title, *(text for _, _, text in self._chunks)])

    def closest(self, claim: str) -> list[Place]:
        """Best first. A sentence that follows the paper's wording is held to those very sentences, because a whole
        passage holds too many numbers for a wrong one to stand out. A paraphrase gets the best passages."""
        # Text pasted from a PDF keeps the hyphens of its line ends.
        claim = re.sub(r"(?<=[a-z])- (?=[a-z])", "", claim)
        wanted = {term: self._rarity(term) for term in content_terms(claim) if not term.isdigit()}
        total = sum(wanted.values()) or 1
        shares = [{term for term in terms if term in wanted} for _, terms in self._sentences]
        for length in range(1, _LONGEST_RUN + 1):
            runs = (set().union(*shares[start : start + length]) for start in range(len(shares)))
            scores = [sum(wanted[term] for term in run) / total for run in runs]
            if len(wanted) > 3 and (best := max(scores, default=0)) >= _COPIED:
                starts = (start for start, score in enumerate(scores) if score > best - 0.02)
                return [self._joined(start, length, claim) for start in starts]
        return self._searched(claim)

    def _joined(self, start: int, length: int, claim: str) -> Place:
        """With any neighbour that the claim runs over into, since `Fig. S2` or `Inc. The` can look like an end."""
        first, last, said = start, start + length, squash(claim)
        if first and squash(self._sentences[first - 1][0].text)[-12:] in said:
            first -= 1
        if last < len(self._sentences) and squash(self._sentences[last][0].text)[:12] in said:
            last += 1
        text = " ".join(place.text for place, _ in self._sentences[first:last])
        return Place(self._sentences[start][0].page, text, copied=True)

    def _searched(self, claim: str) -> list[Place]:
        selection, own = (
            select(self._snapshot, Filters(document=self.document.doc_id)),
            {one[0] for one in self._chunks},
        )
        ranked = self._engine.ranker(self._snapshot, re.sub('["“”„]', " ", claim)[:2000]).rank(selection)
        passages = [self._snapshot.passage(one.row) for one in ranked[: 10 * _PASSAGES] if one.row in own]
        return [Place(one.page, one.text) for one in passages[:_PASSAGES]]

    @cached_property
    def _sentences(self) -> list[tuple[Place, set[str]]]:
        pieces = (Place(page, piece.strip()) for _, page, text in self._chunks for piece in _SENTENCE_END.split(text))
        return [(place, set(content_terms(place.text))) for place in pieces if place.text]

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(term for _, terms in self._sentences for term in terms)

    def _rarity(self, term: str) -> float:
        return math.log(1 + len(self._sentences) / (1 + self._counts[term]))
