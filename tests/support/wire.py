"""What each provider rejects, and how it streams."""

import hashlib
import json
import re
from itertools import count

from tests.support import dialects

PAUSE = object()
_IDS = count()


def check(provider, path, body, ollama_model, context):
    assert body["stream"] is True
    assert body["model"]
    assert body["messages"]
    if provider == "ollama":
        assert path == "api/chat"
        _check_ollama(body, ollama_model)
    elif provider == "anthropic":
        assert path == "v1/messages"
        _check_anthropic(body)
    else:
        assert path == "chat/completions"
        assert (body.get("provider", {}).get("data_collection") == "deny") == (provider == "openrouter")
        _check_openai(body)
        dialects.check(body, context)


def error(provider, message):
    if provider == "anthropic":
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}
    return {"error": message if provider == "ollama" else {"message": message}}


def events(provider, body, text, say):
    if say.raw is not None:
        return [_framed(provider, say.raw)]
    pieces = re.findall(r"(?s).{1,7}", text)
    calls = [(name, given if isinstance(given, str) else json.dumps(given)) for name, given in say.calls]
    if provider == "ollama":
        stream = _ollama(body, pieces, say)
        return (event if event is PAUSE else f"{json.dumps(event, ensure_ascii=False)}\n" for event in stream)
    if provider == "anthropic":
        stream = _anthropic(body, pieces, calls, say)
        return (
            event if event is PAUSE else f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in stream
        )
    return _openai(provider, body, pieces, calls, say)


def _framed(provider, raw):
    if provider == "ollama":
        return f"{raw}\n"
    return f"event: content_block_delta\ndata: {raw}\n\n" if provider == "anthropic" else f"data: {raw}\n\n"


def _check_ollama(body, model):
    assert "think" not in body or "thinking" in model["capabilities"], "does not support thinking"
    assert body["truncate"] is False
    assert body["shift"] is False
    assert "tool_choice" not in body
    assert "tools" not in body or "tools" in model["capabilities"], "does not support tools"
    sent = [*(message["content"] for message in body["messages"]), json.dumps(body.get("tools"))]
    assert sum(map(len, sent)) / 4 < body["options"]["num_ctx"], "the input length exceeds the context length"
    for message in body["messages"]:
        assert all(isinstance(call["function"]["arguments"], dict) for call in message.get("tool_calls", ()))
        assert message["role"] != "tool" or message["tool_name"]
        assert "images" not in message or "vision" in model["capabilities"]


def _check_anthropic(body):
    assert body["max_tokens"]
    assert not {"temperature", "top_p", "top_k", "tool_choice", "thinking"} & body.keys()
    messages, waiting = body["messages"], []
    assert [message["role"] for message in messages] == (["user", "assistant"] * len(messages))[: len(messages) | 1]
    for index, message in enumerate(messages):
        blocks = message["content"]
        assert blocks
        assert all(block["text"].strip() for block in blocks if block["type"] == "text")
        assert [block.get("tool_use_id") for block in blocks[: len(waiting)]] == waiting, "a call has no result"
        assert not any(block["type"] == "tool_result" for block in blocks[len(waiting) :]), "an orphan result"
        waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
        assert all(re.fullmatch(r"[\w-]+", call_id) for call_id in waiting)
        assert not waiting or body["tools"]
        assert all(block["signature"] == _signature(body, index) for block in blocks if block["type"] == "thinking")
    if schema := body.get("output_config", {}).get("format", {}).get("schema"):
        text = json.dumps(schema)
        assert text.count('"type": "object"') == text.count('"additionalProperties": false')
        assert not re.search(r'"(m(in|ax)(imum|Length|Items))"', text)


def _check_openai(body):
    waiting = []
    for message in body["messages"]:
        assert message.get("tool_call_id") == (waiting.pop(0) if waiting else None), "results and calls differ"
        for call in message.get("tool_calls", ()):
            json.loads(call["function"]["arguments"])  # Raises unless the arguments are JSON.
            waiting.append(call["id"])
    assert not waiting


def _signature(body, index):
    return hashlib.sha256(
        json.dumps([body["system"], body.get("tools"), body["messages"][:index]]).encode()
    ).hexdigest()


def _ollama(body, pieces, say):
    if body.get("think", True):
        yield {"message": {"role": "assistant", "content": "", "thinking": "Hidden thoughts."}, "done": False}
    yield from ({"message": {"role": "assistant", "content": piece}, "done": False} for piece in pieces)
    for name, arguments in say.calls:
        yield {"message": {"content": "", "tool_calls": [{"function": {"name": name, "arguments": arguments}}]}}
    yield from {"hang": [PAUSE], "error": [{"error": "the runner stopped"}]}.get(say.ends, ())
    if say.ends not in ("early", "error"):
        reason = "length" if say.ends == "length" else "stop"
        yield {"message": {}, "done": True, "done_reason": reason, "prompt_eval_count": 100, "eval_count": 10}


def _anthropic(body, pieces, calls, say):
    usage = {"input_tokens": 30, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 10, "output_tokens": 1}
    start = {"id": "m", "type": "message", "role": "assistant", "model": body["model"], "content": [], "usage": usage}
    yield from ({"type": "message_start", "message": start}, {"type": "ping"})
    signed = {"type": "signature_delta", "signature": _signature(body, None)}
    blocks = [
        ({"type": "thinking", "thinking": ""}, [{"type": "thinking_delta", "thinking": "Hidden thoughts."}, signed]),
        ({"type": "text", "text": ""}, [{"type": "text_delta", "text": piece} for piece in pieces]),
    ]
    for name, arguments in calls:
        fragments = [
            {"type": "input_json_delta", "partial_json": fragment} for fragment in re.findall(r".{1,5}", arguments)
        ]
        blocks.append(({"type": "tool_use", "id": f"toolu_{next(_IDS)}", "name": name, "input": {}}, fragments))
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    overloaded = {"type": "error", "error": {"type": "overloaded_error", "message": "the runner stopped"}}
    yield from {"hang": [PAUSE], "error": [overloaded]}.get(say.ends, ())
    if say.ends not in ("early", "error"):
        reason = {"length": "max_tokens", "refusal": "refusal"}.get(say.ends, "tool_use" if calls else "end_turn")
        yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 10}}
        yield {"type": "message_stop"}


def _openai(provider, body, pieces, calls, say):
    def chunk(delta=None, finish=None, **more):
        choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
        model = "vendor/served" if provider == "openrouter" else body["model"]
        return f"data: {json.dumps({'id': 'c', 'model': model, 'choices': choices} | more)}\n\n"

    yield ": OPENROUTER PROCESSING\n\n"
    yield from map(chunk, dialects.reasoning_deltas(body["model"]))
    yield from (chunk({"content": piece}) for piece in pieces)
    is_gemini = body["model"].startswith("gemini")
    yield from map(chunk, dialects.whole_calls(calls, _IDS) if is_gemini else _call_fragments(calls))
    failure = chunk({}, "error", error={"code": 502, "message": "the runner stopped"})
    yield from {"hang": [PAUSE], "error": [failure]}.get(say.ends, ())
    if say.ends not in ("early", "error"):
        yield chunk(
            {}, {"length": "length", "refusal": "content_filter"}.get(say.ends, "tool_calls" if calls else "stop")
        )
        if provider == "openrouter" or body["stream_options"]["include_usage"]:
            yield chunk(usage={"prompt_tokens": 100, "completion_tokens": 10, "cost": 0.25})
        yield "data: [DONE]\n\n"


def _call_fragments(calls):
    for index, (name, _) in enumerate(calls):
        yield {"tool_calls": [{"index": index, "id": f"functions.{name}:{next(_IDS)}", "function": {"name": name}}]}
    # The fragments of several calls take turns.
    for start in range(0, max((len(arguments) for _, arguments in calls), default=0), 5):
        for index, (_, arguments) in enumerate(calls):
            yield {"tool_calls": [{"index": index, "function": {"arguments": arguments[start : start + 5]}}]}
