"""When a digest is due. The answer comes from the digests that exist, so a missed slot is caught up once."""

import datetime

from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Digests
from jarvis_core.settings.model import Settings

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def cron(settings: Settings) -> str:
    # Cron counts the days of the week from Sunday.
    weekday = (_DAYS.index(settings.sync.digest_day) + 1) % 7
    return f"0 {settings.sync.digest_hour} * * {weekday}"


def last_slot(settings: Settings, now: datetime.datetime) -> datetime.datetime:
    """The latest scheduled time that is not after `now`, which is in the user's time zone."""
    day = now - datetime.timedelta(days=(now.weekday() - _DAYS.index(settings.sync.digest_day)) % 7)
    slot = day.replace(hour=settings.sync.digest_hour, minute=0, second=0, microsecond=0)
    return slot if slot <= now else slot - datetime.timedelta(days=7)


def is_due(home: Home, settings: Settings, now: datetime.datetime) -> bool:
    from jarvis_pipeline.fetch.feeds.registry import configured_feeds

    if not (settings.digest.enabled and configured_feeds(settings)):
        return False
    digests = Digests(home)
    names = digests.names()
    if not names:
        return True
    latest_day = names[0][:10]
    if latest_day < str(last_slot(settings, now).date()):
        return True
    # A laptop often wakes before its network does.
    return latest_day == str(now.date()) and digests.load(names[0]).fetched_nothing
