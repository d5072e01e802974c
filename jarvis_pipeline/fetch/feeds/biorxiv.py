"""The feeds of bioRxiv and medRxiv, which share one API."""

import datetime
from collections.abc import Sequence
from typing import Self

from jarvis_core.settings.model import Digest
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.feeds.preprint_feed import PreprintFeed
from jarvis_pipeline.fetch.services import biorxiv
from jarvis_pipeline.store.feed_tables import DayRange
from jarvis_pipeline.store.records import FeedPage


class BiorxivFeed(PreprintFeed):
    server = "bioRxiv"
    service = biorxiv.SERVICE
    overlap = datetime.timedelta(days=7)
    paper = staticmethod(biorxiv.as_paper)

    @classmethod
    def configured(cls, settings: Digest) -> list[Self]:
        return cls._feeds_for(settings.biorxiv_categories, settings.biorxiv_keywords)

    def page(self, stage: StageContext, days: DayRange, offset: int) -> FeedPage:
        return biorxiv.biorxiv_page(stage, self.server, self.category, days.first, days.last, offset)

    @classmethod
    def _feeds_for(cls, categories: Sequence[str], keywords: Sequence[str]) -> list[Self]:
        """The API has no search, so the keywords make one feed that reads every category."""
        feeds = [cls(" ".join(typed.lower().replace("_", " ").split())) for typed in categories]
        if keywords:
            feeds.append(cls(keywords=tuple(keywords)))
        return feeds


class MedrxivFeed(BiorxivFeed):
    server = "medRxiv"

    @classmethod
    def configured(cls, settings: Digest) -> list[Self]:
        return cls._feeds_for(settings.medrxiv_categories, settings.medrxiv_keywords)
