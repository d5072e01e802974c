"""What particular models and servers want beyond their protocol."""

import pytest

from jarvis_core.llm.gateway import CallContext, Gateway
from jarvis_core.llm.transcript import Message, Prompt, as_data
from jarvis_core.settings.loading import load_settings
from jarvis_query.chat.store import Conversations
from tests.support.providers import Say, call

QUESTION = "How does warmth change yeast activity?"
TWO_CALLS = Say(calls=[("search", {"query": "yeast activity warmth"}), ("read_note", {"note": "Ovens"})])
LONG_DATA = as_data("Lichens grow slowly on stone. " * 6000)


def ask(shelf, spec):
    return shelf.query("ask", QUESTION, "--model", spec, "--json").json


def send_long_prompt(shelf, spec, times=1):
    gateway = Gateway(shelf.home, load_settings(shelf.home))
    prompt = Prompt(system="Be brief.", messages=[Message(role="user", text=f"{LONG_DATA}\n{QUESTION}")])
    for _ in range(times):
        gateway.call(gateway.model(spec), prompt, CallContext(purpose="test", sources=[]))


@pytest.mark.parametrize("spec", ["openrouter:anthropic/claude", "openai:deepseek", "openai:gemini-3"])
def test_reasoning_goes_back_whole_during_a_turn_and_is_not_kept(bakery, providers, spec):
    providers.expect(TWO_CALLS, call("statistics"), "It doubles [P1].")
    assert ask(bakery, spec)["answer"] == "It doubles [P1]."
    assert "holds 250 degrees" in providers.received[-1].text
    conversations = Conversations(bakery.home)
    stored = conversations.path(conversations.all()[0].id).read_text()
    assert "Hidden" not in stored
    assert "sealed" not in stored


def test_a_server_that_wants_reasoning_on_earlier_turns_too_answers_a_follow_up(bakery, providers):
    providers.expect(TWO_CALLS, "It doubles [P1].", call("statistics"), "Still so [P1].")
    result = bakery.query("chat", "--model", "openai:deepseek-strict", typed=f"{QUESTION}\nAnd now?\n")
    assert "Still so" in result.out
    assert len(providers.refused) == 1


def test_a_model_that_takes_tools_only_without_reasoning_keeps_its_tools(bakery, providers):
    providers.expect(TWO_CALLS, "It doubles [P1].")
    assert ask(bakery, "openai:gpt-5.6")["answer"] == "It doubles [P1]."
    assert [request.body["reasoning_effort"] for request in providers.received] == ["none", "none"]
    assert len(providers.refused) == 1
    assert len(bakery.query("ledger", "--json").json) == 3


def test_a_server_that_answers_tools_with_500_gets_passages_and_the_user_is_told(bakery, providers):
    providers.expect("It doubles [P1].")
    said = ask(bakery, "openai:llama-without-jinja")
    assert said["citations"][0]["page"] == 2
    assert len(providers.refused) == 1
    assert "--jinja" in said["notices"][0]


@pytest.mark.parametrize(("setting", "value"), [("context_tokens", 16_384), ("openai_runs_locally", True)])
def test_a_prompt_is_fitted_to_a_compatible_server_that_the_settings_describe(shelf, providers, setting, value):
    shelf.set(setting, value)
    providers.compatible_context = 16_384
    providers.expect("Done.")
    send_long_prompt(shelf, "openai:small")
    assert providers.refused == []
    assert providers.received[0].text.count(QUESTION) == 1


@pytest.mark.parametrize("context", [2048, 40_000])
def test_a_server_that_names_its_context_gets_as_much_as_fits_from_then_on(shelf, providers, context):
    providers.compatible_context = context
    providers.expect("Done.", "Done again.")
    send_long_prompt(shelf, "openai:small", times=2)
    assert len(providers.refused) == 1
    assert len(providers.received[-1].text) > 2 * context


def test_a_server_that_only_says_too_long_gets_a_prompt_of_the_default_size(shelf, providers):
    providers.compatible_context = 16_384
    providers.expect("Done.")
    send_long_prompt(shelf, "openai:terse")
    assert len(providers.refused) == 1


def test_a_compatible_server_of_unknown_size_gets_the_whole_prompt(shelf, providers):
    providers.expect("Done.")
    send_long_prompt(shelf, "openai:gpt")
    assert LONG_DATA in providers.received[0].text


@pytest.mark.parametrize("spec", ["anthropic", "openrouter:openrouter/auto"])
def test_context_tokens_does_not_shrink_the_prompts_of_cloud_providers(shelf, providers, spec):
    shelf.set("context_tokens", 2048)
    providers.expect("Done.")
    send_long_prompt(shelf, spec)
    assert LONG_DATA in providers.received[0].text


def test_context_tokens_does_not_apply_to_openais_own_service(shelf, monkeypatch):
    shelf.set("context_tokens", 2048)
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    assert Gateway(shelf.home, load_settings(shelf.home)).model("openai:gpt").context is None


def test_an_ollama_model_is_told_not_to_think_by_default(bakery, providers):
    providers.expect("Nothing.")
    ask(bakery, "ollama:thinker")
    assert providers.received[0].body["think"] is False


@pytest.mark.parametrize(("typed", "sent"), [("true", True), ("low", "low")])
def test_the_think_setting_reaches_only_models_that_can_think(bakery, providers, typed, sent):
    bakery.set("ollama_think", typed)
    providers.expect("Nothing.", "Nothing.")
    ask(bakery, "ollama:thinker")
    ask(bakery, "ollama:local")
    assert [request.body.get("think") for request in providers.received] == [sent, None]
