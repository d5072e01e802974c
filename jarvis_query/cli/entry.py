"""The console script."""

from jarvis_core.startup import tune_process


def main() -> None:
    tune_process()
    from jarvis_core.commands import run
    from jarvis_query.cli.app import app

    run(app)
