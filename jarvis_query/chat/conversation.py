"""A conversation: what the person sees, what the model is sent, and what it has read."""

import datetime
from dataclasses import dataclass, field
from typing import Literal

from jarvis_core.home.files import dated_name
from jarvis_core.llm.transcript import Message, Usage
from jarvis_core.model.documents import Pair
from jarvis_core.model.requests import Request
from jarvis_core.privacy.sources import Source
from jarvis_query.evidence.citations import Citation, Passage


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")


@dataclass
class Confirmation:
    """A request that a model has made. It is filed only if the person agrees."""

    request: Request
    description: str
    state: Literal["asked", "confirmed", "declined"] = "asked"


@dataclass(kw_only=True)
class Turn:
    question: str
    model: str
    local: bool
    at: str = field(default_factory=now)
    served: str | None = None
    """The model that a router chose, if it is another."""
    answer: str | None = None
    """None while it is being written, and if it failed."""
    error: str | None = None
    citations: list[Citation] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """For the person. No model sees them."""
    activity: list[str] = field(default_factory=list)
    confirmations: list[Confirmation] = field(default_factory=list)
    drafts: list[Pair] = field(default_factory=list)
    """The id and file of each draft that it made, or proposed a change to."""
    messages: list[Message] = field(default_factory=list)


@dataclass(kw_only=True)
class Conversation:
    id: str = field(default_factory=dated_name)
    title: str = ""
    pinned: bool = False
    private: bool = False
    """Once true, true for good."""
    model: str | None = None
    updated: str = field(default_factory=now)
    turns: list[Turn] = field(default_factory=list)
    summary: str = ""
    summarised: int = 0
    """How many turns the model gets only as the summary."""
    passages: dict[str, Passage] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    usage: dict[str, Usage] = field(default_factory=dict)

    def has_read(self, *sources: Source) -> None:
        self.sources += [source for source in sources if source not in self.sources]

    def count(self, spec: str, usage: Usage) -> None:
        self.usage[spec] = self.usage.get(spec, Usage()) + usage

    def as_sources(self) -> list[Source]:
        """What anything made from this conversation is made from."""
        return [Source(f"conversation:{self.id}", self.title, "", self.private, "", []), *self.sources]
