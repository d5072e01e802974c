"""Anthropic's Messages API."""

import re
from collections.abc import Callable

import anthropic
import httpx2
from pydantic import Field

from jarvis_core.llm.errors import MalformedReplyError
from jarvis_core.llm.models import Model
from jarvis_core.llm.providers.common import client_options, error_in, tool_call
from jarvis_core.llm.providers.replies import ReplyPart, sdk_events
from jarvis_core.llm.transcript import Json, Message, Prompt, Reply, StopReason, ToolCall, Usage

# The model's thinking counts towards this limit on a reply.
MAX_TOKENS = 16_000
_STOP_REASONS: dict[str | None, StopReason | None] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
    "schema_enforcement_failed": "refusal",
    None: None,
}
_STREAMED_FIELDS = ("text", "thinking", "signature", "partial_json")


class _Delta(ReplyPart):
    text: str = ""
    thinking: str = ""
    signature: str = ""
    partial_json: str = ""
    stop_reason: str | None = None


class _Block(_Delta):
    type: str


class _ToolUse(ReplyPart):
    id: str
    name: str


class _Start(ReplyPart):
    usage: Json = Field(default_factory=dict)


class _Event(ReplyPart):
    type: str
    index: int = 0
    message: _Start | None = None
    usage: Json = Field(default_factory=dict)
    content_block: Json | None = None
    """The block as it came, since it may have to go back intact."""
    delta: _Delta = Field(default_factory=_Delta)


async def send(model: Model, prompt: Prompt, seconds: int, on_text: Callable[[str], None]) -> Reply:
    options = client_options(model, seconds)
    blocks: dict[int, Json] = {}
    counts: Json = {}
    stop = None
    # The gateway retries: the SDK would obey a `retry-after` of any length, and its tries would miss the ledger.
    client = anthropic.AsyncAnthropic(
        api_key=model.key,
        base_url=model.url,
        max_retries=0,
        timeout=options["timeout"],
        open_telemetry=False,
        http_client=httpx2.AsyncClient(**options),
    )
    try:
        async with client, await client.messages.create(**_request(model, prompt), stream=True) as stream:
            async for event in sdk_events(stream):
                stop = _add_event(_Event.of(event), blocks, counts, on_text) or stop
    except anthropic.APIStatusError as error:
        raise error_in(error.body, error.status_code, error.response.headers) from None
    except anthropic.APIConnectionError as error:
        raise error.__cause__ or httpx2.NetworkError("") from None
    return Reply(_as_message(list(blocks.values())), _STOP_REASONS.get(stop, "done"), _usage(counts), model.spec)


def _usage(counts: Json) -> Usage:
    """The usage of one call. Anthropic's own `input_tokens` leaves out what was read from or written to its cache."""
    cached = counts.get("cache_read_input_tokens", 0)
    uncached = counts.get("input_tokens", 0) + counts.get("cache_creation_input_tokens", 0)
    return Usage(
        calls=1, input_tokens=uncached + cached, cached_tokens=cached, output_tokens=counts.get("output_tokens", 0)
    )


def _add_event(event: _Event, blocks: dict[int, Json], counts: Json, on_text: Callable[[str], None]) -> str | None:
    """Add one event of the stream to `blocks` and `counts`, and return the stop reason if it has one."""
    usage = (event.message or event).usage
    counts.update({name: value for name, value in usage.items() if isinstance(value, int)})
    if event.type == "content_block_start":
        started = _Block.of(event.content_block)
        if started.type == "tool_use":
            _ToolUse.of(event.content_block)  # Raises if the call has no id or name.
        blocks[event.index] = event.content_block or {}
        on_text(started.text)
    elif event.type == "content_block_delta":
        if event.index not in blocks:
            raise MalformedReplyError
        block = blocks[event.index]
        for name in _STREAMED_FIELDS:
            if piece := getattr(event.delta, name):
                block[name] = (block.get(name) or "") + piece
        on_text(event.delta.text)
    return event.delta.stop_reason


def _as_message(blocks: list[Json]) -> Message:
    """The reply's content blocks as a message in no provider's format."""
    calls = []
    for block in blocks:
        if block["type"] == "tool_use":
            raw_arguments = block.pop("partial_json", block.get("input"))
            arguments = tool_call(block["name"], raw_arguments).arguments
            calls.append(ToolCall(block["id"], block["name"], arguments))
            block["input"] = arguments
    text = "".join(block.get("text") or "" for block in blocks if block["type"] == "text")
    # A signature covers everything before it, so a message that thought goes back whole and in order.
    has_thought = any("thinking" in block["type"] for block in blocks)
    reasoning = [_as_sent_back(block) for block in blocks if block.get("text") != ""] if has_thought else []
    return Message(role="assistant", text=text, calls=calls, reasoning=reasoning)


def _as_sent_back(block: Json) -> Json:
    """The block as Anthropic accepts it in a request, where a tool call's input must be an object."""
    if "input" in block and not block["input"]:
        return block | {"input": {}}
    return block


def _request(model: Model, prompt: Prompt) -> Json:
    messages: list[Json] = []
    for message in prompt.messages:
        role = "assistant" if message.role == "assistant" else "user"
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"] += _content_blocks(message)
        elif blocks := _content_blocks(message):
            messages.append({"role": role, "content": blocks})
    request: Json = {"model": model.name, "max_tokens": MAX_TOKENS, "system": prompt.system, "messages": messages}
    if prompt.tools:
        request["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in prompt.tools
        ]
        # Only a tool loop sends its prefix again, and writing the cache costs extra.
        request["cache_control"] = {"type": "ephemeral"}
    if prompt.schema:
        request["output_config"] = {"format": {"type": "json_schema", "schema": prompt.schema}}
    return request


def _content_blocks(message: Message) -> list[Json]:
    if message.answers:
        result = {"tool_use_id": _safe_id(message.answers.id), "content": message.text, "is_error": message.failed}
        return [{"type": "tool_result", **result}]
    if message.reasoning:
        return list(message.reasoning)
    blocks: list[Json] = []
    if message.png:
        blocks.append({"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": message.png}})
    if message.text.strip():
        blocks.append({"type": "text", "text": message.text})
    for call in message.calls:
        blocks.append({"type": "tool_use", "id": _safe_id(call.id), "name": call.name, "input": call.arguments or {}})
    return blocks


def _safe_id(call_id: str) -> str:
    """A tool call's id in the characters that Anthropic accepts. Another provider's ids can hold others."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", call_id)
