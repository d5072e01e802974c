"""Measuring work by counting it, which gives the same answer on a busy machine."""

import sys


def lines_run(work):
    """How many lines of Python the work takes."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += event == "line"
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
    return count
