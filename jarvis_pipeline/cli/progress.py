"""Showing how far each stage has come."""

import sys
import time
from dataclasses import dataclass

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn

from jarvis_core.process.commands import warn
from jarvis_core.text.strings import counted

_STAGES = {
    "files": ("Reading", "file"),
    "models": ("Preparing models (once)", "model"),
    "lookups": ("Looking up", "paper"),
    "rechecks": ("Checking for retractions and new versions", "record"),
    "descriptions": ("Describing", "paper"),
    "feeds": ("Fetching", "paper"),
    "abstracts": ("Ranking", "abstract"),
    "verdicts": ("Judging", "paper"),
    "pages": ("Converting", "page"),
    "structures": ("Reading references and figures", "paper"),
    "vectors": ("Embedding", "chunk"),
    "notes": ("Writing notes", "note"),
}
_SECONDS_BETWEEN_LINES = 15


@dataclass
class _Bar:
    task: TaskID
    started: float
    done: int = 0


class ProgressBars:
    """A bar per stage on a terminal, and a line now and then elsewhere."""

    def __init__(self) -> None:
        columns = (TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[left]}"))
        self.display = Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
        self._bars: dict[str, _Bar] = {}
        self._last_line = time.monotonic()

    def advance(self, stage: str, done: int, left: int) -> None:
        label, unit = _STAGES[stage]
        now = time.monotonic()
        if stage not in self._bars:
            self._bars[stage] = _Bar(self.display.add_task(label, left=""), started=now)
        bar = self._bars[stage]
        bar.done += done
        elapsed = now - bar.started
        text = f"{counted(left, unit)} left" if left else "done"
        # Stages take turns, so the pace that predicts is the one by the clock, pauses included.
        if left and bar.done > done and elapsed > 2:
            text += f", about {_duration(left * elapsed / bar.done)}"
        self.display.update(bar.task, completed=bar.done, total=bar.done + left, left=text)
        is_line_due = now - self._last_line > _SECONDS_BETWEEN_LINES or not bar.done
        if self.display.disable and left and is_line_due:
            self._last_line = now
            warn(f"{label}: {text}")


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
