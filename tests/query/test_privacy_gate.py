import os
import sys
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

from jarvis_core.llm.models import is_local, named_model
from jarvis_core.settings.model import Chat, Services, Settings
from jarvis_query.chat.assistant import TOOLS
from jarvis_query.chat.store import Conversations
from jarvis_query.mcp.server import MCP_TOOLS
from tests.support.canaries import CANARIES, calls_of, planted
from tests.support.providers import SPECS, Say, call
from tests.support.shelf import Shelf

CLOUD = SPECS[1]
CLOUDS = [*SPECS[1:], "ollama:alias", "ollama:big:120b-cloud"]


@pytest.fixture(scope="module")
def vault(tmp_path_factory, session):
    return planted(Shelf(tmp_path_factory.mktemp("vault"), session))


def sweep(shelf, providers, spec, tools):
    """One turn for each call, in one chat. Returns how many turns the gate stopped."""
    calls = calls_of(tools)
    providers.script = _Script(calls, providers.received)
    result = shelf.query("chat", "--model", spec, typed="Go on\n\n/new\n" * len(calls))
    assert providers.script.calls == [], result.err
    assert "failed" not in result.err, result.err
    providers.script = []
    return result.err.count("Ask the local model")


class _Script:
    """Answers a new question with the next call, and a call's result with text."""

    def __init__(self, calls, received):
        self.calls, self.received = list(calls), received

    def pop(self, _):
        has_result = "<data>\n" in self.received[-1].text
        return Say("Done.") if has_result else Say(calls=[self.calls.pop(0)])


@pytest.mark.parametrize("spec", CLOUDS)
def test_no_tool_gives_a_cloud_model_a_canary(vault, providers, spec):
    assert sweep(vault, providers, spec, TOOLS) > 5
    assert [canary for canary in CANARIES if canary.encode() in providers.bytes.lower()] == []
    sent = "\n".join(request.text for request in providers.received)
    assert "Documents: 1 note, 1 paper" in sent
    assert "\n2 documents." in sent
    assert "Withheld" not in sent
    ledger = vault.query("ledger").out
    assert "Otters in Rivers" in ledger
    assert "zq" not in ledger
    assert "Confidential" not in ledger


def test_the_same_calls_give_a_local_model_every_canary(vault, providers):
    assert sweep(vault, providers, "ollama:local", TOOLS) == 0
    # No tool shows a model a path.
    assert [canary for canary in CANARIES if canary.encode() not in providers.bytes.lower()] == ["zqpath"]


@pytest.mark.parametrize("local", [False, True])
def test_the_official_mcp_client_searches_and_gets_canaries_only_if_told_it_is_local(vault, local, tmp_path):
    async def use():
        program = str(Path(sys.executable).with_name("jarvis-query"))
        environment = os.environ | {"JARVIS_HOME": str(vault.home.root)}
        arguments = ["mcp", "--local"] if local else ["mcp"]
        server = StdioServerParameters(command=program, args=arguments, env=environment)
        async with Client(server) as client:
            listed = (await client.list_tools()).tools
            read_only = [tool.name for tool in listed if tool.annotations.read_only_hint]
            assert read_only == [tool.name for tool in MCP_TOOLS]
            hidden, absent = [await client.call_tool("read_note", {"note": name}) for name in ("diary", "nothing")]
            assert (hidden.content == absent.content) != local
            return [(await client.call_tool(*tool_call)).model_dump_json() for tool_call in calls_of(MCP_TOOLS)]

    before, said = len(vault.query("ledger", "--json").json), "\n".join(anyio.run(use)).lower()
    assert "otters hold hands" in said
    assert [canary for canary in CANARIES if canary in said] == (list(CANARIES) if local else [])
    assert (len(vault.query("ledger", "--json").json) > before) != local
    assert "zq" not in vault.query("ledger").out


def test_an_unknown_provider_is_sent_nothing(vault, providers):
    result = vault.query("ask", "otters", "--model", "mystery:local")
    assert result.code == 2
    assert "not a provider" in result.err
    assert providers.bytes == b""


@pytest.mark.parametrize(
    ("spec", "host", "chat", "expected"),
    [
        ("ollama:qwen3-vl:30b", "127.0.0.1", {}, True),
        ("ollama:m", "0.0.0.0", {}, True),
        ("ollama:m", "http://[::1]:11434", {}, True),
        ("ollama:m", "LocalHost:1234", {}, True),
        ("ollama:m", "192.0.2.7", {}, False),
        ("ollama:m", "http://localhost.example.invalid", {}, False),
        ("ollama:m", "http://127.0.0.1@example.invalid", {}, False),
        ("ollama:m", "gpu.invalid:11434", {"trusted_hosts": "GPU.invalid"}, True),
        ("ollama:m:CLOUD", "127.0.0.1", {}, False),
        ("ollama:m:120b-cloud", "gpu.invalid", {"trusted_hosts": "gpu.invalid"}, False),
        ("openai:m", "127.0.0.1:8080", {}, False),
        ("openai:m", "127.0.0.1:8080", {"openai_runs_locally": True}, True),
        ("openai:m", "https://example.invalid", {"openai_runs_locally": True}, False),
        ("anthropic:m", "127.0.0.1", {"trusted_hosts": "127.0.0.1"}, False),
    ],
)
def test_what_counts_as_local(spec, host, chat, expected):
    settings = Settings(chat=Chat(**chat), services=Services(**{f"{spec.partition(':')[0]}_url": host}))
    assert is_local(named_model(settings, spec), settings.chat) == expected


def test_the_person_is_told_of_withheld_passages_and_offered_the_local_model(vault, providers):
    providers.expect(call("search", query="otters"), "They hold hands [P1].")
    assert "Withheld from the cloud" in vault.query("ask", "Otters?", "--model", CLOUD, "--json").json["notices"][0]
    providers.expect(*[call("search", query="salary negotiation")] * 2, "Ask for more [P1].")
    result = vault.query("chat", "--model", CLOUD, typed=f"Salary?\ny\n/model {CLOUD}\n")
    assert [request.provider for request in providers.received[2:]] == ["anthropic", "ollama", "ollama"]
    assert "has read private text" in result.err
    assert vault.query("conversations", "export", "last").out.startswith("---\nprivate: true\n---")


def move(shelf, note):
    (shelf.folder / "Private").mkdir()
    note.rename(shelf.folder / "Private" / note.name)


def tag(shelf, note):
    note.write_text(f"{note.read_text()} #private")


def declare(shelf, note):
    note.write_text(f"---\nprivate: true\n---\n{note.read_text()}")


def configure(shelf, note):
    shelf.set("private_vault_dirs", "plans")


@pytest.mark.parametrize("hide", [move, tag, declare, configure])
def test_a_note_made_private_is_withheld_at_once_with_the_conversation_that_read_it(shelf, providers, hide):
    note = shelf.note("plans/Merger.md", "The zqplan closes in May.")
    shelf.quick()
    providers.expect(call("read_note", note="Merger"), "In May [P1].")
    earlier = shelf.query("ask", "When?", "--model", CLOUD, "--json").json["conversation"]
    assert b"zqplan" in providers.bytes
    hide(shelf, note)
    providers.bytes = b""
    for _ in ("before a sync", "after it"):
        providers.expect(call("search", query="closes"))
        assert "--model ollama:local" in shelf.query("ask", "And?", "--model", CLOUD).err
        assert "Ask the local model" in shelf.query("chat", "--resume", earlier, typed="And?\nn\n").err
        providers.expect(Say(calls=[("list_documents", {}), ("search_conversations", {"query": "May"})]), "None.")
        assert shelf.query("ask", "List", "--model", CLOUD).code == 0
        shelf.quick()
    assert b"zqplan" not in providers.bytes
    assert b"Merger" not in providers.bytes
    assert b"In May" not in providers.bytes
    assert Conversations(shelf.home).load(earlier).private


def test_a_renamed_public_note_does_not_close_its_conversation(shelf, providers):
    note = shelf.note("Merger.md", "It closes in May.")
    shelf.quick()
    providers.expect(call("read_note", note="Merger"), "In May [P1].", "Yes [P1].")
    shelf.query("ask", "When?", "--model", CLOUD)
    note.rename(note.with_name("Deal.md"))
    shelf.quick()
    assert "Yes [P1]." in shelf.query("chat", "--resume", "last", typed="Sure?\n").out


def test_words_taken_out_of_a_note_are_withheld_before_a_sync(shelf, providers):
    note = shelf.note("Plan.md", "# Open\n\nThe launch is in May.\n\n# Pay\n\nThe zqbonus is large.")
    shelf.quick()
    note.write_text("# Open\n\nThe launch is in May.")
    providers.expect(call("read_note", note="Plan"), "In May [P1].")
    assert "has changed since" in shelf.query("ask", "Plan?", "--model", CLOUD).err
    assert b"launch is in May" in providers.bytes
    assert b"zqbonus" not in providers.bytes


def test_a_failing_tool_tells_the_model_nothing_and_logs_a_redacted_traceback(bakery, providers, monkeypatch):
    def fail(*_):
        raise RuntimeError(f"/private/zqpath.md {os.environ['ANTHROPIC_API_KEY']}")

    monkeypatch.setattr("jarvis_query.library.Library.text_rows", fail)
    providers.expect(call("read_note", note="Ovens"), "It failed.")
    assert "errors.log" in bakery.query("ask", "Ovens?", "--model", CLOUD).err
    log = (bakery.home.root / "errors.log").read_text()
    assert "Traceback" in log
    assert "canary" not in log
    assert b"zqpath" not in providers.bytes


def test_a_count_that_includes_a_private_document_makes_a_conversation_private(vault, providers):
    providers.expect(call("list_documents", part=9), "None there.")
    vault.query("ask", "How many?")
    assert vault.query("conversations", "--json").json[0]["private"]
