"""`ask`, `chat` and `mcp`. Their modules load on use, so that a search does not wait for them."""

from typing import Annotated

import typer

from jarvis_core.home.paths import Home
from jarvis_core.process.commands import AsJson
from jarvis_core.settings.loading import load_settings
from jarvis_query.library import Library

Spec = Annotated[
    str | None,
    typer.Option("--model", metavar="SPEC", help="provider:model, with ollama, anthropic, openrouter or openai."),
]


def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION")], model: Spec = None, as_json: AsJson = False
) -> None:
    """Answer one question from the library, with checked citations."""
    from jarvis_query.cli.dialogue import Dialogue

    Dialogue(Library.open(), model).ask_once(" ".join(question), as_json=as_json)


def chat(
    model: Spec = None,
    resume: Annotated[str | None, typer.Option(metavar="ID", help="A conversation's id or title, or `last`.")] = None,
) -> None:
    """Talk about the library. /help lists the commands."""
    from jarvis_query.cli.chat_loop import ChatLoop

    ChatLoop(Library.open(), model, resume).run()


def mcp(
    local: Annotated[
        bool, typer.Option("--local", help="The client's model runs on this machine, and may read what is private.")
    ] = False,
) -> None:
    """Serve the reading tools to an MCP client over stdio."""
    from jarvis_query.mcp.server import serve

    # A client may start the server before the first sync, so the library need not exist.
    home = Home.locate()
    serve(Library(home, load_settings(home)), local=local)
