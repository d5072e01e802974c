"""A program that runs a `jarvis` command, and kills it just before the Nth change that one step makes to a file.

It takes the step, N and the command. If the step makes fewer changes, it prints how many as its last line.
"""

import importlib
import os
import signal
import sys
from contextlib import suppress

from jarvis_cli.entry import main
from tests.support.killed_migrations import is_change

UPGRADE = "upgrade"
"""The step of a command that runs no job."""


def current_step():
    dagster = sys.modules.get("dagster")
    with suppress(Exception):
        return dagster.OpExecutionContext.get().op.name
    return None if dagster else UPGRADE


def run(step, fatal):
    changes = 0

    def watch(event, arguments):
        nonlocal changes
        # Making a folder that is there, or taking a lock, changes nothing.
        is_real = is_change(event, arguments) and "/locks" not in str(arguments[0])
        if is_real and not (event == "os.mkdir" and os.path.exists(arguments[0])) and current_step() == step:
            changes += 1
            if changes == fatal:
                os.kill(os.getpid(), signal.SIGKILL)

    if sys.argv[1] == "digest":
        for service in ("arxiv", "biorxiv", "crossref_lists", "europepmc", "openalex", "pubmed"):
            importlib.import_module(f"jarvis_pipeline.fetch.services.{service}").PAUSE_SECONDS = 0
    sys.addaudithook(watch)
    try:
        main()
    finally:
        print(changes)


if __name__ == "__main__":
    run(sys.argv.pop(1), int(sys.argv.pop(1)))
