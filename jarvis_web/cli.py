"""The `jarvis-web` command."""

from typing import Annotated

import typer

from jarvis_core.home.paths import Home
from jarvis_core.process import commands
from jarvis_core.settings.loading import load_settings

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 8080,
    browser: Annotated[bool, typer.Option(help="Open the app in your browser.")] = True,
) -> None:
    """Read, search, chat and write in your browser, until Ctrl-C."""
    if context.invoked_subcommand is None:
        from jarvis_web.server import serve_until_stopped

        serve_until_stopped(Home.locate().create(), port, browser=browser)


@app.command()
def prune(dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them.")] = False) -> None:
    """Delete the drafts that have been idle for `drafts.retention_days` and are not marked to keep."""
    from jarvis_web.drafts.store import Drafts

    home = Home.locate()
    days = load_settings(home).drafts.retention_days
    if not days:
        commands.warn("Pruning is off. Set `drafts.retention_days` to turn it on.")
        return
    verb = "Would delete" if dry_run else "Deleted"
    for draft in Drafts(home).prune(days, dry_run=dry_run):
        commands.say(f"{verb} {draft.id}  {draft.title}")


def main() -> None:
    commands.run(app)
