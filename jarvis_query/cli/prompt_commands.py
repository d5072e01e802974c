"""`prompts`."""

import os
import shlex
import subprocess
from typing import TYPE_CHECKING, Annotated

import typer

from jarvis_core.home.paths import Home
from jarvis_core.process.commands import AsJson, print_json, say, warn

if TYPE_CHECKING:
    from jarvis_core.llm.prompts.files import Prompts

prompts = typer.Typer(help="List, edit or revert the prompts.", invoke_without_command=True)
Name = Annotated[str, typer.Argument(metavar="system|summary|scoring")]


@prompts.callback()
def list_prompts(context: typer.Context, as_json: AsJson = False) -> None:
    from jarvis_core.llm.prompts.files import EDITABLE

    if context.invoked_subcommand is None:
        files = _prompts()
        rows = [{"name": name, "path": files.path(name), "edited": files.is_edited(name)} for name in EDITABLE]
        lines = (f"{row['name']:<8} {'edited' if row['edited'] else 'default':<8} {row['path']}" for row in rows)
        if as_json:
            print_json(rows)
        else:
            say("\n".join(lines))


@prompts.command()
def show(name: Name) -> None:
    """Print a prompt."""
    say(_prompts().read(name))


@prompts.command()
def edit(name: Name) -> None:
    """Open a prompt in your editor. It applies from the next message."""
    files = _prompts()
    path = files.prepare_for_editor(name)
    history = files.history(name)
    kept_before = history.files()
    subprocess.run([*shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"), path], check=False)
    saved_meanwhile = [kept for kept in history.files() if kept not in kept_before]
    if saved_meanwhile and path.exists() and saved_meanwhile[-1].read_bytes() != path.read_bytes():
        warn(f"The {name} prompt was also saved elsewhere while you edited it. That text is in {saved_meanwhile[-1]}.")


@prompts.command()
def revert(name: Name) -> None:
    """Go back to the shipped prompt."""
    _prompts().revert(name)


def _prompts() -> "Prompts":
    from jarvis_core.llm.prompts.files import Prompts

    return Prompts(Home.locate())
