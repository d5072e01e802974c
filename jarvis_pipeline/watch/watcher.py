"""The process that stays. It imports neither Dagster nor any storage library."""

import signal
import time
from collections.abc import Callable

from jarvis_core.errors import JarvisError
from jarvis_core.home.locks import is_held, try_lock
from jarvis_core.home.paths import Home
from jarvis_pipeline.watch.rounds import Round, take_report
from jarvis_pipeline.watch.stamps import Stamps, library_paths

POLL_SECONDS = 2
MAX_CPU_SHARE = 0.004
"""A library too large to poll within this share of a core is polled less often."""
PERIOD_SECONDS = 30 * 60
"""A round also starts each time the clock enters a new period, and so at a digest's hour and on waking from sleep."""


class Watcher:
    def __init__(self, home: Home, tell: Callable[[str], None], clock: Callable[[], float] = time.time) -> None:
        self._home = home
        self._tell = tell
        self._clock = clock
        self._library = Round(home, "library")
        self._digest = Round(home, "digest")
        self._stamps = Stamps.of(library_paths(home))
        self._period: int | None = None
        self._is_standing_by = False
        self.seconds_between_polls: float = POLL_SECONDS

    def poll(self) -> None:
        """Start a round, if there may be work and nothing else is doing it."""
        if self._library.is_running() or self._stands_by_for_up():
            return
        if report := take_report(self._home):
            self._stamps = report.stamps
            if report.is_digest_due and not self._digest.is_running():
                self._digest.start()
        period = int(self._clock() // PERIOD_SECONDS)
        if (period != self._period or self._have_files_changed()) and not is_held(self._home, "command"):
            self._period = period
            # These stand if the round fails, so that it is not started again at once.
            self._stamps = Stamps.of(self._stamps.by_path)
            self._library.start()

    def stop(self) -> None:
        self._library.stop()
        self._digest.stop()

    def _have_files_changed(self) -> bool:
        before = time.process_time()
        have_changed = self._stamps.have_changed()
        self.seconds_between_polls = max(POLL_SECONDS, (time.process_time() - before) / MAX_CPU_SHARE)
        return have_changed

    def _stands_by_for_up(self) -> bool:
        is_up = is_held(self._home, "up")
        if is_up != self._is_standing_by:
            self._tell("`jarvis up` is running, and does this work until it stops." if is_up else "Watching again.")
            self._is_standing_by, self._period = is_up, None
        return is_up


def watch(home: Home, tell: Callable[[str], None]) -> None:
    """Until interrupted."""
    with try_lock(home, "watch") as taken:
        if not taken:
            raise JarvisError("`jarvis watch` is already running for this library. See `jarvis service`.")
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        watcher = Watcher(home, tell)
        try:
            tell("Watching your folders. Ctrl-C stops.")
            while True:
                watcher.poll()
                time.sleep(watcher.seconds_between_polls)
        except KeyboardInterrupt:
            tell("Stopping.")
        finally:
            watcher.stop()
