"""What every feed has, and reading one whole."""

import datetime
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Self

import tenacity

from jarvis_core.errors import JarvisError
from jarvis_core.settings.model import Digest
from jarvis_core.text.strings import words
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services import http
from jarvis_pipeline.store.preprints import DayRange
from jarvis_pipeline.store.records import FeedPage, Preprint

TRIES = 3


class IncompleteFeedError(JarvisError):
    """The service gave fewer papers than it said it had."""


@dataclass(frozen=True)
class Feed(ABC):
    """One category of one server, or its papers that have one of some keywords."""

    server: ClassVar[str]
    """The name that people know it by. It is stored with each preprint."""
    service: ClassVar[http.Service]
    overlap: ClassVar[datetime.timedelta]
    """How long after its date a paper may first appear. Each read goes back this far before the last one."""
    max_results: ClassVar[int | None] = None
    """The most papers that the service gives for one query. A longer range of days is read in halves."""

    category: str | None = None
    keywords: tuple[str, ...] = ()

    @classmethod
    @abstractmethod
    def configured(cls, settings: Digest) -> list[Self]:
        """The feeds of this server that the settings ask for."""

    @abstractmethod
    def page(self, stage: StageContext, days: DayRange, offset: int) -> FeedPage:
        """Ask the service once for the papers of these days, leaving out the first `offset`."""

    @staticmethod
    @abstractmethod
    def paper(stage: StageContext, preprint: Preprint) -> http.Paper:
        """What is added to the library for a preprint of this server."""

    @property
    def name(self) -> str:
        """Its state is stored under this name."""
        return f"{self.server} {self.category or 'keywords'}"

    def wants(self, preprint: Preprint) -> bool:
        """A keyword matches at the start of a word."""
        if not self.keywords:
            return True
        text = _spaced_words(preprint.text)
        return any(_spaced_words(keyword) in text for keyword in self.keywords)

    def pages(self, stage: StageContext, days: DayRange) -> Iterator[list[Preprint]]:
        """Raises, after the pages that did come, unless every paper that the service counted came."""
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
            raise IncompleteFeedError(f"it gave {received:,} of the {total:,} papers that it counted.")

    def _page_with_retries(self, stage: StageContext, days: DayRange, offset: int, seen: set[str]) -> FeedPage:
        """An empty or garbled reply is often a passing fault. `call_service` has already retried a busy service."""
        has_nothing_new = tenacity.retry_if_result(lambda page: not _unseen(page, seen))
        retrying = tenacity.Retrying(
            retry=has_nothing_new | tenacity.retry_if_exception(_is_worth_retrying),
            wait=tenacity.wait_exponential(http.RETRY_SECONDS / 3),
            stop=tenacity.stop_after_attempt(TRIES),
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )
        return retrying(self.page, stage, days, offset)


def _unseen(page: FeedPage, seen: set[str]) -> list[str]:
    return [preprint.versioned_id for preprint in page.preprints if preprint.versioned_id not in seen]


def _is_worth_retrying(error: BaseException) -> bool:
    return isinstance(error, JarvisError) and not isinstance(error, http.RETRIED)


def _spaced_words(text: str) -> str:
    return " " + " ".join(words(text))
