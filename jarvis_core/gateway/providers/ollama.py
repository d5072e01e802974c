"""Ollama. Its client drops `remote_host` and nested tool parameters, and cannot send `truncate`, so most is HTTP."""

import json
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import replace

import httpx2

from jarvis_core.gateway.faults import ModelError, UnreachableError
from jarvis_core.gateway.models import Model, is_local
from jarvis_core.gateway.providers.wire import as_function, client_options, error_in, tool_call
from jarvis_core.gateway.transcript import Json, Message, Prompt, Reply, Usage
from jarvis_core.settings.model import Chat

_SHOW_SECONDS = 30


def room_to_answer(context: int) -> int:
    """Always kept free. A reply may take twice that, if the prompt leaves it."""
    return context // 4


def examined(model: Model, chat: Chat) -> Model:
    if found := _shown(model, chat):
        return found
    raise UnreachableError("it is not a chat model. Choose another.")


def installed(server: Model, chat: Chat) -> Iterator[Model]:
    """Its chat models, newest first."""
    import httpx
    import ollama

    options = client_options(replace(server, local=is_local(server, chat)), _SHOW_SECONDS) | {"timeout": _SHOW_SECONDS}
    try:
        with ollama.Client(server.url, headers=_headers(server), **options) as client:
            names = [one.model for one in client.list().models if one.model]
    except ollama.ResponseError as error:
        raise error_in(error.error, error.status_code) from None
    except httpx.HTTPError as error:
        raise ConnectionError from error
    return filter(None, (_shown(replace(server, name=name), chat) for name in names))


async def send(model: Model, prompt: Prompt, seconds: int, on_text: Callable[[str], None]) -> Reply:
    text, thinking, calls = "", "", []
    last: Json = {}
    async with (
        httpx2.AsyncClient(headers=_headers(model), **client_options(model, seconds)) as client,
        client.stream("POST", f"{model.url}/api/chat", json=_request(model, prompt)) as response,
    ):
        if response.status_code != 200:
            await response.aread()
            raise _refusal(response, model)
        async for line in _lines(response):
            if "error" in (last := json.loads(line)):
                raise error_in(last)
            message = last.get("message") or {}
            on_text(piece := message.get("content") or "")
            text, thinking = text + piece, thinking + (message.get("thinking") or "")
            functions = (call["function"] for call in message.get("tool_calls") or ())
            calls += [tool_call(function["name"], function.get("arguments")) for function in functions]
    return Reply(
        Message(role="assistant", text=text, calls=calls, reasoning=[{"thinking": thinking}] * bool(thinking)),
        None if not last.get("done") else "length" if last.get("done_reason") == "length" else "done",
        Usage(1, last.get("prompt_eval_count", 0), 0, last.get("eval_count", 0)),
        model.spec,
    )


async def _lines(response: httpx2.Response) -> AsyncIterator[bytes]:
    """Split as bytes, since `aiter_lines` also breaks at Unicode's line separators inside a JSON string."""
    rest = b""
    async for piece in response.aiter_bytes():
        *lines, rest = (rest + piece).split(b"\n")
        for line in filter(bytes.strip, lines):
            yield line
    if rest.strip():
        yield rest


def _shown(model: Model, chat: Chat) -> Model | None:
    options = client_options(replace(model, local=is_local(model, chat)), _SHOW_SECONDS)
    with httpx2.Client(headers=_headers(model), **options) as client:
        response = client.post(f"{model.url}/api/show", json={"model": model.name})
    if response.status_code != 200:
        raise _refusal(response, model)
    shown = response.json()
    can, facts = shown.get("capabilities", ["completion", "tools"]), shown.get("model_info") or {}
    longest = facts.get(f"{facts.get('general.architecture')}.context_length") or chat.context_tokens
    local = is_local(model, chat, forwarded=bool(shown.get("remote_host") or shown.get("remote_model")))
    context = min(longest, chat.context_tokens)
    described = replace(model, local=local, tools="tools" in can, vision="vision" in can, context=context)
    return described if "completion" in can else None


def _request(model: Model, prompt: Prompt) -> Json:
    request: Json = {
        "model": model.name,
        "messages": [{"role": "system", "content": prompt.system}, *map(_message, prompt.messages)],
        "stream": True,
        # Left to itself, Ollama takes a small context and silently drops what does not fit.
        "options": {"num_ctx": model.context, "num_predict": 2 * room_to_answer(model.context or 0)},
        "truncate": False,
        "shift": False,
        "tools": [as_function(tool) for tool in prompt.tools] or None,
        "format": prompt.schema,
    }
    if prompt.schema and not model.local:
        # Ollama's cloud takes no schema.
        request["messages"][0]["content"] += f"\nReply with one JSON object of this schema: {request.pop('format')}"
    return {key: value for key, value in request.items() if value is not None}


def _message(message: Message) -> Json:
    extras = {
        "tool_calls": [{"function": {"name": call.name, "arguments": call.arguments or {}}} for call in message.calls],
        "tool_name": message.answers and message.answers.name,
        "images": message.png and [message.png],
        "thinking": "".join(block["thinking"] for block in message.reasoning),
    }
    return {"role": message.role, "content": message.text} | {key: value for key, value in extras.items() if value}


def _headers(model: Model) -> dict[str, str]:
    return {"Authorization": f"Bearer {model.key}"} if model.key else {}


def _refusal(response: httpx2.Response, model: Model) -> ModelError:
    if response.status_code == 404:
        return UnreachableError(f"Ollama does not have it. Run `ollama pull {model.name}`.")
    body = response.json() if response.text.startswith("{") else response.text
    return error_in(body, response.status_code, response.headers.get("Retry-After"))
