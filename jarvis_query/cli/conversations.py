"""`conversations`, `prompts` and `ledger`."""

import datetime
import os
import shlex
import subprocess
from typing import TYPE_CHECKING, Annotated

import typer

from jarvis_core.commands import AsJson, print_json, say, warn
from jarvis_core.errors import JarvisError
from jarvis_core.home import Home
from jarvis_core.settings.loading import load_settings
from jarvis_core.text import counted

if TYPE_CHECKING:
    from jarvis_core.prompts.files import Prompts
    from jarvis_query.chat.conversation import Conversation
    from jarvis_query.chat.store import Conversations

conversations = typer.Typer(help="List, rename, pin, delete or export conversations.", invoke_without_command=True)
prompts = typer.Typer(help="List, edit or revert the prompts.", invoke_without_command=True)
Id = Annotated[str, typer.Argument(metavar="ID", help="An id, a unique part of an id or title, or `last`.")]
Name = Annotated[str, typer.Argument(metavar="system|summary|scoring")]


@conversations.callback()
def list_conversations(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        found, names = _store().all(), ("id", "title", "updated", "pinned", "private", "model", "usage")
        rows = [{name: getattr(one, name) for name in names} | {"turns": len(one.turns)} for one in found]
        print_json(rows) if as_json else print_conversations(found)


@conversations.command()
def rename(name: Id, title: str) -> None:
    """Give a conversation another title."""
    _store().rename(_store().find(name).id, title)


@conversations.command()
def pin(name: Id, off: Annotated[bool, typer.Option("--off", help="Unpin it.")] = False) -> None:
    """Keep a conversation at the top of the list."""
    with _store().editing(_store().find(name).id) as conversation:
        conversation.pinned = not off


@conversations.command()
def delete(name: Id, yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False) -> None:
    """Delete a conversation for good."""
    found = _store().find(name)
    if not (yes or typer.confirm(f"Delete “{found.title}”?", err=True)):
        raise JarvisError("Nothing was deleted.")
    _store().delete(found.id)


@conversations.command()
def export(name: Id) -> None:
    """Print a conversation as Markdown."""
    from jarvis_core.gateway.gate import Gate
    from jarvis_query.chat.exporting import conversation_markdown

    say(conversation_markdown(_store().find(name), Gate(home := Home.locate(), load_settings(home))).rstrip())


@prompts.callback()
def list_prompts(context: typer.Context, as_json: AsJson = False) -> None:
    from jarvis_core.prompts.files import EDITABLE

    if context.invoked_subcommand is None:
        files = _prompts()
        rows = [{"name": name, "path": files.path(name), "edited": files.is_edited(name)} for name in EDITABLE]
        lines = (f"{row['name']:<8} {'edited' if row['edited'] else 'default':<8} {row['path']}" for row in rows)
        print_json(rows) if as_json else say("\n".join(lines))


@prompts.command()
def show(name: Name) -> None:
    """Print a prompt."""
    say(_prompts().read(name))


@prompts.command()
def edit(name: Name) -> None:
    """Open a prompt in your editor. It applies from the next message."""
    if not (path := _prompts().path(name)).exists():
        _prompts().write(name, _prompts().read(name))
    subprocess.run([*shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"), path], check=False)


@prompts.command()
def revert(name: Name) -> None:
    """Go back to the shipped prompt."""
    _prompts().revert(name)


def ledger(as_json: AsJson = False) -> None:
    """Show every call to a cloud model: when, where, why, and with which documents."""
    from jarvis_core.gateway.ledger import Ledger

    calls = Ledger(Home.locate()).calls()
    if as_json:
        return print_json(calls)
    for call in calls:
        within = f" in {call.conversation}" * bool(call.conversation)
        sent = counted(len(call.documents), "document")
        say(f"{call.at}  {call.model} at {call.host}  {call.purpose}{within}  {sent}")
        for line in (*(f"{one.doc_id}  {one.title}" for one in call.documents), *call.notices):
            say(f"    {line}")
    return None if calls else warn("No cloud model has been called.")


def print_conversations(found: "list[Conversation]") -> None:
    for one in found:
        marks = ", ".join([counted(len(one.turns), "turn"), *["pinned"] * one.pinned, *["private"] * one.private])
        say(f"{one.id}  {datetime.datetime.fromisoformat(one.updated).astimezone():%F %R}  {one.title}  ({marks})")
    if not found:
        warn("There are no conversations.")


def _store() -> "Conversations":
    from jarvis_query.chat.store import Conversations

    return Conversations(Home.locate())


def _prompts() -> "Prompts":
    from jarvis_core.prompts.files import Prompts

    return Prompts(Home.locate())
