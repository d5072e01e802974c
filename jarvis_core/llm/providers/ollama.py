"""Ollama. Its client drops `remote_host` and nested tool parameters, and cannot send `truncate`, so most is HTTP."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import httpx2
from pydantic import Field

from jarvis_core.llm.context_window import reply_reserve
from jarvis_core.llm.errors import MalformedReplyError, ModelError, UnreachableError
from jarvis_core.llm.models import Model, is_local
from jarvis_core.llm.providers.common import as_function, client_options, error_in, tool_call
from jarvis_core.llm.providers.replies import ReplyPart, parsed_json, parsing
from jarvis_core.llm.transcript import Json, Message, Prompt, Reply, StopReason, Usage
from jarvis_core.settings.model import Chat

_LOOKUP_SECONDS = 30


class _Function(ReplyPart):
    name: str
    arguments: Any = None


class _Call(ReplyPart):
    function: _Function


class _Piece(ReplyPart):
    content: str = ""
    thinking: str = ""
    tool_calls: list[_Call] = Field(default_factory=list)


class _Line(ReplyPart):
    message: _Piece = Field(default_factory=_Piece)
    error: Any = None
    done: bool = False
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


class _ModelDetails(ReplyPart):
    capabilities: list[str] = Field(default=["completion", "tools"])
    model_info: Json = Field(default_factory=dict)
    remote_host: str = ""
    remote_model: str = ""


async def describe_model(model: Model, chat: Chat) -> Model:
    """The model with what Ollama says of it: whether it is local, what it can do, and its context."""
    if found := await _describe_chat_model(model, chat):
        return found
    raise UnreachableError("it is not a chat model. Choose another.")


async def installed_models(server: Model, chat: Chat) -> list[Model]:
    """The chat models that the server has, newest first."""
    names = await _installed_names(server, chat)
    described = [await _describe_chat_model(replace(server, name=name), chat) for name in names]
    return [model for model in described if model]


async def newest_local_model(server: Model, chat: Chat) -> Model:
    for name in await _installed_names(server, chat):
        model = await _describe_chat_model(replace(server, name=name), chat)
        if model and model.local:
            return model
    raise UnreachableError("it has no local chat model. Run `ollama pull` for one.")


async def send(model: Model, prompt: Prompt, seconds: int, on_text: Callable[[str], None]) -> Reply:
    text = ""
    thinking = ""
    calls = []
    last = _Line()
    async with (
        httpx2.AsyncClient(headers=_headers(model), **client_options(model, seconds)) as client,
        client.stream("POST", f"{model.url}/api/chat", json=_request(model, prompt)) as response,
    ):
        if response.status_code != 200:
            await response.aread()
            raise _error_of(response, model)
        async for line in _lines(response):
            last = _Line.of(parsed_json(line))
            if last.error:
                raise error_in(last.error)
            on_text(last.message.content)
            text += last.message.content
            thinking += last.message.thinking
            calls += [tool_call(call.function.name, call.function.arguments) for call in last.message.tool_calls]
    return Reply(
        Message(role="assistant", text=text, calls=calls, reasoning=[{"thinking": thinking}] if thinking else []),
        _stop_reason(last),
        Usage(calls=1, input_tokens=last.prompt_eval_count, output_tokens=last.eval_count),
        model.spec,
    )


def _stop_reason(last: _Line) -> StopReason | None:
    if not last.done:
        return None
    return "length" if last.done_reason == "length" else "done"


async def _lines(response: httpx2.Response) -> AsyncIterator[bytes]:
    """The lines of a streamed reply, as bytes.

    `aiter_lines` would also break at Unicode's line separators inside a JSON string.
    """
    rest = b""
    async for piece in response.aiter_bytes():
        *lines, rest = (rest + piece).split(b"\n")
        for line in filter(bytes.strip, lines):
            yield line
    if rest.strip():
        yield rest


async def _installed_names(server: Model, chat: Chat) -> list[str]:
    import httpx
    import ollama

    seconds = _lookup_seconds(chat)
    options = client_options(replace(server, local=is_local(server, chat)), seconds) | {"timeout": seconds}
    try:
        async with ollama.AsyncClient(server.url, headers=_headers(server), **options) as client:
            with _silence_as_unreachable(httpx.ReadTimeout, server, seconds), parsing():
                listed = await client.list()
    except ollama.ResponseError as error:
        raise error_in(error.error, error.status_code) from None
    except httpx.HTTPError as error:
        raise ConnectionError from error
    return [entry.model for entry in listed.models if entry.model]


def _lookup_seconds(chat: Chat) -> int:
    """How long Ollama may take to say what it has, which needs no model to be loaded."""
    return min(_LOOKUP_SECONDS, chat.timeout_seconds)


@contextmanager
def _silence_as_unreachable(timeout: type[Exception], server: Model, seconds: int) -> Iterator[None]:
    try:
        yield
    except timeout:
        raise UnreachableError(f"{server.host} did not say within {seconds} s what it has. Restart Ollama.") from None


async def _describe_chat_model(model: Model, chat: Chat) -> Model | None:
    """Ask Ollama about a model, and return it with the answers filled in, or None if it is not a chat model."""
    seconds = _lookup_seconds(chat)
    options = client_options(replace(model, local=is_local(model, chat)), seconds)
    async with httpx2.AsyncClient(headers=_headers(model), **options) as client:
        with _silence_as_unreachable(httpx2.ReadTimeout, model, seconds):
            response = await client.post(f"{model.url}/api/show", json={"model": model.name})
    if response.status_code != 200:
        raise _error_of(response, model)
    details = _ModelDetails.of(parsed_json(response.content))
    info = details.model_info
    architecture = info.get("general.architecture")
    context_length = info.get(f"{architecture}.context_length") or chat.context_tokens
    if not isinstance(context_length, int):
        raise MalformedReplyError
    described = replace(
        model,
        local=is_local(model, chat, forwarded=bool(details.remote_host or details.remote_model)),
        tools="tools" in details.capabilities,
        vision="vision" in details.capabilities,
        context=min(context_length, chat.context_tokens),
        think=chat.ollama_think if "thinking" in details.capabilities else None,
    )
    return described if "completion" in details.capabilities else None


def _request(model: Model, prompt: Prompt) -> Json:
    request: Json = {
        "model": model.name,
        "messages": [{"role": "system", "content": prompt.system}, *map(_message, prompt.messages)],
        "stream": True,
        # Left to itself, Ollama takes a small context and silently drops what does not fit.
        "options": {"num_ctx": model.context, "num_predict": 2 * reply_reserve(model.context or 0)},
        "truncate": False,
        "shift": False,
        "think": model.think,
        "tools": [as_function(tool) for tool in prompt.tools] or None,
        "format": prompt.schema,
    }
    if prompt.schema and not model.local:
        # Ollama's cloud takes no schema.
        del request["format"]
        request["messages"][0]["content"] += f"\nReply with one JSON object of this schema: {prompt.schema}"
    return {key: value for key, value in request.items() if value is not None}


def _message(message: Message) -> Json:
    extras = {
        "tool_calls": [{"function": {"name": call.name, "arguments": call.arguments or {}}} for call in message.calls],
        "tool_name": message.answers.name if message.answers else None,
        "images": [message.png] if message.png else None,
        "thinking": "".join(block["thinking"] for block in message.reasoning),
    }
    return {"role": message.role, "content": message.text} | {key: value for key, value in extras.items() if value}


def _headers(model: Model) -> dict[str, str]:
    return {"Authorization": f"Bearer {model.key}"} if model.key else {}


def _error_of(response: httpx2.Response, model: Model) -> ModelError:
    if response.status_code == 404:
        return UnreachableError(f"Ollama does not have it. Run `ollama pull {model.name}`.")
    body = parsed_json(response.content) if response.text.startswith("{") else response.text
    return error_in(body, response.status_code, response.headers)
