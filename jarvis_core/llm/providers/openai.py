"""The chat completions protocol: OpenRouter, and any other server that speaks it."""

import json
from collections.abc import Callable

import httpx2
import openai

from jarvis_core.llm.errors import Demand
from jarvis_core.llm.models import Model
from jarvis_core.llm.providers.common import as_function, client_options, error_in
from jarvis_core.llm.providers.openai_stream import StreamedReply
from jarvis_core.llm.providers.replies import parsed_json, sdk_events
from jarvis_core.llm.transcript import Json, Message, Prompt, Reply, StopReason, ToolCall, Usage

_STOP_REASONS: dict[str | None, StopReason | None] = {
    "length": "length",
    "content_filter": "refusal",
    "refusal": "refusal",
    None: None,
}


async def send(model: Model, prompt: Prompt, seconds: int, on_text: Callable[[str], None]) -> Reply:
    options = client_options(model, seconds)
    streamed = StreamedReply()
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
                raise error_in(parsed_json(await stream.response.aread()))
            async for event in sdk_events(stream):
                on_text(streamed.add(event))
    except openai.APIStatusError as error:
        raise error_in(error.body, error.status_code, error.response.headers) from None
    except openai.APIConnectionError as error:
        raise error.__cause__ or httpx2.NetworkError("") from None
    except openai.APIError as error:
        raise error_in(error.body) from None
    return _as_reply(model, streamed)


def _as_reply(model: Model, streamed: StreamedReply) -> Reply:
    counts = streamed.counts
    is_openrouter = model.provider == "openrouter"
    usage = Usage(
        calls=1,
        input_tokens=counts.prompt_tokens,
        cached_tokens=counts.prompt_tokens_details.cached_tokens,
        output_tokens=counts.completion_tokens,
        cost=counts.cost if is_openrouter and isinstance(counts.cost, int | float) else None,
    )
    return Reply(
        message=streamed.message(),
        stop="refusal" if streamed.refused else _STOP_REASONS.get(streamed.finish_reason, "done"),
        usage=usage,
        served=f"openrouter:{streamed.served}" if is_openrouter and streamed.served else model.spec,
    )


def _request(model: Model, prompt: Prompt) -> Json:
    messages: list[Json] = [{"role": "system", "content": prompt.system}]
    messages += [_message(model, message) for message in prompt.messages]
    request: Json = {"model": model.name, "messages": messages}
    if prompt.tools:
        request["tools"] = [as_function(tool) for tool in prompt.tools]
    if prompt.tools and Demand.NO_REASONING_WITH_TOOLS in model.demands:
        request["reasoning_effort"] = "none"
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


def _message(model: Model, message: Message) -> Json:
    image = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{message.png}"}}
    content = [{"type": "text", "text": message.text}, image] if message.png else message.text
    # The fields under the id None belong on the message itself.
    reasoning = {block["call_id"]: block["fields"] for block in message.reasoning}
    sent: Json = {"role": message.role, "content": content} | reasoning.get(None, {})
    if message.answers:
        sent["tool_call_id"] = message.answers.id
    if message.calls:
        sent["tool_calls"] = [_call(call) | reasoning.get(call.id, {}) for call in message.calls]
    if message.role == "assistant" and Demand.REASONING_ON_EVERY_REPLY in model.demands:
        # The reasoning of earlier turns is not kept, and some of these servers refuse an empty string.
        sent["reasoning_content"] = sent.get("reasoning_content") or " "
    return sent


def _call(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": json.dumps(call.arguments or {})}
    return {"id": call.id, "type": "function", "function": function}
