import os
import signal
import threading

import duckdb
import pytest

from jarvis_core.process.interrupts import failures_after_ctrl_c_as_interrupts
from jarvis_query import Library

ENDLESS = "SELECT sum(hash(n)) FROM range(1e13::BIGINT) numbers(n)"


def press_ctrl_c_soon():
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()


def test_ctrl_c_during_a_query_is_an_interrupt_and_not_a_failure():
    def query_until_interrupted():
        # If a second thread has taken the query, DuckDB waits for its end before it raises.
        connection = duckdb.connect(config={"threads": 1})
        press_ctrl_c_soon()
        connection.execute(ENDLESS).fetchall()

    with pytest.raises(KeyboardInterrupt), failures_after_ctrl_c_as_interrupts():
        query_until_interrupted()


def test_ctrl_c_ends_a_persons_endless_query_whichever_thread_has_it(bakery):
    library = Library(bakery.home)

    def query_until_interrupted():
        assert library.sql("SELECT 1 AS one") == [{"one": 1}]
        press_ctrl_c_soon()
        library.sql(ENDLESS)

    for _ in range(6):
        with pytest.raises(KeyboardInterrupt):
            query_until_interrupted()


def test_a_failure_without_ctrl_c_stays_a_failure():
    with pytest.raises(duckdb.ParserException), failures_after_ctrl_c_as_interrupts():
        duckdb.connect().execute("SELEKT")
