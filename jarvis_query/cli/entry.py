"""The console script."""

import sys

from jarvis_core.process.startup import tune_process


def main() -> None:
    tune_process()
    if sys.argv[1:2] == ["search"]:
        from jarvis_query.cli.cold_search import run_search

        run_search()
        return
    from jarvis_core.process.commands import run
    from jarvis_query.cli.app import app

    run(app)
