"""The console script."""

from jarvis_core.process.startup import tune_process


def main() -> None:
    tune_process()
    from jarvis_core.process.commands import run
    from jarvis_query.cli.app import app

    run(app)
