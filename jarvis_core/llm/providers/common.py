"""What the providers' adapters share."""

import json
import secrets
import ssl
from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.request import getproxies

import httpx2

from jarvis_core.llm.errors import ModelError, status_error
from jarvis_core.llm.models import Model
from jarvis_core.llm.transcript import Json, ToolCall, ToolDefinition
from jarvis_core.retry_after import seconds_to_wait

_CONNECT_SECONDS = 10


def client_options(model: Model, seconds: int) -> Json:
    """The options of an HTTP client for this model.

    It follows no redirect, and a local model gets no proxy: either would take the prompt to a host that nobody has
    checked.
    """
    may_use_proxy = not (model.local or model.is_on_loopback)
    if may_use_proxy:
        _require_usable_proxies()
    return {
        "timeout": httpx2.Timeout(seconds, connect=_CONNECT_SECONDS),
        "verify": _tls_context(),
        "follow_redirects": False,
        "trust_env": may_use_proxy,
    }


def _require_usable_proxies() -> None:
    proxies = getproxies()
    if "*" in proxies.get("no", "").replace(" ", "").split(","):
        return
    for scheme in proxies.keys() & {"http", "https", "all"}:
        address = proxies[scheme]
        try:
            httpx2.Proxy(address if "://" in address else f"http://{address}")
        except (ValueError, httpx2.InvalidURL):
            # The address is left out, since it may hold a password.
            raise ModelError(
                f"{scheme.upper()}_PROXY is not a proxy that Jarvis can use. Give an http, https or socks5 address."
            ) from None


@cache
def _tls_context() -> ssl.SSLContext:
    """The one TLS context. Each call has a client of its own, which would otherwise load the certificates again."""
    return httpx2.create_ssl_context()


def tool_call(name: str, arguments: Any, given_id: str | None = None) -> ToolCall:
    """A tool call from arguments that came as JSON text or already parsed. It gets an id if the server gave none."""
    try:
        parsed = json.loads(arguments or "{}") if isinstance(arguments, str | None) else arguments
    except ValueError:
        parsed = None
    call_id = given_id or f"call_{secrets.token_hex(6)}"
    return ToolCall(call_id, name, parsed if isinstance(parsed, dict) else None)


def as_function(tool: ToolDefinition) -> Json:
    return {"type": "function", "function": vars(tool)}


def error_in(body: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> ModelError:
    """The error in a reply's body, or in an event of a stream that began with 200."""
    wait = seconds_to_wait(headers or {})
    # Gemini puts its error in a list.
    if isinstance(body, list) and body:
        body = body[0]
    error = body.get("error", body) if isinstance(body, dict) else body
    if not isinstance(error, dict):
        return status_error(status, str(error), wait)
    if status == 200 and isinstance(error.get("code"), int):
        status = error["code"]
    elif status == 200 and error.get("type") in ("overloaded_error", "api_error", "server_error"):
        status = 503
    message = str(error.get("message", error))
    metadata = error.get("metadata")
    # OpenRouter's own message only says that the provider behind it failed.
    if isinstance(metadata, dict) and metadata.get("raw"):
        message = f"{message}: {metadata['raw']}"
    return status_error(status, message, wait)
