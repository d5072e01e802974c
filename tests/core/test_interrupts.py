import os
import signal
import threading

import duckdb
import pytest

from jarvis_core.process.interrupts import failures_after_ctrl_c_as_interrupts


@pytest.fixture(autouse=True)
def _interruptible():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def test_ctrl_c_during_a_query_is_an_interrupt_and_not_a_failure():
    def query_until_interrupted():
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        duckdb.connect().execute("SELECT sum(hash(n)) FROM range(1e13::BIGINT) numbers(n)").fetchall()

    with pytest.raises(KeyboardInterrupt), failures_after_ctrl_c_as_interrupts():
        query_until_interrupted()


def test_a_failure_without_ctrl_c_stays_a_failure():
    with pytest.raises(duckdb.ParserException), failures_after_ctrl_c_as_interrupts():
        duckdb.connect().execute("SELEKT")
