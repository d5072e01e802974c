"""The `preprints` stage. Each feed has a watermark of its own, which only a whole read moves."""

import datetime
from dataclasses import dataclass, replace

from jarvis_core.errors import JarvisError
from jarvis_core.home.locks import lock
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.feeds import Feed, ShortError, require_feeds
from jarvis_pipeline.store.preprints import FeedState, Preprints

MAX_DAYS = 366
# bioRxiv can overstate its total for good. Days that came short this often, on different days, count as read.
SHORT_READS = 3
_AGAIN = "The next digest asks for these days again."


@dataclass(frozen=True)
class PreprintsReport:
    fetched: int
    stored: int
    failed: list[tuple[str, str]]


def first_day(stage: StageContext, today: datetime.date) -> datetime.date:
    """The earliest day that catching up will read."""
    states = Preprints(stage.home).states()
    return min(_start(feed, states.get(feed.name, FeedState(today)), today) for feed in require_feeds(stage.settings))


def fetch_preprints(stage: StageContext, last: datetime.date, first: datetime.date | None = None) -> PreprintsReport:
    """Read from `first`, or from each feed's watermark. `last` is today, except in a backfill."""
    store, states = Preprints(stage.home), {}
    with lock(stage.home, "preprints"):
        stored = store.batches.keys()
        before = len(stored)
        for feed in require_feeds(stage.settings):
            state = store.states().get(feed.name) or FeedState(max(last, today()) if first else last)
            # Saved now, so that a first read that fails or is killed is not skipped later.
            store.save_state(feed.name, state)
            states[feed.name] = _read(stage, feed, state, first or _start(feed, state, last), last, stored)
            store.save_state(feed.name, states[feed.name])
    fetched = {one for state in states.values() for one in state.fetched}
    failed = [(name, state.remark or "") for name, state in states.items() if state.failed]
    return PreprintsReport(len(fetched), len(stored) - before, failed)


def today() -> datetime.date:
    """In UTC, as arXiv counts."""
    return datetime.datetime.now(datetime.UTC).date()


def _start(feed: Feed, state: FeedState, last: datetime.date) -> datetime.date:
    return max(min(state.watermark, last) - feed.overlap, last - datetime.timedelta(days=MAX_DAYS))


def _read(
    stage: StageContext, feed: Feed, old: FeedState, first: datetime.date, last: datetime.date, stored: set[str]
) -> FeedState:
    state, rows = replace(old, fetched=[], remark=None, failed=False), 0
    leaves_no_gap = first <= _start(feed, old, last) and last > old.watermark
    try:
        for page in feed.pages(stage, first, last):
            wanted = {f"{one.id}v{one.version}": one for one in page if feed.wants(one)}
            with Preprints(stage.home).batches.adding() as new:
                new += [replace(one, key=key) for key, one in wanted.items() if key not in stored]
            stored |= wanted.keys()
            state.fetched += [one.id for one in wanted.values()]
            state.latest = max(state.latest, *(one.day for one in page))
            rows += len(page)
            stage.session.progress("preprints", len(page), 0)
    except JarvisError as error:
        reason = str(error).partition(". ")[0].rstrip(".")
        state.failed, state.remark = True, f"Could not fetch {'all of ' * bool(rows)}{feed.name}: {reason}. {_AGAIN}"
        if isinstance(error, ShortError) and rows and leaves_no_gap:
            state.short_on = sorted({*old.short_on, last})
            if len(state.short_on) >= SHORT_READS:
                state.watermark = state.short_on.pop(0)
        return state
    if not rows and first.isoformat() <= old.latest <= last.isoformat():
        state.failed = True
        state.remark = f"Could not fetch {feed.name}: it gave nothing for days that had papers before. {_AGAIN}"
    elif not rows:
        state.remark = f"Nothing announced in {feed.name} since {first}. If that is odd, check its spelling."
    elif leaves_no_gap:
        state.watermark, state.short_on = last, []
    return state
