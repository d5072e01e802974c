"""The feed at the address of an RSS or Atom file."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from jarvis_core.errors import JarvisError
from jarvis_core.settings.model import Digest
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.feeds.feed import Feed, with_retries
from jarvis_pipeline.fetch.services.http import StatusError, call_service
from jarvis_pipeline.fetch.services.rss import parse_items
from jarvis_pipeline.store.feed_tables import DayRange
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import FeedPaper


@dataclass(frozen=True)
class RssFeed(Feed):
    server = "RSS"
    table = "rss_items"
    service = None
    has_history = False

    url: str

    @classmethod
    def configured(cls, settings: Digest) -> list[Self]:
        return [cls(url) for url in settings.feeds]

    @property
    def name(self) -> str:
        """A personal feed's query holds a token, so a hash stands for it."""
        address, _, query = self.url.partition("://")[2].partition("?")
        return f"{address}?… ({key_of(query)[:6]})" if query else address

    def pages(self, stage: StageContext, days: DayRange) -> Iterator[list[FeedPaper]]:
        try:
            yield with_retries(lambda: parse_items(call_service(stage.home, "rss", self.url, pause=0)))
        except StatusError as error:
            if error.status == 403:
                raise JarvisError("the site refuses programs (403), so follow the journal by its ISSN.") from error
            raise
