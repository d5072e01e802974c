"""The console script."""

import sys
from contextlib import suppress

from jarvis_core.process.startup import exit_at_once, tune_process


def main() -> None:
    tune_process()
    from jarvis_core.process.commands import run
    from jarvis_query.cli.app import app

    try:
        run(app)
    except SystemExit as stop:
        # A search has written nothing that needs closing. If its reader has gone, Python's own exit deals with that.
        if sys.argv[1:2] == ["search"] and not stop.code:
            with suppress(OSError):
                exit_at_once()
        raise
