"""Finding work that was asked for and has not been done."""

import time
from collections.abc import Iterator

from jarvis_core.home.paths import Home
from jarvis_core.model.requests import Requests
from jarvis_core.process.background import JOBS, is_attended, is_syncing, last_failures
from jarvis_core.text.strings import counted
from jarvis_pipeline.doctor.findings import Finding

# A running sync takes up the requests within a minute, and then needs time for their downloads.
STUCK_SECONDS = 15 * 60


def check_stuck_work(home: Home) -> Iterator[Finding]:
    commands = {job.name: " ".join(job.arguments) for job in JOBS}
    for failure in last_failures(home):
        retry = f"Run `jarvis {commands[failure.job]}` to try again."
        yield Finding("fault", "last run", f"{failure.message} {retry}")
    yield from _pending_requests(home)


def _pending_requests(home: Home) -> Iterator[Finding]:
    is_under_way = is_syncing(home) or is_attended(home)
    pending = Requests(home).pending()
    if not pending:
        return
    oldest = min(pending, key=lambda request: request.made)
    since = time.strftime("%H:%M on %F", time.localtime(oldest.made))
    asked = f"`{oldest.action} {oldest.target}`"
    waiting = f"{counted(len(pending), 'request')} pending. The oldest is {asked}, from {since}."
    if is_under_way and time.time() - oldest.made < STUCK_SECONDS:
        yield Finding("note", "requests", f"{waiting} A sync is under way.")
    else:
        yield Finding("fault", "requests", f"{waiting} Run `jarvis sync --quick`.")
