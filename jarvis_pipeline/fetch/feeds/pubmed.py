"""The feed of a PubMed query."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from jarvis_core.errors import JarvisError
from jarvis_core.lists import distinct
from jarvis_core.settings.model import Digest
from jarvis_core.text.strings import one_line
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.feeds.feed import Feed, IncompleteFeedError, with_retries
from jarvis_pipeline.fetch.services import pubmed
from jarvis_pipeline.store.feed_tables import DayRange
from jarvis_pipeline.store.records import FeedPaper

# A record that is entered over a year after its publication gets a backdated `edat`, and keeps its true `crdt`.
_DATE_TYPES = ("edat", "crdt")
_STRAIGHT_QUOTES = str.maketrans("“”„", '"""')


@dataclass(frozen=True)
class _Hits:
    """The PMIDs that one search gave, and how many it counted."""

    search: pubmed.Search
    pmids: list[str]
    total: int


@dataclass(frozen=True)
class PubmedFeed(Feed):
    server = "PubMed"
    table = "pubmed_articles"
    service = pubmed.SERVICE

    query: str

    @classmethod
    def configured(cls, settings: Digest) -> list[Self]:
        return [cls(one_line(typed).translate(_STRAIGHT_QUOTES)) for typed in settings.pubmed_queries if typed]

    @property
    def name(self) -> str:
        return f"PubMed “{self.query}”"

    def pages(self, stage: StageContext, days: DayRange) -> Iterator[list[FeedPaper]]:
        searches = (pubmed.Search(self.query, date_type, days.first, days.last) for date_type in _DATE_TYPES)
        windows = [hits for search in searches for hits in _hits(stage, search)]
        ids = distinct(f"pmid:{pmid}" for hits in windows for pmid in hits.pmids)
        stored = self.stored(stage, ids)
        yield list(stored.values())
        unknown = [paper_id.removeprefix("pmid:") for paper_id in ids if paper_id not in stored]
        received = len(stored)
        for start in range(0, len(unknown), pubmed.RECORDS_PER_CALL):
            records = _records(stage, unknown[start : start + pubmed.RECORDS_PER_CALL])
            received += len(records)
            yield records
        for hits in windows:
            _require_whole(hits)
        if received < len(ids):
            raise IncompleteFeedError(received, len(ids))


def _hits(stage: StageContext, search: pubmed.Search) -> Iterator[_Hits]:
    """Search in windows that are each small enough to be read to their end, where a day is."""
    page = with_retries(partial(pubmed.search_page, stage, search, 0))
    if page.total > pubmed.MAX_HITS and search.first < search.last:
        for half in DayRange(search.first, search.last).halves():
            yield from _hits(stage, replace(search, first=half.first, last=half.last))
        return
    pmids = list(page.pmids)
    total = page.total
    while len(pmids) < min(total, pubmed.MAX_HITS):
        page = with_retries(partial(pubmed.search_page, stage, search, len(pmids)), lambda page: not page.pmids)
        if not page.pmids:
            break
        pmids += page.pmids
        total = max(total, page.total)
    yield _Hits(search, distinct(pmids), total)


def _records(stage: StageContext, pmids: list[str]) -> list[FeedPaper]:
    return with_retries(partial(pubmed.records, stage, pmids), lambda records: len(records) < len(pmids))


def _require_whole(hits: _Hits) -> None:
    if hits.total > pubmed.MAX_HITS:
        raise JarvisError(
            f"it has {hits.total:,} records for {hits.search.first}, and PubMed gives only {pubmed.MAX_HITS:,}, "
            "so split the query into narrower ones."
        )
    if len(hits.pmids) < hits.total:
        raise IncompleteFeedError(len(hits.pmids), hits.total)
