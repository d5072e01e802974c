"""Running a sync or a digest with nobody watching, and keeping its failure for the web app and `doctor`.

Each job runs under a small detached supervisor, `python -m jarvis_core.process.background JOB`. It outlives its
caller, and sees the exit status even of a pipeline that was killed.
"""

import fcntl
import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from jarvis_core.home.files import read_cached, write_json
from jarvis_core.home.locks import is_held, lock
from jarvis_core.home.paths import Home
from jarvis_core.model.requests import Requests
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.text.strings import one_line

_INTERRUPTED_MESSAGE = "It was stopped before it finished, perhaps by a restart, or by a lack of memory or disk space."


@dataclass(frozen=True)
class Job:
    name: str
    label: str
    arguments: tuple[str, ...]
    """The arguments of `jarvis-pipeline` that run the job."""


SYNC = Job("sync", "sync", ("sync",))
APPLY_REQUESTS = Job("requests", "sync for your changes", ("sync", "--quick"))
RETRY = Job("retry", "retry of the failed files", ("sync", "--retry"))
DIGEST = Job("digest", "digest", ("digest", "--force"))
RECHECK = Job("recheck", "check of your papers", ("recheck",))
SYNCS = (SYNC, APPLY_REQUESTS, RETRY, RECHECK)
JOBS = (*SYNCS, DIGEST)


@dataclass(frozen=True)
class Failure:
    job: str
    message: str
    at: float = field(default_factory=time.time)


def start_job(home: Home, job: Job) -> None:
    """Start a job without waiting for it. It counts as running from here on, and as failed until it has succeeded."""
    with (home.create().locks / _running_lock(job)).open("ab") as running:
        # The supervisor inherits this lock, and several can hold it.
        fcntl.flock(running, fcntl.LOCK_SH)
        # Written first, since a full disk or a power cut leaves no chance to write it afterwards.
        record_failure(home, job, _INTERRUPTED_MESSAGE)
        supervisor = subprocess.Popen(
            [sys.executable, "-P", "-m", "jarvis_core.process.background", job.name],
            env=os.environ | {"JARVIS_HOME": str(home.root)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[running.fileno()],
            start_new_session=True,
        )
    threading.Thread(target=supervisor.wait, daemon=True).start()


def is_running(home: Home, job: Job) -> bool:
    return is_held(home, _running_lock(job))


def is_attended(home: Home) -> bool:
    """Whether `up` or `watch` is running, and so takes up changes, requests and the digest by itself."""
    return is_held(home, "up") or is_held(home, "watch")


def is_syncing(home: Home) -> bool:
    """Whether a command or a background job is syncing. `up` and `watch` do not count."""
    return is_held(home, "command") or any(is_running(home, job) for job in SYNCS)


def last_failures(home: Home) -> list[Failure]:
    """The jobs whose last run failed, and which are not running again."""
    failures = []
    for job in JOBS:
        failure = _stored_failure(home, job)
        # A run that ended in between has replaced or removed the record.
        if failure and not is_running(home, job) and failure == _stored_failure(home, job):
            failures.append(failure)
    return failures


def forget_failures(home: Home, *jobs: Job) -> None:
    for job in jobs:
        _failure_file(home, job).unlink(missing_ok=True)


def resume_requests(home: Home) -> None:
    """Start a sync for the requests that nothing is going to apply, as when `up` stopped before it saw them.

    After a failed sync they wait for the person, since trying again at once would go on for ever.
    """
    if not Requests(home).pending_files() or is_attended(home) or is_syncing(home):
        return
    if not _stored_failure(home, APPLY_REQUESTS):
        start_job(home, APPLY_REQUESTS)


def _supervise(home: Home, job: Job) -> None:
    with lock(home, f"background-{job.name}"):
        # Many requests at once need only one sync, which another supervisor may have just run.
        if job == APPLY_REQUESTS and not Requests(home).pending_files() and not _stored_failure(home, job):
            return
        record_failure(home, job, _INTERRUPTED_MESSAGE)
        command = [sys.executable, "-P", "-m", "jarvis_pipeline", *job.arguments]
        run = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace", check=False)
        if run.returncode:
            record_failure(home, job, _cause(home, run))
        else:
            forget_failures(home, job)


def _cause(home: Home, run: "subprocess.CompletedProcess[str]") -> str:
    """Why a command failed. It says so in its last line, after any progress and warnings."""
    redactor = Redactor.for_errors(home)
    lines = run.stderr.strip().splitlines()
    if run.returncode < 0 or not lines:
        return _INTERRUPTED_MESSAGE
    if "Traceback (most recent call last)" in run.stderr:
        return redactor.log("The pipeline", RuntimeError(run.stderr))
    return redactor.error(one_line(lines[-1]))


def record_failure(home: Home, job: Job, cause: str) -> None:
    message = f"The {job.label} failed at {time.strftime('%H:%M on %F')}. {cause}"
    write_json(_failure_file(home, job), Failure(job.name, message))


def _stored_failure(home: Home, job: Job) -> Failure | None:
    failure = read_cached(_failure_file(home, job), Failure, Failure(job.name, ""))
    return failure if failure.message else None


def _failure_file(home: Home, job: Job) -> Path:
    return home.locks / f"background-{job.name}.json"


def _running_lock(job: Job) -> str:
    return f"background-{job.name}-running"


if __name__ == "__main__":
    # The pipeline checks the library's format, and its refusal is then recorded like any other failure.
    unchecked_home = Home(Path(os.environ["JARVIS_HOME"]))
    named_job = next(job for job in JOBS if job.name == sys.argv[1])
    _supervise(unchecked_home, named_job)
