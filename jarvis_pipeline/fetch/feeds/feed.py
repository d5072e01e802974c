"""What every feed has."""

import datetime
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Self, TypeVar

import tenacity

from jarvis_core.errors import JarvisError
from jarvis_core.settings.model import Digest
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services import http
from jarvis_pipeline.fetch.services.records import as_record
from jarvis_pipeline.store.feed_tables import DayRange, FeedTable
from jarvis_pipeline.store.records import FeedPaper

T = TypeVar("T")
TRIES = 3


class IncompleteFeedError(JarvisError):
    """The service gave fewer papers than it said it had."""

    def __init__(self, received: int, total: int) -> None:
        super().__init__(f"it gave {received:,} of the {total:,} papers that it counted.")


@dataclass(frozen=True)
class Feed(ABC):
    """One thing to follow on one server: a category, a query, a journal or an address."""

    server: ClassVar[str]
    """The name that people know it by. It is stored with each paper."""
    table: ClassVar[str]
    """Which of `FEED_TABLES` its papers go to."""
    service: ClassVar[http.Service | None]
    overlap: ClassVar[datetime.timedelta] = datetime.timedelta(days=14)
    """How long after its date a paper may first appear. Each read goes back this far before the last one."""
    has_history: ClassVar[bool] = True
    """Whether it can be asked for past days. Otherwise it gives what it holds now."""
    may_be_empty: ClassVar[bool] = False
    """Whether it can rightly give nothing for days for which it once gave papers."""
    may_overstate: ClassVar[bool] = False
    """Whether the service can count papers that it never gives."""

    @classmethod
    @abstractmethod
    def configured(cls, settings: Digest) -> list[Self]:
        """The feeds of this server that the settings ask for."""

    @property
    @abstractmethod
    def name(self) -> str:
        """It is shown, and its state is stored, under this name."""

    @abstractmethod
    def pages(self, stage: StageContext, days: DayRange) -> Iterator[list[FeedPaper]]:
        """Raises, after the pages that did come, unless every paper that the service counted came."""

    @staticmethod
    def paper(stage: StageContext, fetched: FeedPaper, /) -> http.Paper:
        """What is added to the library for a paper of this server."""
        return as_record(fetched)

    def wants(self, paper: FeedPaper) -> bool:
        return True

    def stored(self, stage: StageContext, ids: list[str]) -> dict[str, FeedPaper]:
        """Those of these papers that an earlier read has stored, by id."""
        found = FeedTable(stage.home, self.table).batches.stream([f"{paper_id}v1" for paper_id in ids])
        return {paper.id: paper for paper in found}


def with_retries(read: Callable[[], T], is_lacking: Callable[[T], bool] = lambda _: False) -> T:
    """An empty or garbled reply is often a passing fault. `call_service` has already retried a busy service."""
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_result(is_lacking) | tenacity.retry_if_exception(is_worth_retrying),
        wait=tenacity.wait_exponential(http.RETRY_SECONDS / 3),
        stop=tenacity.stop_after_attempt(TRIES),
        retry_error_callback=lambda state: state.outcome and state.outcome.result(),
    )
    return retrying(read)


def is_worth_retrying(error: BaseException) -> bool:
    return isinstance(error, JarvisError) and not isinstance(error, http.RETRIED)
