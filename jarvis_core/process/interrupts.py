"""How a process learns that it should stop: from Ctrl-C, or from the end of its parent."""

import ctypes
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_PR_SET_PDEATHSIG = 1


def signal_when_orphaned(number: int) -> None:
    """On Linux, have the kernel send this process the signal `number` when its parent dies."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, number)


def stop_with_parent(number: int) -> None:
    """For `preexec_fn`: let the child be interrupted, and have it get the signal `number` if its parent dies."""
    # A shell starts a background job with SIGINT ignored, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal_when_orphaned(number)


@contextmanager
def failures_after_ctrl_c_as_interrupts() -> Iterator[None]:
    """An interrupt that lands in DuckDB, SQLAlchemy or a lock can come out as any error. It is still an interrupt.

    Dagster replaces the signal's handler, so the signal is noted where Python notes it, whoever handles it.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    reader, writer = socket.socketpair()
    with reader, writer:
        reader.setblocking(False)
        writer.setblocking(False)
        previous = signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
        try:
            yield
        except Exception:
            with suppress(BlockingIOError):
                if signal.SIGINT in reader.recv(4096):
                    raise KeyboardInterrupt from None
            raise
        finally:
            signal.set_wakeup_fd(previous)
