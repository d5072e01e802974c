"""The stage behind each of the feeds' assets. Each feed has a watermark of its own, which only a whole read moves."""

import datetime
from dataclasses import dataclass, field, replace

from jarvis_core.errors import JarvisError
from jarvis_core.home.locks import lock
from jarvis_pipeline import calendar_days
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.feeds.feed import Feed, IncompleteFeedError
from jarvis_pipeline.fetch.feeds.registry import configured_feeds, require_feeds
from jarvis_pipeline.store.feed_tables import DayRange, FeedState, FeedTable
from jarvis_pipeline.store.records import FeedPaper

MAX_DAYS = 366
# bioRxiv can overstate its total for good. Days that came short this often, on different days, count as read.
SHORT_READS = 3
_GAP_SHOWN = datetime.timedelta(days=7)
_AGAIN = "The next digest asks for these days again."


@dataclass
class FetchReport:
    fetched: set[str] = field(default_factory=set)
    """The ids of the papers that the feeds gave."""
    new: int = 0
    asked_days: set[datetime.date] = field(default_factory=set)
    failed_days: set[datetime.date] = field(default_factory=set)
    """The days for which some feed could not be read whole."""
    failures: list[str] = field(default_factory=list)


def first_day(stage: StageContext, today: datetime.date) -> datetime.date:
    """The earliest day that catching up will read, apart from days that are owed."""
    states = FeedTable(stage.home).states()
    return min(_start(feed, states.get(feed.name, FeedState(today)), today) for feed in require_feeds(stage.settings))


def fetch_feeds(stage: StageContext, days: DayRange | None = None, table: str = "preprints") -> FetchReport:
    """Read these days from the table's feeds. With none, catch up: read from each watermark on, and what is owed."""
    feeds = [feed for feed in configured_feeds(stage.settings) if feed.table == table]
    store = FeedTable(stage.home, table)
    report = FetchReport()
    today = calendar_days.today_in_utc()
    with lock(stage.home, "preprints"):
        stored = store.batches.keys()
        stored_before = len(stored)
        for feed in feeds:
            state = store.states().get(feed.name) or FeedState(today)
            # Saved now, so that a first read that fails or is killed is not skipped later.
            store.save_state(feed.name, state)
            wanted = [days] if days else [*state.owed, DayRange(_start(feed, state, today), today)]
            store.save_state(feed.name, _read_all(stage, feed, state, wanted, stored, report))
    report.new = len(stored) - stored_before
    return report


def _start(feed: Feed, state: FeedState, last: datetime.date) -> datetime.date:
    return max(min(state.watermark, last) - feed.overlap, last - datetime.timedelta(days=MAX_DAYS))


def _read_all(
    stage: StageContext, feed: Feed, state: FeedState, wanted: list[DayRange], stored: set[str], report: FetchReport
) -> FeedState:
    """Adds to `stored` and `report`, and returns the feed's new state."""
    fetched = []
    failure = None
    for days in wanted:
        state = _read(stage, feed, state, days, stored)
        state.owed = _owed_after(feed, state, days)
        fetched += state.fetched
        report.asked_days.update(days)
        if state.failed:
            failure = state.remark
            report.failed_days.update(days)
    report.fetched.update(fetched)
    if failure:
        report.failures.append(failure)
    return replace(state, fetched=fetched, failed=failure is not None, remark=failure or state.remark)


def _owed_after(feed: Feed, state: FeedState, days: DayRange) -> list[DayRange]:
    others = [owed for owed in state.owed if not days.covers(owed)]
    is_out_of_reach = days.first < state.watermark - feed.overlap
    return [*others, days] if state.failed and is_out_of_reach else others


def _read(stage: StageContext, feed: Feed, old: FeedState, days: DayRange, stored: set[str]) -> FeedState:
    """Store one feed's papers of these days, add their keys to `stored`, and return the feed's new state."""
    state = replace(old, fetched=[], remark=None, failed=False)
    rows = 0
    stored_before = len(stored)
    leaves_no_gap = days.first <= _start(feed, old, days.last) and days.last > old.watermark
    try:
        for page in filter(None, feed.pages(stage, days)):
            state.fetched += _store(stage, feed, page, stored)
            state.latest = max(state.latest, *(paper.day for paper in page))
            rows += len(page)
            stage.session.progress("feeds", len(page), 0)
    except JarvisError as error:
        reason = str(error).partition(". ")[0].rstrip(".")
        what = f"all of {feed.name}" if rows else feed.name
        state.failed = True
        state.remark = f"Could not fetch {what}: {reason}. {_AGAIN}"
        if feed.may_overstate and isinstance(error, IncompleteFeedError) and rows and leaves_no_gap:
            state.short_on = sorted({*old.short_on, days.last})
            if len(state.short_on) >= SHORT_READS:
                state.watermark = state.short_on.pop(0)
        return state
    if not feed.has_history:
        is_all_new = bool(state.fetched) and len(stored) - stored_before == len(set(state.fetched))
        return _after_poll(feed, state, has_turned_over=is_all_new and bool(old.latest))
    if not rows and not feed.may_be_empty and days.first.isoformat() <= old.latest <= days.last.isoformat():
        state.failed = True
        state.remark = f"Could not fetch {feed.name}: it gave nothing for days that had papers before. {_AGAIN}"
    elif not rows:
        hint = "" if feed.may_be_empty else " If that is odd, check its spelling."
        state.remark = f"Nothing announced in {feed.name} since {days.first}.{hint}"
    elif leaves_no_gap:
        state.watermark = days.last
        state.short_on = []
    return state


def _store(stage: StageContext, feed: Feed, page: list[FeedPaper], stored: set[str]) -> list[str]:
    """Store the papers of a page that the feed wants and `stored` lacks. Returns the ids of all that it wants."""
    wanted = {paper.versioned_id: paper for paper in page if feed.wants(paper)}
    with FeedTable(stage.home, feed.table).batches.adding() as new:
        new += [replace(paper, key=key) for key, paper in wanted.items() if key not in stored]
    stored.update(wanted)
    return [paper.id for paper in wanted.values()]


def _after_poll(feed: Feed, state: FeedState, *, has_turned_over: bool) -> FeedState:
    """A feed with no history that has only new items, after a day on which it was not read, may have dropped some."""
    today = calendar_days.today_in_utc()
    has_gap = has_turned_over and (today - state.watermark).days > 1
    gap_until = today if has_gap else state.gap_until
    remark = None if state.fetched else f"Nothing is listed in {feed.name}."
    if gap_until and today - gap_until < _GAP_SHOWN:
        remark = (
            f"{feed.name} may have dropped papers unseen: on {gap_until} it had none of the items of the read before. "
            "A journal that is followed by its ISSN is asked for every day that was missed."
        )
    return replace(state, watermark=today, gap_until=gap_until, remark=remark)
