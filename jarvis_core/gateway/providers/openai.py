"""The chat completions protocol: OpenRouter, and any other server that speaks it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

import httpx2
import openai

from jarvis_core.gateway.faults import ModelError
from jarvis_core.gateway.models import Model
from jarvis_core.gateway.providers.wire import as_function, client_options, error_in, tool_call
from jarvis_core.gateway.transcript import Json, Message, Prompt, Reply, Stopping, Usage

_STOPS: dict[str | None, Stopping | None] = {
    "length": "length",
    "content_filter": "refusal",
    "refusal": "refusal",
    None: None,
}


@dataclass
class _Pieces:
    text: str = ""
    calls: dict[object, dict[str, str]] = field(default_factory=dict)
    reasoning: list[Json] = field(default_factory=list)
    usage: Json = field(default_factory=dict)
    stop: str | None = None
    refused: bool = False
    served: str | None = None

    def add(self, chunk: Json, on_text: Callable[[str], None]) -> None:
        self.usage, self.served = chunk.get("usage") or self.usage, chunk.get("model") or self.served
        for choice in chunk.get("choices") or ():
            delta, self.stop = choice.get("delta") or {}, choice.get("finish_reason") or self.stop
            if self.stop == "error":
                raise error_in(choice) if choice.get("error") else ModelError("it failed in mid-reply. Try again.")
            on_text(piece := delta.get("content") or "")
            self.text += piece
            self.refused |= bool(delta.get("refusal"))
            self.reasoning += delta.get("reasoning_details") or ()
            for part in delta.get("tool_calls") or ():
                # Some servers number no call, and send each one whole.
                call = self.calls.setdefault(part.get("index", part.get("id")), {"id": "", "name": "", "arguments": ""})
                function = part.get("function") or {}
                call["id"], call["name"] = part.get("id") or call["id"], function.get("name") or call["name"]
                call["arguments"] += function.get("arguments") or ""


async def send(model: Model, prompt: Prompt, seconds: int, on_text: Callable[[str], None]) -> Reply:
    options, pieces = client_options(model, seconds), _Pieces()
    client = openai.AsyncOpenAI(
        api_key=model.key or "none",
        base_url=model.url,
        max_retries=0,
        timeout=options["timeout"],
        http_client=httpx2.AsyncClient(**options),
    )
    try:
        async with client, await client.chat.completions.create(**_request(model, prompt), stream=True) as stream:
            if "json" in stream.response.headers.get("Content-Type", ""):
                raise error_in(json.loads(await stream.response.aread()))
            async for chunk in stream:
                pieces.add(chunk.to_dict(warnings=False), on_text)
    except openai.APIStatusError as error:
        raise error_in(error.body, error.status_code, error.response.headers.get("retry-after")) from None
    except openai.APIConnectionError as error:
        raise error.__cause__ or httpx2.NetworkError("") from None
    except openai.APIError as error:
        raise error_in(error.body) from None
    calls = [tool_call(call["name"], call["arguments"], call["id"]) for call in pieces.calls.values()]
    counts, routed = pieces.usage, model.provider == "openrouter"
    cached = (counts.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
    cost = counts.get("cost") if routed else None
    return Reply(
        Message(role="assistant", text=pieces.text, calls=calls, reasoning=pieces.reasoning),
        "refusal" if pieces.refused else _STOPS.get(pieces.stop, "done"),
        Usage(1, counts.get("prompt_tokens") or 0, cached, counts.get("completion_tokens") or 0, cost),
        f"openrouter:{pieces.served}" if routed and pieces.served else model.spec,
    )


def _request(model: Model, prompt: Prompt) -> Json:
    messages = [{"role": "system", "content": prompt.system}, *map(_message, prompt.messages)]
    request: Json = {"model": model.name, "messages": messages}
    if prompt.tools:
        request["tools"] = [as_function(tool) for tool in prompt.tools]
    if prompt.schema:
        schema = {"name": "reply", "strict": True, "schema": prompt.schema}
        request["response_format"] = {"type": "json_schema", "json_schema": schema}
    if model.provider != "openrouter":
        return request | {"stream_options": {"include_usage": True}}
    # Without `require_parameters` it may route to a provider that silently ignores the tools or the schema.
    extra: Json = {"provider": {"data_collection": "deny", "require_parameters": True}}
    if prompt.tools and model.name.startswith("anthropic/"):
        extra["cache_control"] = {"type": "ephemeral"}
    return request | {"extra_body": extra}


def _message(message: Message) -> Json:
    image = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{message.png}"}}
    content = [{"type": "text", "text": message.text}, image] if message.png else message.text
    extras = {
        "tool_call_id": message.answers and message.answers.id,
        "reasoning_details": message.reasoning,
        "tool_calls": [
            {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": json.dumps(c.arguments or {})}}
            for c in message.calls
        ],
    }
    return {"role": message.role, "content": content} | {key: value for key, value in extras.items() if value}
