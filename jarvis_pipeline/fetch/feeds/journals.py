"""The feed of a journal, from Crossref."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from jarvis_core.errors import JarvisError
from jarvis_core.settings.model import Digest
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.feeds.feed import TRIES, Feed, IncompleteFeedError, is_worth_retrying, with_retries
from jarvis_pipeline.fetch.services import crossref, europepmc
from jarvis_pipeline.fetch.services.crossref_lists import JournalPage, journal_page
from jarvis_pipeline.fetch.services.http import StatusError
from jarvis_pipeline.store.feed_tables import DayRange
from jarvis_pipeline.store.records import FeedPaper

_EXPIRED_CURSOR = 404


@dataclass(frozen=True)
class JournalFeed(Feed):
    server = "Crossref"
    table = "journal_articles"
    service = crossref.SERVICE

    issn: str

    @classmethod
    def configured(cls, settings: Digest) -> list[Self]:
        return [cls(issn) for issn in settings.journals]

    @property
    def name(self) -> str:
        return f"journal {self.issn}"

    def pages(self, stage: StageContext, days: DayRange) -> Iterator[list[FeedPaper]]:
        """Crossref's cursor can move on when a reply is lost, so days that come short are read from their start."""
        seen: set[str] = set()
        total = 0
        for _ in range(TRIES):
            for page in self._one_pass(stage, days):
                total = page.total
                unseen = [paper for paper in page.papers if paper.id not in seen]
                seen.update(paper.id for paper in unseen)
                yield self._with_abstracts(stage, unseen)
                if len(seen) >= total:
                    return
        raise IncompleteFeedError(len(seen), total)

    def _one_pass(self, stage: StageContext, days: DayRange) -> Iterator[JournalPage]:
        """The pages from the first, until one brings nothing new or the cursor is lost."""

        def first_page(issns: frozenset[str]) -> JournalPage:
            return with_retries(lambda: journal_page(stage, issns, days.first, days.last, "*"))

        issns = frozenset([self.issn])
        page = first_page(issns)
        # Some works are registered under only one of a journal's ISSNs.
        if page.issns != issns:
            issns = page.issns
            page = first_page(issns)
        yield page
        passed: set[str] = set()
        while page.next_cursor and any(paper.id not in passed for paper in page.papers):
            passed.update(paper.id for paper in page.papers)
            try:
                page = replace(journal_page(stage, issns, days.first, days.last, page.next_cursor), total=page.total)
            except JarvisError as error:
                if is_worth_retrying(error) or (isinstance(error, StatusError) and error.status == _EXPIRED_CURSOR):
                    return
                raise
            yield page

    def _with_abstracts(self, stage: StageContext, papers: list[FeedPaper]) -> list[FeedPaper]:
        """Many publishers give Crossref no abstract. Where Europe PMC has none either, the title is ranked."""
        stored = self.stored(stage, [paper.id for paper in papers])
        new = (paper for paper in papers if paper.id not in stored and not paper.is_notice)
        lacking = [paper.id for paper in new if not paper.metadata.abstract]
        failures = stage.session.failures
        if not lacking or europepmc.SERVICE.name in failures:
            return papers
        try:
            abstracts = europepmc.abstracts(stage, lacking)
        except JarvisError as error:
            failures[europepmc.SERVICE.name] = f"Europe PMC gave no abstracts, so some titles are ranked alone: {error}"
            return papers
        return [
            replace(paper, metadata=replace(paper.metadata, abstract=abstracts.get(paper.id, paper.metadata.abstract)))
            for paper in papers
        ]
