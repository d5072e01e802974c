"""Where servers of the chat completions protocol differ from each other. The model's name picks the dialect."""

import json

THOUGHTS = ("Hidden ", "thoughts.")
SIGNED = {"google": {"thought_signature": "sealed-by-gemini"}}
_CLAUDE = {"type": "reasoning.text", "format": "anthropic-claude-v1"}
_SEALED = {"type": "reasoning.encrypted", "data": "sealed", "index": 1}
_WHOLE_DETAILS = [
    _CLAUDE | {"index": 0, "text": "".join(THOUGHTS), "signature": "first"},
    _CLAUDE | {"index": 1, "text": "More.", "signature": "second"},
    _SEALED,
]


class Refusal(Exception):
    """A reply that a client cannot foresee and must recover from, so it does not fail the test by itself."""

    def __init__(self, status, message):
        super().__init__(message)
        self.status = status


def check(body, context):
    """`context` is the most tokens that the server reads."""
    model, messages = body["model"], body["messages"]
    if model == "llama-without-jinja" and "tools" in body:
        raise Refusal(500, "tools param requires --jinja flag")
    _check_effort(body)
    _check_length(body, context)
    question = max(index for index, message in enumerate(messages) if message["role"] == "user")
    for index, message in enumerate(messages):
        if message["role"] == "assistant":
            _check_reasoning(model, message, in_this_turn=index > question)


def reasoning_deltas(model):
    if model.startswith("deepseek"):
        return [{"content": None, "reasoning_content": piece} for piece in THOUGHTS]
    if not model.startswith("anthropic/"):
        return []
    fragments = [
        *(_CLAUDE | {"index": 0, "text": piece, "signature": ""} for piece in THOUGHTS),
        _CLAUDE | {"index": 0, "signature": "first"},
        _CLAUDE | {"index": 1, "text": "More.", "signature": "second"},
        _SEALED,
    ]
    return [{"reasoning_details": [fragment]} for fragment in fragments]


def whole_calls(calls, ids):
    """Gemini sends each call in one piece, all at index 0, and signs the first."""
    for position, (name, arguments) in enumerate(calls):
        part = {"index": 0, "id": f"function-call-{next(ids)}", "function": {"name": name, "arguments": arguments}}
        yield {"tool_calls": [part if position else part | {"extra_content": SIGNED}]}


def _check_effort(body):
    if body["model"] != "gpt-5.6":
        assert "reasoning_effort" not in body, "this model takes no reasoning_effort"
    elif "tools" in body and body.get("reasoning_effort") != "none":
        raise Refusal(
            400, "Function tools with reasoning_effort are not supported here. Set reasoning_effort to 'none'."
        )


def _check_length(body, context):
    length = len(json.dumps([body["messages"], body.get("tools")], ensure_ascii=False)) // 4
    if length > context and body["model"] == "terse":
        raise Refusal(500, "Context size has been exceeded.")
    if length > context:
        raise Refusal(400, f"This model's maximum context length is {context} tokens, and you sent {length}.")


def _check_reasoning(model, message, *, in_this_turn):
    thought = message.get("reasoning_content")
    if not model.startswith("deepseek"):
        assert thought is None, "an unknown field"
    elif in_this_turn:
        assert thought == "".join(THOUGHTS), "reasoning_content did not come back"
    elif model == "deepseek-strict" and not thought:
        raise Refusal(400, "In thinking mode, `reasoning_content` must be passed back.")
    if model.startswith("anthropic/") and in_this_turn:
        assert message["reasoning_details"] == _WHOLE_DETAILS, "the signature is not valid"
    if model.startswith("gemini") and in_this_turn:
        assert message["tool_calls"][0].get("extra_content") == SIGNED, "the call lacks its thought_signature"
