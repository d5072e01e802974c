"""The commands that only `jarvis` has. Heavy imports wait until a command needs them."""

from jarvis_cli.service.command import service
from jarvis_cli.setup.command import setup
from jarvis_core.home.paths import Home
from jarvis_core.process import commands
from jarvis_core.settings.loading import load_settings


def watch() -> None:
    """Keep the library current and the digest on schedule, without the Dagster UI, until Ctrl-C."""
    from jarvis_core.process.background import resume_requests
    from jarvis_pipeline.watch.watcher import watch

    home = Home.locate()
    load_settings(home)
    try:
        watch(home, commands.warn)
    finally:
        resume_requests(home)


app = commands.new_app("")
app.command()(setup)
app.command()(watch)
app.add_typer(service, name="service")
