"""The console script."""

import sys

from jarvis_core.process.startup import tune_process


def main() -> None:
    if sys.argv[1:2] == ["search"]:
        from jarvis_query.cli.entry import main as query

        query()
        return
    tune_process()
    from jarvis_cli.app import app_for
    from jarvis_core.process.commands import run

    run(app_for(sys.argv[1] if sys.argv[1:] else ""))
