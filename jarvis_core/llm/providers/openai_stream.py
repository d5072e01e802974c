"""Putting together a reply that the chat completions protocol streams in pieces."""

import json
from dataclasses import dataclass, field
from typing import Any

from pydantic import ConfigDict, Field

from jarvis_core.llm.errors import ModelError
from jarvis_core.llm.providers.common import error_in, tool_call
from jarvis_core.llm.providers.replies import ReplyPart
from jarvis_core.llm.transcript import Json, Message

_STREAMED_DETAILS = ("text", "summary")


class _Function(ReplyPart):
    name: str = ""
    arguments: str | Json = ""


class _CallPiece(ReplyPart):
    index: int | None = None
    id: str = ""
    function: _Function = Field(default_factory=_Function)
    extra_content: Any = None


class _DetailPiece(ReplyPart):
    """A piece of one of OpenRouter's `reasoning_details`. Fields that we do not know go back too."""

    model_config = ConfigDict(extra="allow")

    type: str = ""
    index: int | None = None
    text: str = ""
    summary: str = ""


class _Delta(ReplyPart):
    content: str = ""
    refusal: str = ""
    tool_calls: list[_CallPiece] = Field(default_factory=list)
    reasoning_details: list[_DetailPiece] = Field(default_factory=list)
    reasoning_content: str | None = None
    extra_content: Any = None


class _Choice(ReplyPart):
    delta: _Delta = Field(default_factory=_Delta)
    finish_reason: str = ""
    error: Any = None


class _PromptDetails(ReplyPart):
    cached_tokens: int = 0


class _Counts(ReplyPart):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    prompt_tokens_details: _PromptDetails = Field(default_factory=_PromptDetails)
    cost: Any = None
    """The call's cost in dollars, if it is from OpenRouter. Other servers put other things here."""


class _Chunk(ReplyPart):
    model: str = ""
    choices: list[_Choice] = Field(default_factory=list)
    usage: _Counts | None = None


@dataclass
class _Call:
    index: int | None
    id: str = ""
    name: str = ""
    arguments: str = ""
    extra_content: Any = None


@dataclass
class StreamedReply:
    text: str = ""
    counts: _Counts = field(default_factory=_Counts)
    finish_reason: str | None = None
    refused: bool = False
    served: str | None = None
    _calls: list[_Call] = field(default_factory=list)
    _reasoning: Json = field(default_factory=dict)
    """The fields that the server wants back on this message."""

    def add(self, event: Json) -> str:
        """Take in one chunk, and return the text that it adds to the answer."""
        chunk = _Chunk.of(event)
        length_before = len(self.text)
        self.counts = chunk.usage or self.counts
        self.served = chunk.model or self.served
        for choice in chunk.choices:
            self.finish_reason = choice.finish_reason or self.finish_reason
            if self.finish_reason == "error":
                raise error_in(choice.error) if choice.error else ModelError("it failed in mid-reply. Try again.")
            self.text += choice.delta.content
            if choice.delta.refusal:
                self.refused = True
            self._add_reasoning(choice.delta)
            for piece in choice.delta.tool_calls:
                self._add_call(piece)
        return self.text[length_before:]

    def message(self) -> Message:
        """The reply so far.

        Each block of its `reasoning` has `fields` to send back, on the message or on the tool call `call_id`.
        """
        calls = [tool_call(call.name, call.arguments, call.id) for call in self._calls]
        reasoning: list[Json] = [{"call_id": None, "fields": self._reasoning}] if self._reasoning else []
        for call, streamed in zip(calls, self._calls, strict=True):
            if streamed.extra_content:
                reasoning.append({"call_id": call.id, "fields": {"extra_content": streamed.extra_content}})
        return Message(role="assistant", text=self.text, calls=calls, reasoning=reasoning)

    def _add_reasoning(self, delta: _Delta) -> None:
        if delta.reasoning_content is not None:
            earlier = self._reasoning.get("reasoning_content", "")
            self._reasoning["reasoning_content"] = earlier + delta.reasoning_content
        if delta.extra_content:
            self._reasoning["extra_content"] = delta.extra_content
        for piece in delta.reasoning_details:
            _merge_detail(self._reasoning.setdefault("reasoning_details", []), piece)

    def _add_call(self, piece: _CallPiece) -> None:
        call = self._call_of(piece)
        arguments = piece.function.arguments
        call.id = piece.id or call.id
        call.name = piece.function.name or call.name
        call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)
        call.extra_content = piece.extra_content or call.extra_content

    def _call_of(self, piece: _CallPiece) -> _Call:
        """The tool call that a piece belongs to, which may be a new one.

        Some servers send each call whole, and give them all one index or none.
        """
        at_index = [call for call in self._calls if call.index == piece.index]
        for call in at_index:
            if piece.id and call.id == piece.id:
                return call
        begins_a_call = piece.function.name and (piece.id or piece.index is None)
        if at_index and not begins_a_call:
            return at_index[-1]
        self._calls.append(_Call(piece.index))
        return self._calls[-1]


def _merge_detail(details: list[Json], piece: _DetailPiece) -> None:
    """Add a piece of reasoning to its block, since a signature covers the block's whole text.

    An encrypted block comes whole, and may share another's index.
    """
    sent_fields = piece.model_dump(exclude_unset=True)
    at_index = (block for block in details if block.get("index") == piece.index)
    block = next((block for block in at_index if block.get("type", "") == piece.type), None)
    if block is None or "data" in sent_fields:
        details.append(sent_fields)
        return
    for name, value in sent_fields.items():
        if name in _STREAMED_DETAILS:
            block[name] = block.get(name, "") + value
        elif value:
            block[name] = value
