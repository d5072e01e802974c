"""Worker processes for everything that opens a user's document, since ordinary PDFs can hang or crash PyMuPDF."""

import errno
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from pebble import ProcessExpired

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.process.interrupts import signal_when_orphaned
from jarvis_core.process.pool import Pool

J = TypeVar("J")
R = TypeVar("R")


@dataclass(frozen=True)
class Crash:
    """The result of a job whose worker raised an error, died or ran out of time."""

    reason: str
    """What happened, in words for the person."""
    error: Exception | None = None
    """What the job raised, if that was not written for the person."""

    def logged(self, home: Home) -> str:
        """Write the error to the log, if there is one, and return the reason."""
        if self.error:
            Redactor.for_errors(home).log("A worker's job", self.error)
        return self.reason


class Workers:
    def __init__(self, count: int) -> None:
        self._count = count
        # Python's resource tracker cleans up after a killed worker, and would tell the user about it.
        os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
        self._pool = Pool(count, _start_worker)

    def run(self, task: Callable[[J], R], jobs: Iterable[J]) -> Iterator[tuple[J, R | Crash]]:
        """Run `task` on each job, and yield the job with its result as each finishes.

        Jobs are drawn only a little ahead, so `jobs` can stop at a deadline.
        """
        waiting = iter(jobs)
        running: dict[Future[Any], J] = {}
        retries: set[Future[Any]] = set()
        while True:
            for job in islice(waiting, 3 * self._count - len(running)):
                running[self._pool.schedule(task, [job])] = job
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job = running.pop(future)
                # Killed from outside, as when memory runs short: that need not be this job's fault.
                was_killed = getattr(future.exception(), "exitcode", None) == -signal.SIGKILL
                if was_killed and future not in retries:
                    retry = self._pool.schedule(task, [job])
                    retries.add(retry)
                    running[retry] = job
                else:
                    yield job, _outcome(future)

    def run_one(self, task: Callable[[J], R], job: J) -> R | Crash:
        _, result = next(self.run(task, [job]))
        return result

    def close(self) -> None:
        self._pool.kill()


@contextmanager
def time_limit(seconds: int) -> Iterator[None]:
    """In a worker: have the kernel end the process after this long. Time asleep does not count."""
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)


def _die_with_parent() -> None:
    """Have this worker end when its parent does.

    On Linux a signal does that even if it is stuck in C code. Elsewhere its time limit ends such a worker.
    """
    signal_when_orphaned(signal.SIGKILL)
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_exit_after, args=[parent], daemon=True).start()


def _silence_output() -> None:
    """Discard this worker's output. Libraries print from C and from Python, into our results and progress bars."""
    devnull = os.open(os.devnull, os.O_WRONLY)
    os.dup2(devnull, 1)
    os.dup2(devnull, 2)


def _exit_after(parent: multiprocessing.process.BaseProcess) -> None:
    parent.join()
    os._exit(1)


def _start_worker() -> None:
    _die_with_parent()
    _silence_output()
    # A page is tens of thousands of small objects, and the collector would sweep them every 700.
    gc.set_threshold(50_000, 20, 20)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def _outcome(future: Future[R]) -> R | Crash:
    try:
        return future.result()
    except ProcessExpired as error:
        return Crash("it took too long" if error.exitcode == -signal.SIGALRM else "it crashed the reader")
    except BrokenExecutor as error:
        raise JarvisError("The worker processes stopped. Run the command again.") from error
    except Exception as error:  # Whatever a parser raises on one file must not stop the others.
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise
        if isinstance(error, JarvisError):
            return Crash(str(error).removesuffix("."))
        refusal = error.strerror if isinstance(error, OSError) else None
        return Crash(refusal.lower() if refusal else "the reader could not make sense of it", error)
