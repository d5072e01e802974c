"""One command line for the commands of `jarvis-pipeline`, `jarvis-query` and `jarvis-web`, and for its own."""

from collections.abc import Iterator
from copy import copy
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.models import CommandInfo, TyperInfo

from jarvis_core.process import commands

PANELS = {
    "Start here": ("setup", "sync", "search", "ask", "web"),
    "Read": ("list", "show", "highlights", "related", "references", "cited-by", "missing", "figures", "table"),
    "Write": ("cite", "suggest", "check", "notes"),
    "Add and organise": (
        *("add", "import", "attach", "remove", "set-meta", "tag", "set-status"),
        *("duplicates", "merge", "unmerge", "not-duplicates", "sources"),
    ),
    "Follow the literature": ("digest", "show-digest", "rate", "alerts", "dismiss", "recheck", "fetch-latest"),
    "Language models": ("chat", "conversations", "prompts", "ledger", "mcp"),
    "Keep it running": ("watch", "service", "up", "status", "why", "doctor", "config", "backfill", "sql"),
}
"""Every command, under its heading in the help."""

_PANEL_OF = {name: panel for panel, names in PANELS.items() for name in names}

Entry = CommandInfo | TyperInfo
"""A command, or a group of subcommands."""


def app_for(first_argument: str) -> typer.Typer:
    """An app that can run this command line. For a command, it leaves the other programs unimported."""
    for name, entry in _entries():
        if name == first_argument:
            app = commands.app_for_one_command()
            _register(app, name, entry)
            return app
    return whole_app()


def whole_app() -> typer.Typer:
    app = typer.Typer(cls=_GroupInPanelOrder, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_options)
    for name, entry in _entries():
        _register(app, name, entry)
    return app


class _GroupInPanelOrder(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(_PANEL_OF)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        commands.say(f"jarvis {version('jarvis-library')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", is_eager=True, callback=_print_version)
    ] = False,
) -> None:
    """Your papers and notes as one library. Begin with `jarvis setup`."""


def _entries() -> Iterator[tuple[str, Entry]]:
    """Each command with its name. A program is imported when its turn comes, the lightest first."""
    from jarvis_cli.commands import app as own

    yield from _entries_of(own)

    from jarvis_pipeline.cli.app import app as pipeline

    yield from _entries_of(pipeline)

    from jarvis_web.cli import app as web

    yield "web", TyperInfo(web)

    from jarvis_query.cli.app import app as query

    # Both programs have a `digest`. The pipeline's writes one, and this one shows the latest.
    yield from (("show-digest" if name == "digest" else name, entry) for name, entry in _entries_of(query))


def _entries_of(app: typer.Typer) -> Iterator[tuple[str, Entry]]:
    yield from ((commands.name_of(command), command) for command in app.registered_commands)
    yield from ((str(group.name), group) for group in app.registered_groups)


def _register(app: typer.Typer, name: str, entry: Entry) -> None:
    entry = copy(entry)
    entry.name, entry.rich_help_panel = name, _PANEL_OF[name]
    if isinstance(entry, CommandInfo):
        app.registered_commands.append(entry)
    else:
        app.registered_groups.append(entry)
