"""Strict stand-ins for the four providers, on one loopback port. Each scripted `Say` is used once, by any of them."""

import json
import threading
from dataclasses import dataclass, field
from multiprocessing.connection import wait

from tests.support import wire
from tests.support.dialects import Refusal
from tests.support.loopback import Loopback, RetryAfter, send

KEYS = {"anthropic": "sk-ant-canary-0123456789", "openrouter": "or-canary-0123456789", "openai": "oa-canary-0123456789"}
SPECS = ["ollama:local", "anthropic:claude-sonnet-5-6", "openrouter:openrouter/auto", "openai:gpt"]
OLLAMA_MODELS = {
    "embedder": {"capabilities": ["embedding"]},
    "alias": {"capabilities": ["completion", "tools"], "remote_host": "https://ollama.invalid", "remote_model": "big"},
    "big:120b-cloud": {"capabilities": ["completion", "tools"]},
    "local": {"capabilities": ["completion", "tools", "vision"]},
    "plain": {"capabilities": ["completion"]},
    "thinker": {"capabilities": ["completion", "tools", "thinking"]},
}


@dataclass
class Say:
    text: object = ""
    """A string, or a function of the request's text."""
    calls: list = field(default_factory=list)
    """Names with arguments. Arguments that are a string are sent as they are."""
    ends: str = "done"
    """`done`, `length`, `refusal`, `early`, `error`, or `hang` until the client leaves or `release` is set."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    retry_after: RetryAfter | None = None
    """A wait to ask for. A request that comes before its end fails the test."""
    raw: str | None = None
    """The content of the stream's only event, in place of a sound reply."""
    release: threading.Event = field(default_factory=threading.Event)
    reached: threading.Event = field(default_factory=threading.Event)
    closed: threading.Event = field(default_factory=threading.Event)


def call(name, **arguments):
    return Say(calls=[(name, arguments)])


@dataclass
class Received:
    provider: str
    body: dict

    @property
    def text(self):
        return "\n".join(_strings(self.body))


class Providers(Loopback):
    methods = ("GET", "POST")

    def __init__(self):
        self.script, self.received, self.faults, self.bytes = [], [], [], b""
        self.context = 32_768
        """The tokens that Ollama's models can read."""
        self.compatible_context = 1_000_000
        """The same for the chat completions protocol."""
        self.refused, self._wait = [], None
        super().__init__()
        self.environment = {
            "OLLAMA_HOST": f"{self.url}/ollama",
            "ANTHROPIC_BASE_URL": f"{self.url}/anthropic",
            "OPENROUTER_BASE_URL": f"{self.url}/openrouter",
            "OPENAI_BASE_URL": f"{self.url}/openai",
            **{f"{provider.upper()}_API_KEY": key for provider, key in KEYS.items()},
        }

    def expect(self, *replies):
        self.script += [Say(reply) if not isinstance(reply, Say) else reply for reply in replies]
        return self.script[-1]

    def faults_left(self):
        return self.faults + self.script

    def serve(self, handler):
        raw = handler.rfile.read(int(handler.headers.get("Content-Length") or 0))
        self.bytes += f"{handler.path}{handler.headers}".encode() + raw
        body = json.loads(raw or "{}")
        provider, _, path = handler.path[1:].partition("/")
        if (provider, path) == ("ollama", "api/tags"):
            return _send(handler, 200, {"models": [{"name": name, "model": name} for name in OLLAMA_MODELS]})
        if provider == "ollama" and body.get("model") not in OLLAMA_MODELS:
            return _send(handler, 404, {"error": "model not found"})
        if (provider, path) == ("ollama", "api/show"):
            facts = {"general.architecture": "llama", "llama.context_length": self.context}
            return _send(handler, 200, OLLAMA_MODELS[body["model"]] | {"model_info": facts})
        try:
            assert provider == "ollama" or handler.headers["Authorization"] == f"Bearer {KEYS[provider]}", "bad key"
            assert not self._wait or self._wait.is_over(), "the wait that was asked for is not over"
            wire.check(provider, path, body, OLLAMA_MODELS.get(body["model"]), self.compatible_context)
            self.received.append(request := Received(provider, body))
            say = self.script.pop(0)
        except Refusal as refusal:
            self.refused.append(Received(provider, body))
            return _send(handler, refusal.status, wire.error(provider, str(refusal)))
        except (AssertionError, LookupError) as error:
            self.faults.append(f"{handler.path}: {error!r}")
            return _send(handler, 400, wire.error(provider, repr(error)))
        text = say.text(request.text) if callable(say.text) else say.text
        if say.status != 200:
            self._wait = say.retry_after
            headers = self._wait.begin() if self._wait else say.headers
            return _send(handler, say.status, wire.error(provider, text or "busy"), headers)
        return self._stream(handler, say, wire.events(provider, body, text, say), provider)

    def _stream(self, handler, say, events, provider):
        handler.send_response(200)
        handler.send_header("Content-Type", "application/x-ndjson" if provider == "ollama" else "text/event-stream")
        handler.end_headers()
        for event in events:
            if event is not wire.PAUSE:
                handler.wfile.write(event.encode())
                continue
            say.reached.set()
            while not say.release.is_set():
                if wait([handler.connection], 0.02):
                    return say.closed.set()
        return None


def _send(handler, status, body, headers=None):
    data = json.dumps(body).encode()
    send(handler, status, [data], {"Content-Type": "application/json", "Content-Length": len(data)} | (headers or {}))


def _strings(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
    elif isinstance(value, str):
        yield value
