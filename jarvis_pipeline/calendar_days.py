"""Which day it is."""

import datetime


def today_in_utc() -> datetime.date:
    """The day as the feeds count it."""
    return datetime.datetime.now(datetime.UTC).date()


def today() -> datetime.date:
    """The day as the reader counts it."""
    return datetime.date.today()


def now_in_utc() -> str:
    """The present time in ISO form, to the second."""
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
