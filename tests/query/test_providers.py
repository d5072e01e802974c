"""`ask` and `chat` against each provider's protocol, through the real SDKs."""

import json
import signal
import subprocess

import pytest

from jarvis_query.chat.assistant import TOOLS
from jarvis_query.chat.store import Conversations
from tests.support.providers import KEYS, SPECS, Say, call

every_provider = pytest.mark.parametrize("spec", SPECS)
QUESTION = "How does warmth change yeast activity?"
TWO_CALLS = Say(calls=[("search", {"query": "yeast activity warmth"}), ("read_note", {"note": "Ovens"})])


def ask(shelf, spec, *options):
    return shelf.query("ask", QUESTION, "--model", spec, *options)


@every_provider
def test_installed_ask_runs_a_tool_loop_past_a_429_and_checks_the_citation(bakery, providers, spec):
    providers.expect(
        Say(status=429, headers={"Retry-After": "1"}), TWO_CALLS, "It “doubles for every 8.5 degrees” [P1]."
    )
    said = bakery.installed("ask", QUESTION, "--model", spec, "--json").json
    assert said["answer"] == "It “doubles for every 8.5 degrees” [P1]."
    (citation,) = said["citations"]
    assert citation["source"].endswith("dough.pdf")
    assert citation["page"] == 2
    assert citation["verified"] is True
    assert "holds 250 degrees" in providers.received[-1].text
    served = "openrouter:vendor/served" if "router" in spec else spec
    cost = 0.5 if "router" in spec else None
    cached = 120 if "anthropic" in spec else 0
    used = {"calls": 2, "input_tokens": 200, "cached_tokens": cached, "output_tokens": 20, "cost": cost}
    assert said["model"] == served
    assert said["usage"] == {served: used}
    assert len(bakery.query("ledger", "--json").json) == (0 if spec == "ollama:local" else 3)


@every_provider
@pytest.mark.parametrize(("ends", "words"), [("early", "broke off"), ("error", "the runner stopped")])
def test_a_broken_stream_is_an_error_and_no_answer_is_kept(bakery, providers, spec, ends, words):
    providers.expect(Say("Half an ans", ends=ends))
    result = ask(bakery, spec, "--json")
    assert result.code == 1
    assert result.out == ""
    assert words in result.err
    ((turn,),) = (conversation.turns for conversation in Conversations(bakery.home).all())
    assert turn.question == QUESTION
    assert turn.answer is None
    assert turn.messages == []
    assert words in turn.error


@pytest.mark.parametrize("spec", SPECS[1:])
def test_a_refusal_is_reported(bakery, providers, spec):
    providers.expect(Say(ends="refusal"))
    result = ask(bakery, spec)
    assert result.code == 1
    assert "refused to answer" in result.err


@every_provider
def test_retries_end_and_a_long_retry_after_is_not_waited_for(bakery, providers, spec):
    providers.expect(*[Say(status=503)] * 4, Say(status=429, headers={"Retry-After": "3600"}))
    assert "answered 503" in ask(bakery, spec).err
    assert "answered 429" in ask(bakery, spec).err


@every_provider
def test_an_answer_cut_off_at_the_limit_says_so(bakery, providers, spec):
    providers.expect(Say("It dou", ends="length"))
    assert "cut off" in ask(bakery, spec, "--json").json["notices"][0]


@every_provider
def test_bad_calls_get_short_errors_and_the_loop_goes_on(bakery, providers, spec):
    bad = [("search", '{"query": "ye'), ("delete_all", {}), ("search", {"query": "x", "year": "soon"}), ("search", {})]
    providers.expect(Say(calls=bad), "Nothing.")
    assert ask(bakery, spec).out == "Nothing.\n"
    for words in ("not a JSON object", "no such tool", "`soon` is not a year", "query: Field required"):
        assert words in providers.received[-1].text


@every_provider
def test_ctrl_c_closes_the_stream_and_the_chat_goes_on_without_that_turn(bakery, providers, spec):
    hanging = providers.expect(TWO_CALLS, Say("Half an answer", ends="hang"))
    providers.expect("Second answer.")
    chat = bakery.start("chat", "--model", spec, program="jarvis-query", stdin=subprocess.PIPE)
    print("First question", file=chat.stdin, flush=True)
    assert chat.stdout.read(7) == "Half an"
    assert [turn.question for turn in Conversations(bakery.home).all()[0].turns] == ["First question"]
    chat.send_signal(signal.SIGINT)
    assert hanging.closed.wait(60)
    assert "Second answer." in chat.communicate("Second question\n", timeout=120)[0]
    assert "First question" not in providers.received[-1].text
    (kept,) = Conversations(bakery.home).all()
    assert kept.title == "Second question"
    assert len(kept.turns) == 1
    assert kept.passages == {}
    assert kept.sources == []


def test_one_conversation_passes_through_every_provider(bakery, providers):
    order = [*SPECS, *reversed(SPECS)]
    for number in range(len(order)):
        answer = f"Answer {'ABCDEFGH'[number]}: yeast activity doubles every 8.5 degrees [P1]."
        providers.expect(call("search", query="yeast activity warmth"), answer)
    bakery.set("compact_after_tokens", 100_000)
    bakery.set("context_tokens", 32_000)
    typed = "".join(f"/model {spec}\nAnd with {spec}?\n" for spec in order)
    result = bakery.installed("chat", typed=f"{typed}/cost\n/sources\n")
    assert result.code == 0
    assert result.out.count("page 2: ✓") == 9
    assert "$1.0000" in result.out
    assert result.out.count("no cost reported") == 3
    assert all(f"Answer {letter}" in providers.received[-1].text for letter in "ABCDEFG")
    assert "Hidden thoughts" not in result.out + Conversations(bakery.home).path(_only(bakery).id).read_text()


@every_provider
def test_a_key_quoted_by_a_provider_or_typed_reaches_no_output_or_file(bakery, providers, spec):
    keys = " ".join(KEYS.values())
    providers.expect(Say(f"bad key {keys}", status=401), call("search", query=keys), f"It is {keys}")
    results = [ask(bakery, spec), bakery.query("ask", f"Is {keys} mine?", "--model", spec)]
    assert [result.code for result in results] == [1, 0]
    assert "Check its key" in results[0].err
    stored = b"".join(path.read_bytes() for path in bakery.home.root.rglob("*") if path.is_file())
    assert "canary" not in repr(results)
    assert b"canary" not in stored


def test_a_model_without_tools_is_given_passages_that_fit_its_context(bakery, providers):
    providers.context = 2048
    providers.expect("It doubles [P1].", "Cold dough rises slowly [P1].")
    result = bakery.query(
        "chat", "--model", "ollama:plain", typed=f"{QUESTION}\n{'And ' * 700}then?\n{'word ' * 3000}\n"
    )
    assert result.out.count("page 2: ✓") == 2
    assert "too long for its context" in result.err
    first = providers.received[0]
    assert "8.5 degrees" in first.text
    assert first.body["options"]["num_ctx"] == 2048
    assert "tools" not in first.body


def test_a_server_that_rejects_tools_gets_passages_instead(bakery, providers):
    providers.expect(Say("No endpoints found that support tool use.", status=404), "It doubles [P1].")
    assert ask(bakery, SPECS[2], "--json").json["citations"][0]["page"] == 2


def test_the_default_is_a_local_ollama_model_and_never_a_cloud(bakery, providers, monkeypatch):
    providers.expect("Nothing.")
    assert bakery.query("ask", QUESTION, "--json").json["model"] == "ollama:local"
    monkeypatch.setenv("OLLAMA_HOST", "127.0.0.1:1")
    result = bakery.query("ask", QUESTION)
    assert result.code == 0
    assert "Temperature and Dough" in result.out
    assert "ollama pull" in result.err
    said = bakery.query("ask", QUESTION, "--json").json
    assert said["answer"] is None
    assert said["passages"][0]["page"] == 2
    assert len(Conversations(bakery.home).all()) == 1


def test_a_silent_model_times_out(bakery, providers):
    bakery.set("timeout_seconds", 1)
    for spec in SPECS:
        providers.expect(Say(ends="hang"))
        assert "silent for 1 s" in ask(bakery, spec).err


def test_a_proxy_never_sees_a_local_prompt(bakery, providers, monkeypatch):
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, "http://127.0.0.1:1")
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    providers.expect("Direct.")
    assert ask(bakery, "ollama").out == "Direct.\n"


def test_a_model_that_never_stops_calling_tools_is_stopped(bakery, providers):
    providers.expect(*[call("statistics")] * 12)
    assert "still calling tools" in ask(bakery, SPECS[1]).err
    assert "Answer now" in providers.received[-1].text


def test_tool_definitions_stay_under_6000_characters():
    sent = json.dumps([{"type": "function", "function": vars(tool.definition)} for tool in TOOLS])
    assert len(sent) < 6000


def _only(shelf):
    (conversation,) = Conversations(shelf.home).all()
    return conversation
