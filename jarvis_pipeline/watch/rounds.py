"""A round: a short-lived process that runs what Dagster's sensors ask for, and then reports to the watcher.

Dagster and the models take hundreds of megabytes, which go back to the system when the round ends.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from jarvis_core.home.files import read_cached
from jarvis_core.home.paths import Home
from jarvis_core.process.interrupts import stop_with_parent
from jarvis_pipeline.watch.stamps import Stamps

Subject = Literal["library", "digest"]
"""What a round looks after. The two run side by side, so that a new note never waits for a digest."""
_STOP_SECONDS = 30


@dataclass(frozen=True)
class Report:
    stamps: Stamps
    """Everything that a sync reads, as it was before the sensors last found nothing to do."""
    is_digest_due: bool = False


def report_file(home: Home) -> Path:
    return home.locks / "watch.json"


class Round:
    def __init__(self, home: Home, subject: Subject) -> None:
        self._home = home
        self._subject = subject
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "jarvis_pipeline.watch", self._subject],
            env=os.environ | {"JARVIS_HOME": str(self._home.root)},
            stdin=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=lambda: stop_with_parent(signal.SIGINT),
        )

    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def stop(self) -> None:
        """Interrupt it as Ctrl-C would, so that it keeps what is done."""
        if self._process and self.is_running():
            with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
                self._process.send_signal(signal.SIGINT)
                self._process.wait(_STOP_SECONDS)
            self._process.kill()


def take_report(home: Home) -> Report | None:
    """The last round's report, or None if it ended without one."""
    report = read_cached(report_file(home), Report, Report(Stamps()))
    report_file(home).unlink(missing_ok=True)
    return report if report.stamps.by_path else None
