"""Running `search` as a process of its own, where starting is nearly all of the time."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.process.startup import exit_at_once
from jarvis_core.snapshot.manifest import intact_manifest
from jarvis_query.search.query_embedder import HeadStart


def run_search() -> None:
    try:
        with _head_start() as head_start:
            from jarvis_core.process.commands import app_for_one_command, run
            from jarvis_query.cli.search_commands import SearchCommand, search

            app = app_for_one_command()
            app.command(cls=SearchCommand, context_settings={"obj": head_start})(search)
            run(app)
    except SystemExit as stop:
        # A search has written nothing that needs closing. If its reader has gone, Python's own exit deals with that.
        if not stop.code:
            with suppress(OSError):
                exit_at_once()
        raise


@contextmanager
def _head_start() -> Iterator[HeadStart | None]:
    """There is one only with a second core, and on Linux, since macOS's libraries are not safe to fork."""
    head_start = None
    if sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1 and "--help" not in sys.argv:
        # The search itself meets the same fault, and explains it.
        with suppress(JarvisError, OSError):
            manifest = intact_manifest(Home.locate())
            if manifest and manifest.vectors and manifest.encoder and not manifest.encoder.not_exported:
                head_start = HeadStart(manifest.encoder)
    if head_start is None:
        yield None
        return
    with closing(head_start):
        yield head_start
