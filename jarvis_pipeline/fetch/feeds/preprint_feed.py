"""A preprint server's feed, which is paged by offset."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from jarvis_core.text.strings import words
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.feeds.feed import Feed, IncompleteFeedError, with_retries
from jarvis_pipeline.store.feed_tables import DayRange
from jarvis_pipeline.store.records import FeedPage, FeedPaper


@dataclass(frozen=True)
class PreprintFeed(Feed):
    """One category of one server, or its papers that have one of some keywords."""

    table = "preprints"
    may_overstate = True
    max_results: ClassVar[int | None] = None
    """The most papers that the service gives for one query. A longer range of days is read in halves."""

    category: str | None = None
    keywords: tuple[str, ...] = ()

    @abstractmethod
    def page(self, stage: StageContext, days: DayRange, offset: int) -> FeedPage:
        """Ask the service once for the papers of these days, leaving out the first `offset`."""

    @property
    def name(self) -> str:
        return f"{self.server} {self.category or 'keywords'}"

    def wants(self, paper: FeedPaper) -> bool:
        """A keyword matches at the start of a word."""
        if not self.keywords:
            return True
        text = _spaced_words(paper.text)
        return any(_spaced_words(keyword) in text for keyword in self.keywords)

    def pages(self, stage: StageContext, days: DayRange) -> Iterator[list[FeedPaper]]:
        seen: set[str] = set()
        offset = total = received = 0
        while not offset or offset < total:
            page = self._page_with_retries(stage, days, offset, seen)
            total = max(total, page.total)
            if self.max_results and total > self.max_results and days.first < days.last:
                for half in days.halves():
                    yield from self.pages(stage, half)
                return
            unseen = _unseen(page, seen)
            if not unseen:
                break
            yield page.preprints
            received += len(unseen)
            seen.update(unseen)
            # Services have changed their page size before, so advance by the rows received.
            offset += len(page.preprints)
        if received < total:
            raise IncompleteFeedError(received, total)

    def _page_with_retries(self, stage: StageContext, days: DayRange, offset: int, seen: set[str]) -> FeedPage:
        return with_retries(lambda: self.page(stage, days, offset), lambda page: not _unseen(page, seen))


def _unseen(page: FeedPage, seen: set[str]) -> list[str]:
    return [preprint.versioned_id for preprint in page.preprints if preprint.versioned_id not in seen]


def _spaced_words(text: str) -> str:
    return " " + " ".join(words(text))
