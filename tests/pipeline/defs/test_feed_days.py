"""A day of `preprints` is green only when every feed has given it."""

import datetime

import pytest

from jarvis_core.model.digests import Digests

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
