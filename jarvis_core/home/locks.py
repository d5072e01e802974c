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
    """Wait for the library's one writer lock, and hold it.

    A waiter holds the `gate` lock meanwhile, so a writer that lets go cannot come back ahead of it.
    """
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
        with _probing_alone(home):
            taken = _acquire_if_free(held, lock(home, name))
        yield taken


def is_held(home: Home, name: str) -> bool:
    with _probing_alone(home), ExitStack() as held:
        return not _acquire_if_free(held, lock(home, name))


def _acquire_if_free(held: ExitStack, wanted: FileLock) -> bool:
    try:
        held.enter_context(wanted.acquire(timeout=0))
    except Timeout:
        return False
    return True


@contextmanager
def _probing_alone(home: Home) -> Iterator[None]:
    """Keep other processes from probing a lock meanwhile.

    A lock can be tested only by taking it, so without this one probe could be mistaken for a holder.
    """
    # The kernel wakes a waiter at once, where filelock would poll.
    with (home.create().locks / "probe").open("ab") as probe_lock:
        fcntl.flock(probe_lock, fcntl.LOCK_EX)
        try:
            yield
        finally:
            # Closing is not enough if another thread has just forked.
            fcntl.flock(probe_lock, fcntl.LOCK_UN)
