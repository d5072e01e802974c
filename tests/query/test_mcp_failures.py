import os
import sys
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters


def replies_under(shelf, configs, *options):
    """What a running server answers to a search, after config.toml has been given each of these texts."""

    async def use():
        program = str(Path(sys.executable).with_name("jarvis-query"))
        environment = os.environ | {"JARVIS_HOME": str(shelf.home.root)}
        replies = []
        async with Client(StdioServerParameters(command=program, args=["mcp", *options], env=environment)) as client:
            for config in configs:
                shelf.home.config.write_text(config)
                replies.append((await client.call_tool("search", {"query": "rye"})).content[0].text)
        return replies

    return anyio.run(use)


def test_a_cloud_client_hears_that_the_settings_are_at_fault_and_only_the_log_has_the_cause(shelf):
    replies = replies_under(shelf, ["[chat]\nzqkey = 1", '[auth]\napi_key = "zqsecret-unclosed'])
    assert ["cannot use its settings" in reply for reply in replies] == [True, True]
    assert "zq" not in "".join(replies)
    assert str(shelf.home.root) not in "".join(replies)
    log = (shelf.home.root / "errors.log").read_text()
    assert "there is no setting `chat.zqkey`" in log
    assert "not valid TOML" in log
    assert "zqsecret" not in log


def test_a_local_client_is_told_the_cause(shelf):
    (reply,) = replies_under(shelf, ["[chat]\nzqkey = 1"], "--local")
    assert "there is no setting `chat.zqkey`" in reply
