"""A day of a feed's asset is green only when every feed of that kind has given it."""

import datetime

import dagster as dg
import pytest

from jarvis_core.model.digests import Digests
from jarvis_pipeline.defs.digest.schedules import rss_feeds
from jarvis_pipeline.store.feed_tables import FeedTable
from tests.support.works import rss

DAY = datetime.timedelta(days=1)
DOWN = [503] * 4


@pytest.fixture
def reader(shelf):
    shelf.set("arxiv_categories", "cs.LG")
    shelf.set("biorxiv_categories", "cell biology")
    return shelf


def test_a_failed_day_is_red_and_the_next_digest_fetches_it_however_old(reader, feeds, ui):
    old, day = feeds.post("Old", ago=180), feeds.today - 180 * DAY
    feeds.faults["arxiv"] = list(DOWN)
    assert not ui.materialise("preprints", partition_key=str(day)).success
    assert ui.day(day) == "FAILED"
    assert [paper.id for paper in reader.digest(feeds.today).papers] == [old]
    assert ui.day(day) == "MATERIALIZED"
    feeds.asked.clear()
    reader.digest(feeds.today)
    assert [address for address in feeds.asked if f"{day:%Y%m%d}" in address] == []


def test_the_digest_is_written_from_the_other_feeds_and_the_failed_days_are_red(reader, feeds, ui):
    cells = feeds.post("Cells", server="biorxiv")
    feeds.faults["arxiv"] = list(DOWN)
    assert [paper.id for paper in reader.digest(feeds.today).papers] == [cells]
    assert ui.day(feeds.today) == "FAILED"
    assert ui.day(feeds.today - 3 * DAY) == "FAILED"
    reader.digest(feeds.today)
    assert ui.day(feeds.today) == "MATERIALIZED"


def test_a_digest_launched_from_the_ui_catches_up(reader, feeds, ui):
    posted = {feeds.post("Last week", ago=6), feeds.post("Today")}
    assert ui.launch("weekly_digest", partition_key=str(feeds.today)).success
    assert {paper.id for paper in Digests(reader.home).latest().papers} == posted


def test_a_day_reports_its_new_papers_and_a_version_of_its_own(reader, feeds, ui):
    def fetched():
        ui.materialise("preprints", partition_key=str(feeds.today))
        return ui.data_versions(["preprints"])

    feeds.post("First")
    first = fetched()
    assert reader.reported("preprints", "new") == 1
    assert reader.reported("preprints", "dagster/row_count") == 1
    assert fetched() == first
    assert reader.reported("preprints", "new") == 0
    feeds.post("Second")
    assert fetched() != first


def test_a_failing_kind_of_feed_turns_only_its_own_days_red(shelf, literature, ui):
    shelf.set("pubmed_queries", "malaria")
    shelf.set("journals", "2050-084X")
    literature.publish("In both")
    literature.service_faults["esearch"] = list(DOWN)
    shelf.digest(literature.today)
    assert ui.day(literature.today, "pubmed_articles") == "FAILED"
    assert ui.day(literature.today, "journal_articles") == "MATERIALIZED"
    assert ui.day(literature.today, "rss_items") is None
    assert ui.materialise("pubmed_articles", partition_key=str(literature.today)).success
    assert ui.day(literature.today, "pubmed_articles") == "MATERIALIZED"


def test_rss_feeds_are_polled_between_digests_once_the_digest_is_on(shelf, literature, ui):
    shelf.set("feeds", literature.host("/toc.xml", rss([{"title": "News", "guid": "1"}])))
    assert isinstance(rss_feeds(), dg.SkipReason)
    shelf.set("digest.enabled", "true")
    assert ui.launch("poll_rss", partition_key=rss_feeds().partition_key).success
    assert [paper.title for paper in FeedTable(shelf.home, "rss_items").all().values()] == ["News"]
