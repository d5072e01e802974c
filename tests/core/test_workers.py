import time
from contextlib import closing

import psutil
import pytest
from pebble.pool.process import WorkerManager

from jarvis_core.process.workers import Crash, Workers
from tests.support.processes import eventually

# Builtins serve as tasks, since a spawned worker cannot import a test.
CRASH = "__import__('os').abort()"
SLEEP = "__import__('time').sleep(3)"
PID = "__import__('os').getpid()"


@pytest.mark.parametrize(("count", "others"), [(1, []), (1, ["None"]), (2, [SLEEP])])
def test_a_worker_that_dies_before_its_messages_are_read_fails_its_last_job_alone(monkeypatch, count, others):
    receive = WorkerManager.receive

    def receive_late(*arguments):
        message = receive(*arguments)
        time.sleep(0.5)
        return message

    monkeypatch.setattr(WorkerManager, "receive", receive_late)
    with closing(Workers(count)) as workers:
        outcomes = dict(workers.run(eval, [*others, CRASH]))
    assert outcomes == {CRASH: Crash("it crashed the reader")} | dict.fromkeys(others)


def test_a_worker_that_is_killed_while_idle_is_replaced():
    with closing(Workers(1)) as workers:
        idle = psutil.Process(workers.run_one(eval, PID))
        known = set(psutil.Process().children())
        idle.kill()
        eventually(lambda: set(psutil.Process().children()) - known, 30)
        assert workers.run_one(eval, "6 * 7") == 42
