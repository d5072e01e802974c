"""Stopping a turn from another thread."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
_POLL_SECONDS = 0.03


class Stopped(BaseException):
    """The person has stopped the turn.

    Like KeyboardInterrupt, it passes every handler that turns a failure into a message.
    """


class _UnawaitedExecutor(ThreadPoolExecutor):
    """asyncio looks a host's name up in a thread, which cannot be cancelled. A stop must not wait for it."""

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait=False, cancel_futures=True)


class Stop(threading.Event):
    """An event that another thread sets to cancel a turn. Its methods below then raise `Stopped`."""

    def check(self) -> None:
        if self.is_set():
            raise Stopped

    def sleep(self, seconds: float) -> None:
        self.wait(seconds)
        self.check()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Run `work` to its end, or until the stop is set.

        Calls to a model are coroutines so that a stop closes the connection, even while the server is silent.
        """

        async def run_until_stopped() -> T:
            asyncio.get_running_loop().set_default_executor(_UnawaitedExecutor())
            task = asyncio.ensure_future(work)
            while not task.done():
                self.check()
                await asyncio.wait([task], timeout=_POLL_SECONDS)
            return task.result()

        return asyncio.run(run_until_stopped())
