"""The feeds that the settings name, and reading one whole."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass

import tenacity

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.lists import distinct
from jarvis_core.settings.model import Settings
from jarvis_core.text.strings import words
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services import http
from jarvis_pipeline.fetch.services.arxiv import arxiv_page
from jarvis_pipeline.fetch.services.biorxiv import SERVERS, biorxiv_page
from jarvis_pipeline.store.records import FeedPage, Preprint

TRIES = 3
# arXiv fails beyond this many results.
MOST_RESULTS = 10_000
_DIVIDED = ("astro-ph", "cond-mat", "cs", "econ", "eess", "math", "nlin", "physics", "q-bio", "q-fin", "stat")
_SHORT_SUBJECTS = re.compile(r"(?<=\.)[a-z]{2}$")


class ShortError(JarvisError):
    """The service gave fewer papers than it said it had."""


@dataclass(frozen=True)
class Feed:
    server: str
    category: str | None = None
    keywords: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.server} {self.category or 'keywords'}"

    @property
    def overlap(self) -> datetime.timedelta:
        """arXiv dates a paper by its submission, and weekends, holidays and moderators delay its announcement."""
        return datetime.timedelta(days=14 if self.server == "arXiv" else 7)

    def wants(self, preprint: Preprint) -> bool:
        text = f" {' '.join(words(preprint.text))}" if self.keywords else ""
        return not self.keywords or any(f" {' '.join(words(keyword))}" in text for keyword in self.keywords)

    def pages(self, stage: StageContext, first: datetime.date, last: datetime.date) -> Iterator[list[Preprint]]:
        """Raises, after the pages that did come, unless every paper that the service counted came."""
        seen: set[tuple[str, int]] = set()
        offset = total = received = 0
        while not offset or offset < total:
            page = self._page(stage, first, last, offset, seen)
            total = max(total, page.total)
            if total > MOST_RESULTS and first < last and self.server == "arXiv":
                middle = first + (last - first) // 2
                yield from self.pages(stage, first, middle)
                yield from self.pages(stage, middle + datetime.timedelta(days=1), last)
                return
            if not (fresh := {(one.id, one.version) for one in page.preprints} - seen):
                break
            yield page.preprints
            received += sum((one.id, one.version) in fresh for one in page.preprints)
            seen |= fresh
            # Both services have changed their page size before, so advance by the rows received.
            offset += len(page.preprints)
        if received < total:
            raise ShortError(f"it gave {received:,} of the {total:,} papers that it counted.")

    def _page(
        self, stage: StageContext, first: datetime.date, last: datetime.date, offset: int, seen: set[tuple[str, int]]
    ) -> FeedPage:
        """An empty or garbled reply is often a passing fault. `call_service` has already retried a busy service."""

        def fetch() -> FeedPage:
            if self.server == "arXiv":
                return arxiv_page(stage, self.category or "", first, last, offset)
            return biorxiv_page(stage, self.server, self.category, first, last, offset)

        return tenacity.Retrying(
            retry=tenacity.retry_if_result(lambda page: seen >= {(one.id, one.version) for one in page.preprints})
            | tenacity.retry_if_exception(lambda e: isinstance(e, JarvisError) and not isinstance(e, http.RETRIED)),
            wait=tenacity.wait_exponential(http.RETRY_SECONDS / 3),
            stop=tenacity.stop_after_attempt(TRIES),
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )(fetch)


def configured_feeds(settings: Settings) -> list[Feed]:
    digest = settings.digest
    feeds = [Feed("arXiv", _arxiv_category(typed)) for typed in digest.arxiv_categories]
    for server in SERVERS:
        categories, keywords = (getattr(digest, f"{server.lower()}_{key}") for key in ("categories", "keywords"))
        feeds += [Feed(server, " ".join(name.lower().replace("_", " ").split())) for name in categories]
        feeds += [Feed(server, keywords=keywords)] if keywords else []
    return distinct(feeds)


def require_feeds(settings: Settings) -> list[Feed]:
    if feeds := configured_feeds(settings):
        return feeds
    raise UsageError("The digest has no source. Name one, as in `jarvis-pipeline config set arxiv_categories cs.LG`.")


def _arxiv_category(typed: str) -> str:
    """`CS.lg` is `cs.LG`, and `cs` is all of its subjects."""
    return _SHORT_SUBJECTS.sub(lambda found: found[0].upper(), typed.lower()) + ".*" * (typed.lower() in _DIVIDED)
