"""A failed call to a model is blamed on what caused it."""

import json

import pytest

from jarvis_core.llm.errors import ModelError, NoToolsError
from jarvis_core.llm.gateway import CallContext, Gateway
from jarvis_core.llm.transcript import Message, Prompt
from jarvis_core.settings.loading import load_settings
from tests.support.loopback import RetryAfter
from tests.support.providers import KEYS, SPECS, Say
from tests.support.server import Answer
from tests.support.socks import SocksProxy

every_provider = pytest.mark.parametrize("spec", SPECS)
OLLAMA, ANTHROPIC, OPENROUTER, OPENAI = SPECS


def answer_of(shelf, spec, **call_context):
    gateway = Gateway(shelf.home, load_settings(shelf.home))
    prompt = Prompt(system="Be brief.", messages=[Message(role="user", text="Hello.")])
    return gateway.call(
        gateway.model(spec), prompt, CallContext(purpose="test", sources=[], **call_context)
    ).message.text


def failure_of(shelf, spec, **call_context):
    with pytest.raises(ModelError) as raised:
        answer_of(shelf, spec, **call_context)
    return str(raised.value)


@every_provider
@pytest.mark.parametrize("kind", [TypeError, KeyError, ValueError])
def test_our_own_bug_in_a_call_is_logged_and_not_blamed_on_the_provider(shelf, providers, spec, kind):
    def faulty_listener(text):
        raise kind(KEYS["openai"])

    providers.expect("Hi.")
    message = failure_of(shelf, spec, on_text=faulty_listener)
    assert "a fault in Jarvis" in message
    assert "errors.log" in message
    assert kind.__name__ not in message
    log = (shelf.home.root / "errors.log").read_text()
    assert "faulty_listener" in log
    assert KEYS["openai"] not in log


@pytest.mark.parametrize(
    ("spec", "raw"),
    [
        *((spec, raw) for spec in SPECS for raw in ("{not json", "5", "[]", "null")),
        (OLLAMA, '{"message": {"content": 5}}'),
        (OLLAMA, '{"message": {"tool_calls": [{}]}}'),
        (OLLAMA, '{"done": true, "eval_count": "many"}'),
        (ANTHROPIC, '{"index": 3, "delta": {"type": "text_delta", "text": "for a block that never began"}}'),
        (ANTHROPIC, '{"type": "content_block_start", "index": 0, "content_block": {"type": "tool_use"}}'),
        (ANTHROPIC, '{"type": "content_block_start", "index": 0}'),
        (OPENAI, '{"choices": ["text"]}'),
        (OPENAI, '{"choices": [{"delta": {"content": {"a": 1}}}]}'),
        (OPENAI, '{"choices": [], "usage": {"prompt_tokens": "many"}}'),
        (OPENROUTER, '{"choices": [{"delta": {"reasoning_details": [{"index": 0, "text": []}]}}]}'),
    ],
)
def test_a_malformed_reply_says_so_and_is_not_logged_as_our_bug(shelf, providers, spec, raw):
    providers.expect(Say(raw=raw))
    message = failure_of(shelf, spec)
    assert "its reply could not be read" in message
    assert "Error" not in message
    assert not (shelf.home.root / "errors.log").exists()


@pytest.mark.parametrize("body", ["<html>Welcome", "[]", '{"models": 5}'])
def test_a_server_that_is_not_ollama_is_reported_as_unreadable(shelf, server, monkeypatch, body):
    monkeypatch.setenv("OLLAMA_HOST", server.url)
    server.expect("/api/tags", Answer(body))
    assert "its reply could not be read" in failure_of(shelf, "ollama")


def test_an_address_that_is_no_url_is_named_as_the_cause(shelf, providers, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{providers.url}/open\x01ai")
    assert "Check `services.openai_url`" in failure_of(shelf, OPENAI)


def test_the_words_of_the_provider_behind_a_router_are_passed_on(shelf, providers):
    error = {"code": 400, "message": "Provider returned error", "metadata": {"raw": "it does not support tools"}}
    providers.expect(Say(raw=json.dumps({"error": error})))
    with pytest.raises(NoToolsError, match="does not support tools"):
        answer_of(shelf, OPENROUTER)


@every_provider
def test_a_provider_is_left_alone_until_the_date_that_it_names(shelf, providers, spec):
    providers.expect(Say(status=429, retry_after=RetryAfter(1, as_date=True)), "Hi.")
    assert answer_of(shelf, spec) == "Hi."


def test_a_provider_that_names_a_distant_date_is_not_tried_again(shelf, providers):
    providers.expect(Say(status=429, retry_after=RetryAfter(5 * 3600 - 60, as_date=True)))
    assert "Try again in 5 hours" in failure_of(shelf, OPENAI)


@pytest.fixture
def proxy(providers, monkeypatch):
    """The only way to the cloud providers, whose host has no address."""
    running = SocksProxy(providers.url)
    running.make_the_only_proxy(monkeypatch, "socks5")
    for provider in KEYS:
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", f"http://cloud.invalid/{provider}")
    yield running
    running.close()


@pytest.mark.parametrize("spec", SPECS[1:])
def test_a_cloud_call_goes_through_a_socks_proxy(shelf, providers, proxy, spec):
    providers.expect("Hi.")
    assert answer_of(shelf, spec) == "Hi."
    assert proxy.hosts == ["cloud.invalid"]


def test_a_proxy_that_speaks_no_socks_is_named_as_the_cause(shelf, proxy):
    proxy.speaks_socks = False
    assert "the proxy did not pass the call on" in failure_of(shelf, OPENAI)


def test_a_proxy_of_an_unknown_kind_is_named_as_the_cause(shelf, proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks4://{proxy.address}")
    assert "ALL_PROXY is not a proxy that Jarvis can use" in failure_of(shelf, OPENAI)
