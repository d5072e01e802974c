"""Reading the `Retry-After` header, by which a busy server says when to come back."""

import datetime
import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

LONGEST_WAIT_SECONDS = 60
"""Someone is waiting for the command, so a server that asks for more is not tried again."""


def seconds_to_wait(headers: Mapping[str, str]) -> float | None:
    """The wait that a reply asks for, in seconds or as a date. None if it asks for none that makes sense."""
    value = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"\d{1,12}(\.\d+)?", value):
        return float(value)
    end = _timestamp(value)
    if end is None:
        return None
    # The date is on the server's clock, which ours may not agree with.
    now = _timestamp(headers.get("Date", "")) or time.time()
    return max(0, end - now)


def when_to_try_again(wait: float | None) -> str:
    """The sentence that ends the message about a server that stayed busy."""
    if wait is None or wait <= LONGEST_WAIT_SECONDS:
        return "Try again later."
    minutes = math.ceil(wait / 60)
    if minutes < 120:
        return f"Try again in {minutes} minutes."
    return f"Try again in {math.ceil(minutes / 60):,} hours."


def _timestamp(date: str) -> float | None:
    try:
        moment = parsedate_to_datetime(date)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp()
