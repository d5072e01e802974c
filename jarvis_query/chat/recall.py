"""Searching earlier conversations, by keyword. They are outside the index, so that they are never evidence."""

import math
from collections import Counter
from dataclasses import dataclass, replace

from jarvis_core.home.paths import Home
from jarvis_core.text.analyser import query_terms, terms
from jarvis_query.chat.conversation import Conversation
from jarvis_query.chat.store import Conversations
from jarvis_query.evidence.citations import resolved
from jarvis_query.search.hits import Hit


@dataclass(frozen=True)
class Exchange:
    """One question of a conversation, with its answer."""

    conversation: Conversation
    text: str
    score: float = 0


def recall(home: Home, query: str, other_than: str | None = None) -> list[Exchange]:
    """The exchanges that have words of the query, best first, leaving out the conversation `other_than`."""
    exchanges = []
    for conversation in Conversations(home).all():
        if conversation.id != other_than:
            exchanges += _exchanges(conversation)
    counts = [Counter(terms(f"{exchange.conversation.title} {exchange.text}")) for exchange in exchanges]
    scores = [0.0] * len(exchanges)
    for term in query_terms(query):
        holders = [index for index, count in enumerate(counts) if term in count]
        for index in holders:
            rarity = math.log(1 + len(exchanges) / len(holders))
            scores[index] += rarity * counts[index][term] / (counts[index][term] + 1)
    found = [replace(exchange, score=score) for exchange, score in zip(exchanges, scores, strict=True) if score]
    return sorted(found, key=lambda exchange: -exchange.score)


def conversation_hit(home: Home, exchange: Exchange) -> Hit:
    conversation = exchange.conversation
    path = Conversations(home).path(conversation.id)
    return Hit(
        doc_id=conversation.id,
        title=conversation.title,
        source=str(path),
        kind="conversation",
        visibility="private" if conversation.private else "public",
        page=None,
        section=None,
        text=exchange.text,
        score=round(exchange.score, 6),
        link=path.as_uri(),
        authors=[],
        year=int(conversation.updated[:4]),
        holds="full text",
        retracted=False,
    )


def _exchanges(conversation: Conversation) -> list[Exchange]:
    return [
        Exchange(conversation, f"Q: {turn.question}\nA: {resolved(turn.answer, {})}")
        for turn in conversation.turns
        if turn.answer
    ]
