"""The feed of an arXiv category."""

import datetime
import re
from typing import Self

from jarvis_core.settings.model import Digest
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.feeds.preprint_feed import PreprintFeed
from jarvis_pipeline.fetch.services import arxiv
from jarvis_pipeline.store.feed_tables import DayRange
from jarvis_pipeline.store.records import FeedPage

_ARCHIVES_WITH_SUBJECTS = (
    "astro-ph", "cond-mat", "cs", "econ", "eess", "math", "nlin", "physics", "q-bio", "q-fin", "stat",
)  # fmt: skip
_TWO_LETTER_SUBJECT = re.compile(r"(?<=\.)[a-z]{2}$")


class ArxivFeed(PreprintFeed):
    server = "arXiv"
    service = arxiv.SERVICE
    # arXiv dates a paper by its submission, and weekends, holidays and moderators delay its announcement.
    overlap = datetime.timedelta(days=14)
    max_results = 10_000
    paper = staticmethod(arxiv.as_paper)

    @classmethod
    def configured(cls, settings: Digest) -> list[Self]:
        return [cls(_category(typed)) for typed in settings.arxiv_categories]

    def page(self, stage: StageContext, days: DayRange, offset: int) -> FeedPage:
        return arxiv.arxiv_page(stage, self.category or "", days.first, days.last, offset)


def _category(typed: str) -> str:
    """`CS.lg` is `cs.LG`, and `cs` is all of its subjects."""
    name = typed.lower()
    if name in _ARCHIVES_WITH_SUBJECTS:
        return f"{name}.*"
    return _TWO_LETTER_SUBJECT.sub(lambda subject: subject[0].upper(), name)
