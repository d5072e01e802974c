"""The output of the feeds' assets: the papers that they gave, and how far each feed has been read."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from jarvis_core.home.files import read_json, write_json
from jarvis_core.home.paths import Home
from jarvis_pipeline.store.batches import Records
from jarvis_pipeline.store.keys import signature_of
from jarvis_pipeline.store.records import FeedPaper
from jarvis_pipeline.store.table_summary import TableSummary

FEED_TABLES = {
    "preprints": "One row per preprint in your categories on arXiv, bioRxiv and medRxiv, by the day of its submission.",
    "journal_articles": "One row per work of the journals in `digest.journals`, by the day that Crossref got it.",
    "pubmed_articles": "One row per PubMed record that matches `digest.pubmed_queries`, by the day of its entry.",
    "citing_works": "One row per work that OpenAlex knows to cite a public paper of yours, by its day of publication.",
    "rss_items": "One row per item that `digest.feeds` held when they were read, by its date or else that day.",
}
"""Each is an asset with this description, and a folder of `derived/`."""


@dataclass(frozen=True)
class DayRange:
    """A range of days that includes both of its ends."""

    first: datetime.date
    last: datetime.date

    def __iter__(self) -> Iterator[datetime.date]:
        return (self.first + datetime.timedelta(days=offset) for offset in range((self.last - self.first).days + 1))

    def halves(self) -> list["DayRange"]:
        middle = self.first + (self.last - self.first) // 2
        return [DayRange(self.first, middle), DayRange(middle + datetime.timedelta(days=1), self.last)]

    def covers(self, other: "DayRange") -> bool:
        return self.first <= other.first and other.last <= self.last


@dataclass
class FeedState:
    watermark: datetime.date
    """Everything that was announced by this day has been fetched."""
    short_on: list[datetime.date] = field(default_factory=list)
    """The days after the watermark for which the service returned fewer papers than it reported."""
    latest: str = ""
    """The day of the newest paper that the feed has returned."""
    fetched: list[str] = field(default_factory=list)
    """The ids of the papers that the last fetch returned."""
    remark: str | None = None
    failed: bool = False
    owed: list[DayRange] = field(default_factory=list)
    """Days that were asked for and could not be read, and that are older than catching up would go."""
    gap_until: datetime.date | None = None
    """For a feed with no history, the last day on which it had dropped every item that it was known to hold."""


class FeedTable:
    """One of `FEED_TABLES`."""

    def __init__(self, home: Home, table: str = "preprints") -> None:
        self.batches = Records(home.derived / table, FeedPaper, rows_per_group=1024)
        self._states = home.user / "digests" / "feeds.json"

    def all(self) -> dict[str, FeedPaper]:
        """The latest version of each paper, by its id."""
        versions = sorted(self.batches.stream(self.batches.keys()), key=lambda paper: paper.version)
        return {paper.id: paper for paper in versions}

    def find(self, paper_id: str) -> FeedPaper | None:
        keys = [key for key in self.batches.keys() if key.rpartition("v")[0] == paper_id]  # noqa: SIM118
        return max(self.batches.stream(keys), key=lambda paper: paper.version, default=None)

    def contents_by_day(self, days: Iterable[datetime.date]) -> dict[datetime.date, TableSummary]:
        keys_by_day = defaultdict(list)
        for key, day in sorted(self.batches.column("day").items()):
            keys_by_day[day].append(key)
        contents = {}
        for day in days:
            keys = keys_by_day[str(day)]
            contents[day] = TableSummary(FeedPaper, len(keys), signature_of(keys))
        return contents

    def states(self) -> dict[str, FeedState]:
        return read_json(self._states, dict[str, FeedState], {})

    def save_state(self, feed: str, state: FeedState) -> None:
        write_json(self._states, self.states() | {feed: state})


def all_fetched(home: Home) -> list[FeedPaper]:
    """The latest version of each paper in each table. A work that several kinds of feed gave comes several times."""
    return [paper for table in FEED_TABLES for paper in FeedTable(home, table).all().values()]


def find_fetched(home: Home, paper_id: str) -> FeedPaper | None:
    found = (FeedTable(home, table).find(paper_id) for table in FEED_TABLES)
    return next(filter(None, found), None)
