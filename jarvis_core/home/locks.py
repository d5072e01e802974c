"""Locks between processes. They are the kernel's, so they end with their process however it dies."""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from jarvis_core.home.paths import Home


def lock(home: Home, name: str) -> FileLock:
    return FileLock(home.create().locks / name)


@contextmanager
def writing(home: Home) -> Iterator[None]:
    """One writer at a time. A waiter holds the gate, so a writer that lets go cannot come back ahead of it."""
    writer = lock(home, "writer")
    with lock(home, "gate"):
        writer.acquire()
    try:
        yield
    finally:
        writer.release()


@contextmanager
def try_lock(home: Home, name: str) -> Iterator[bool]:
    """Hold the lock if it is free, without waiting for its holder. Gives whether it was free."""
    with ExitStack() as held:
        with _no_probes(home):
            taken = _take(held, lock(home, name))
        yield taken


def is_held(home: Home, name: str) -> bool:
    with _no_probes(home), ExitStack() as held:
        return not _take(held, lock(home, name))


def _take(held: ExitStack, wanted: FileLock) -> bool:
    try:
        held.enter_context(wanted.acquire(timeout=0))
    except Timeout:
        return False
    return True


@contextmanager
def _no_probes(home: Home) -> Iterator[None]:
    """A lock can be tested only by taking it, so probes take turns, and nobody mistakes a probe for a holder."""
    # The kernel wakes a waiter at once, where filelock would poll.
    with (home.create().locks / "probe").open("ab") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        try:
            yield
        finally:
            # Closing is not enough if another thread has just forked.
            fcntl.flock(turn, fcntl.LOCK_UN)
