"""Searching earlier conversations, by keyword. They are outside the index, so that they are never evidence."""

import math
from collections import Counter
from dataclasses import dataclass

from jarvis_core.home.paths import Home
from jarvis_core.text.analyser import telling_terms, terms
from jarvis_query.chat.conversation import Conversation
from jarvis_query.chat.store import Conversations
from jarvis_query.evidence.citations import resolved
from jarvis_query.search.hits import Hit


@dataclass(frozen=True)
class Exchange:
    conversation: Conversation
    text: str
    score: float


def recall(conversations: list[Conversation], query: str) -> list[Exchange]:
    """The questions, each with its answer, that have words of the query. The best come first."""
    said = [
        (one, f"Q: {turn.question}\nA: {resolved(turn.answer, {})}")
        for one in conversations
        for turn in one.turns
        if turn.answer
    ]
    counts, scores = [Counter(terms(f"{one.title} {text}")) for one, text in said], [0.0] * len(said)
    for term in telling_terms(query):
        holders = [index for index, count in enumerate(counts) if term in count]
        for index in holders:
            scores[index] += math.log(1 + len(said) / len(holders)) * counts[index][term] / (counts[index][term] + 1)
    found = (Exchange(one, text, score) for (one, text), score in zip(said, scores, strict=True) if score)
    return sorted(found, key=lambda exchange: -exchange.score)


def conversation_hits(home: Home, query: str, limit: int) -> list[Hit]:
    store = Conversations(home)
    return [
        Hit(
            doc_id=one.conversation.id,
            title=one.conversation.title,
            source=str(store.path(one.conversation.id)),
            kind="conversation",
            visibility="private" if one.conversation.private else "public",
            page=None,
            section=None,
            text=one.text,
            score=round(one.score, 6),
            link=store.path(one.conversation.id).as_uri(),
            authors=[],
            year=int(one.conversation.updated[:4]),
            holds="full text",
            retracted=False,
        )
        for one in recall(store.all(), query)[:limit]
    ]
