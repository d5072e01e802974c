"""`conversations`."""

import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.process.commands import AsJson, print_json, say, warn
from jarvis_core.settings.loading import load_settings
from jarvis_core.text.strings import counted

if TYPE_CHECKING:
    from jarvis_query.chat.conversation import Conversation
    from jarvis_query.chat.store import Conversations

conversations = typer.Typer(help="List, rename, pin, delete or export conversations.", invoke_without_command=True)
Id = Annotated[str, typer.Argument(metavar="ID", help="An id, a unique part of an id or title, or `last`.")]


@conversations.callback()
def list_conversations(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        found = _store().all()
        if as_json:
            print_json([_conversation_json(conversation) for conversation in found])
        else:
            print_conversations(found)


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
    from jarvis_core.privacy.gate import Gate
    from jarvis_query.chat.export import conversation_markdown

    home = Home.locate()
    say(conversation_markdown(_store().find(name), Gate(home, load_settings(home))).rstrip())


def print_conversations(found: "list[Conversation]") -> None:
    for conversation in found:
        marks = [counted(len(conversation.turns), "turn")]
        if conversation.pinned:
            marks.append("pinned")
        if conversation.private:
            marks.append("private")
        updated = datetime.datetime.fromisoformat(conversation.updated).astimezone()
        say(f"{conversation.id}  {updated:%F %R}  {conversation.title}  ({', '.join(marks)})")
    if not found:
        warn("There are no conversations.")


def _conversation_json(conversation: "Conversation") -> dict[str, object]:
    names = ("id", "title", "updated", "pinned", "private", "model", "usage")
    return {name: getattr(conversation, name) for name in names} | {"turns": len(conversation.turns)}


def _store() -> "Conversations":
    from jarvis_query.chat.store import Conversations

    return Conversations(Home.locate())
