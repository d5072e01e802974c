"""pebble's process pool, mended where a worker dies or is stuck. All that relies on pebble's internals is here."""

import multiprocessing
import threading
import time
from collections.abc import Callable
from typing import Any

from pebble import ProcessPool
from pebble.pool.base_pool import Task
from pebble.pool.process import PoolManager

_CATCH_UP_SECONDS = 60
"""A worker that was killed halfway through a message leaves one that can never be read."""


class Pool(ProcessPool):
    def __init__(self, count: int, initializer: Callable[[], None]) -> None:
        context: Any = multiprocessing.get_context("spawn")
        super().__init__(count, initializer=initializer, context=context)
        self._pool_manager = _PatientManager(self._context, context)

    def kill(self) -> None:
        self.stop()  # type: ignore[no-untyped-call]
        # A worker stuck in C code never gets to handle pebble's SIGTERM.
        for worker in list(self._pool_manager.worker_manager.workers.values()):
            worker.kill()
        self.join()


class _PatientManager(PoolManager):
    """One of pebble's threads reads the workers' messages, and another notices their deaths.

    If the second is ahead, pebble blames the wrong task or none, and the right one never finishes.
    """

    _caught_up: threading.Event | None = None

    def process_next_message(self, timeout: float) -> None:
        channel: Any = self.worker_manager.pool_channel
        if (caught_up := self._caught_up) and not channel.poll(0):
            caught_up.set()
        super().process_next_message(timeout)

    def find_expired_task(self, worker_id: int) -> Task:
        self._wait_for_messages()
        if not self.task_manager.tasks:
            # pebble would give up the whole pool for the death of an idle worker.
            raise LookupError(worker_id)
        return super().find_expired_task(worker_id)

    def _wait_for_messages(self) -> None:
        caught_up = self._caught_up = threading.Event()
        deadline = time.monotonic() + _CATCH_UP_SECONDS
        while self.context.alive and not caught_up.is_set() and time.monotonic() < deadline:
            caught_up.wait(0.1)
        self._caught_up = None
