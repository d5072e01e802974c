"""The feed of works that cite the library's public papers, from OpenAlex."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

from jarvis_core.home.files import read_cached, write_json
from jarvis_core.model.identifiers import canonical_ids
from jarvis_core.privacy.gate import Gate
from jarvis_core.settings.model import Digest
from jarvis_core.snapshot.manifest import current_folder
from jarvis_core.snapshot.tables import Tables
from jarvis_pipeline import calendar_days
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.feeds.feed import Feed, IncompleteFeedError, with_retries
from jarvis_pipeline.fetch.services import openalex
from jarvis_pipeline.store.feed_tables import DayRange
from jarvis_pipeline.store.records import FeedPaper

MAX_CITATIONS = 2_000
"""Citing a paper that is cited more often than this, such as a standard method, says little of a work."""
# Asking by the day on which OpenAlex learnt of a work costs money, and it learns of many some weeks late.
_LATENESS = datetime.timedelta(days=30)
_RETRY_UNKNOWN = datetime.timedelta(days=30)


@dataclass(frozen=True)
class KnownWork:
    """What OpenAlex said of one of our identifiers."""

    day: datetime.date
    openalex_id: str | None
    citations: int = 0


@dataclass(frozen=True)
class CitingWorksFeed(Feed):
    server = "OpenAlex"
    table = "citing_works"
    service = openalex.SERVICE
    may_be_empty = True

    @classmethod
    def configured(cls, settings: Digest) -> list[Self]:
        return [cls()] if settings.citing_works else []

    @property
    def name(self) -> str:
        return "the works that cite yours"

    def pages(self, stage: StageContext, days: DayRange) -> Iterator[list[FeedPaper]]:
        followed = list(self._openalex_ids(stage, _public_identifiers(stage)).items())
        for start in range(0, len(followed), openalex.IDS_PER_FILTER):
            yield from _citing(stage, dict(followed[start : start + openalex.IDS_PER_FILTER]), days.first - _LATENESS)

    def _openalex_ids(self, stage: StageContext, identifiers: list[str]) -> dict[str, str]:
        """Our identifier for each OpenAlex id that is worth following."""
        path = stage.home.derived / self.table / "ids.json"
        known = read_cached(path, dict[str, KnownWork], {})
        today = calendar_days.today_in_utc()
        try:
            for identifier in identifiers:
                old = known.get(identifier)
                if old and (old.openalex_id or today - old.day < _RETRY_UNKNOWN):
                    continue
                work = with_retries(partial(openalex.find_work, stage, identifier))
                known[identifier] = KnownWork(today, work.id, work.citations) if work else KnownWork(today, None)
        finally:
            write_json(path, known)
        works = {identifier: known[identifier] for identifier in identifiers}
        return {
            work.openalex_id: identifier
            for identifier, work in works.items()
            if work.openalex_id and work.citations <= MAX_CITATIONS
        }


def _public_identifiers(stage: StageContext) -> list[str]:
    if not current_folder(stage.home):
        return []
    papers = Tables.current(stage.home).documents("kind = 'paper' AND NOT automatic")
    public = Gate(stage.home, stage.settings).public_documents(papers)
    return canonical_ids(*(identifier for paper in public for identifier in (paper.doi, paper.arxiv_id)))


def _citing(stage: StageContext, cited: dict[str, str], since: datetime.date) -> Iterator[list[FeedPaper]]:
    cursor: str | None = "*"
    used_cursors = set()
    received = total = 0
    while cursor and cursor not in used_cursors:
        used_cursors.add(cursor)
        page = with_retries(partial(openalex.citing_page, stage, cited, since, cursor))
        received += len(page.papers)
        total = page.total
        yield page.papers
        cursor = page.next_cursor if page.papers else None
    if received < total:
        raise IncompleteFeedError(received, total)
