"""Locks between processes. They are the kernel's, so they end with their process however it dies."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from jarvis_core.home import Home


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


def is_held(home: Home, name: str) -> bool:
    try:
        with lock(home, name).acquire(timeout=0):
            return False
    except Timeout:
        return True
