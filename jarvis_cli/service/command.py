"""`service`."""

import platform
from typing import TYPE_CHECKING

import typer

from jarvis_core.home.locks import is_held
from jarvis_core.home.paths import Home
from jarvis_core.process.commands import AsJson, print_json, say, warn
from jarvis_core.settings.loading import load_settings

if TYPE_CHECKING:
    from jarvis_cli.service.manager import ServiceManager

service = typer.Typer()


@service.callback(invoke_without_command=True)
def show_by_default(context: typer.Context, as_json: AsJson = False) -> None:
    """Run `jarvis watch` at each login, as a systemd user unit or a launchd agent."""
    if not context.invoked_subcommand:
        show(as_json)


@service.command()
def install() -> None:
    """Start the service, now and at each login. Run it again after an upgrade."""
    from jarvis_cli.service.manager import secret_variables

    home = Home.locate().create()
    load_settings(home)
    manager = manager_for(home)
    if secrets := secret_variables():
        warn(f"The service will not have {', '.join(secrets)}. If it needs a key, put that in {home.config}.")
    manager.install()
    say(f"Installed and started the {manager.title} {manager.file}. Its output: {manager.log}")


@service.command()
def show(as_json: AsJson = False) -> None:
    """Say whether the service is installed and running, and where its file and its output are."""
    home = Home.locate()
    manager = manager_for(home)
    installed = manager.file.exists()
    running = installed and manager.is_running()
    if as_json:
        print_json({"installed": installed, "running": running, "file": manager.file, "log": manager.log})
        return
    if installed:
        say(f"The {manager.title} is installed, and {'running' if running else 'not running'}.")
        say(f"File:   {manager.file}\nOutput: {manager.log}")
    else:
        say("No service is installed for this library. Run `jarvis service install`.")
    if not running and home.root.exists() and is_held(home, "watch"):
        say("`jarvis watch` is running outside the service.")


@service.command()
def remove() -> None:
    """Stop the service, and remove it. The library is not touched."""
    manager = manager_for(Home.locate())
    if not manager.file.exists():
        say("No service is installed for this library.")
        return
    manager.remove()
    say(f"Stopped and removed {manager.file}.")


def manager_for(home: Home) -> "ServiceManager":
    from jarvis_cli.service.launchd import Launchd
    from jarvis_cli.service.systemd import Systemd

    return Launchd(home) if platform.system() == "Darwin" else Systemd(home)
