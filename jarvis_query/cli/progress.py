"""Showing on stderr how far a command has come."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

from jarvis_core.process.commands import warn

T = TypeVar("T")
_SECONDS_BETWEEN_LINES = 5


def with_progress(items: Sequence[T], label: str) -> Iterator[T]:
    """The items, with a bar on a terminal, and a line at first and then now and then elsewhere."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            yield from bar.track(items, description=label)
        return
    last_line = None
    for number, item in enumerate(items, 1):
        if last_line is None or time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            warn(f"{label}: {number:,} of {len(items):,}")
            last_line = time.monotonic()
        yield item
