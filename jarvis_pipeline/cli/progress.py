"""Showing how far each stage has come."""

import sys
import time

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn

from jarvis_core.process.commands import warn
from jarvis_core.text.strings import counted

_STAGES = {
    "files": ("Reading", "file"),
    "models": ("Preparing models (once)", "model"),
    "lookups": ("Looking up", "paper"),
    "descriptions": ("Describing", "paper"),
    "preprints": ("Fetching", "preprint"),
    "abstracts": ("Ranking", "abstract"),
    "verdicts": ("Judging", "paper"),
    "pages": ("Converting", "page"),
    "vectors": ("Embedding", "chunk"),
}
_LINE_SECONDS = 15


class ProgressBars:
    """A bar per stage on a terminal, and a line now and then elsewhere."""

    def __init__(self) -> None:
        columns = (TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[left]}"))
        self.display = Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
        self._tasks: dict[str, tuple[TaskID, float]] = {}
        self._done: dict[str, int] = {}
        self._last_line = time.monotonic()

    def advance(self, stage: str, done: int, left: int) -> None:
        label, unit = _STAGES[stage]
        now = time.monotonic()
        if stage not in self._tasks:
            self._tasks[stage] = (self.display.add_task(label, left=""), now)
        task, started = self._tasks[stage]
        total_done = self._done[stage] = self._done.get(stage, 0) + done
        text = f"{counted(left, unit)} left" if left else "done"
        # Stages take turns, so the pace that predicts is the one by the clock, pauses included.
        if left and total_done > done and now - started > 2:
            text += f", about {_duration(left * (now - started) / total_done)}"
        self.display.update(task, completed=total_done, total=total_done + left, left=text)
        if self.display.disable and left and (now - self._last_line > _LINE_SECONDS or not total_done):
            self._last_line = now
            warn(f"{label}: {text}")


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
