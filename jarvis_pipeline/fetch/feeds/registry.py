"""Every kind of feed. Fetching, the digest's coverage lines, adding a pick and `doctor` all go by this list."""

from jarvis_core.errors import UsageError
from jarvis_core.lists import distinct
from jarvis_core.settings.model import Settings
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.feeds import arxiv, biorxiv, citing_works, journals, pubmed, rss
from jarvis_pipeline.fetch.feeds.feed import Feed
from jarvis_pipeline.fetch.services.http import Paper
from jarvis_pipeline.store.records import FeedPaper

FEED_TYPES: tuple[type[Feed], ...] = (
    arxiv.ArxivFeed,
    biorxiv.BiorxivFeed,
    biorxiv.MedrxivFeed,
    pubmed.PubmedFeed,
    journals.JournalFeed,
    rss.RssFeed,
    citing_works.CitingWorksFeed,
)


def configured_feeds(settings: Settings) -> list[Feed]:
    return distinct(feed for feed_type in FEED_TYPES for feed in feed_type.configured(settings.digest))


def require_feeds(settings: Settings) -> list[Feed]:
    if feeds := configured_feeds(settings):
        return feeds
    raise UsageError("The digest has no source. Name one, as in `jarvis config set arxiv_categories cs.LG`.")


def paper_of(stage: StageContext, paper: FeedPaper) -> Paper:
    feed_type = next(feed_type for feed_type in FEED_TYPES if feed_type.server == paper.server)
    return feed_type.paper(stage, paper)
