"""What the providers' adapters share."""

import json
import secrets
import ssl
from functools import cache
from typing import Any

import httpx2

from jarvis_core.gateway.faults import ModelError, status_error
from jarvis_core.gateway.models import Model
from jarvis_core.gateway.transcript import Json, ToolCall, ToolDefinition

_CONNECT_SECONDS = 10


def client_options(model: Model, seconds: int) -> Json:
    """A redirect or a proxy would take a local model's prompt to a host that nobody has checked."""
    return {
        "timeout": httpx2.Timeout(seconds, connect=_CONNECT_SECONDS),
        "verify": _tls(),
        "follow_redirects": False,
        "trust_env": not (model.local or model.is_on_loopback),
    }


@cache
def _tls() -> ssl.SSLContext:
    """Each call has a client of its own, which would load the certificates again."""
    return httpx2.create_ssl_context()


def tool_call(name: str, arguments: Any, given_id: str | None = None) -> ToolCall:
    try:
        parsed = json.loads(arguments or "{}") if isinstance(arguments, str | None) else arguments
    except ValueError:
        parsed = None
    return ToolCall(given_id or f"call_{secrets.token_hex(6)}", name, parsed if isinstance(parsed, dict) else None)


def as_function(tool: ToolDefinition) -> Json:
    return {"type": "function", "function": vars(tool)}


def error_in(body: Any, status: int = 200, retry_after: str | None = None) -> ModelError:
    """The error in a reply's body, or in an event of a stream that began with 200."""
    error = body.get("error", body) if isinstance(body, dict) else body
    if not isinstance(error, dict):
        return status_error(status, str(error), retry_after)
    if status == 200 and isinstance(error.get("code"), int):
        status = error["code"]
    elif status == 200 and error.get("type") in ("overloaded_error", "api_error", "server_error"):
        status = 503
    return status_error(status, str(error.get("message", error)), retry_after)
