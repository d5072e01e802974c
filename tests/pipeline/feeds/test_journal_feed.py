import json

import pytest

from jarvis_core.errors import JarvisError
from jarvis_core.settings.loading import load_settings
from jarvis_pipeline.fetch.feeds.stage import fetch_feeds
from jarvis_pipeline.fetch.services import crossref_lists, europepmc, openalex
from jarvis_pipeline.store.feed_tables import FeedTable
from tests.support.literature import Sent


@pytest.fixture
def reader(shelf):
    shelf.set("journals", "2050-084X")
    return shelf


def fetch(reader):
    return fetch_feeds(reader.stage(), table="journal_articles")


def stored(reader):
    return FeedTable(reader.home, "journal_articles").all()


@pytest.mark.parametrize(
    "faults",
    [[], [None, 429, 503], [None, None, 404], [Sent("<html>Busy"), None, Sent('{"message": {"ite')]],
    ids=["sound", "a lost page", "an expired cursor", "garbled pages"],
)
def test_every_work_arrives_through_the_cursor(reader, literature, faults):
    works = [literature.publish(f"Paper {number}", ago=number % 5) for number in range(900)]
    literature.service_faults["journal"] = faults
    assert fetch(reader).failures == []
    assert set(stored(reader)) == {work.doi for work in works}


def test_a_page_that_is_lost_every_time_is_a_failure(reader, literature, monkeypatch):
    monkeypatch.setattr(crossref_lists, "PAGE_SIZE", 2)
    for number in range(4):
        literature.publish(f"Paper {number}")
    literature.service_faults["journal"] = [None, 503, None] * 3
    (failure,) = fetch(reader).failures
    assert "Could not fetch all of journal 2050-084X: it gave 2 of the 4 papers" in failure


def test_works_under_the_journals_other_issn_are_found(reader, literature):
    both = literature.publish("In print and online", issns=("2050-084X", "0036-8075"))
    other = literature.publish("In print only", issns=("0036-8075",))
    literature.publish("Elsewhere", issns=("0027-8424",))
    fetch(reader)
    assert set(stored(reader)) == {both.doi, other.doi}


def test_a_missing_abstract_comes_from_europe_pmc_and_is_asked_for_once(reader, literature):
    works = [literature.publish(f"Paper {n}", f"Abstract {n}.", crossref_has_abstract=False) for n in range(30)]
    fetch(reader)
    fetch(reader)
    assert [stored(reader)[work.doi].metadata.abstract for work in works] == [work.abstract for work in works]
    assert len(literature.calls_to("europepmc")) == 2


def test_an_error_of_europe_pmc_loses_no_paper(reader, literature, corpus):
    work = literature.publish("Only a title", crossref_has_abstract=False)
    error = (corpus / "feeds" / "europepmc" / "search-error-in-200.json").read_bytes()
    literature.service_faults["europepmc"] = [Sent(error)]
    assert fetch(reader).failures == []
    assert list(stored(reader)) == [work.doi]
    assert "Europe PMC says" in reader.session.failures["Europe PMC"]


@pytest.mark.parametrize("typed", ["2050-084x", "2050084X", "ISSN: 2050–084X", "eISSN 2050-084X"])
def test_an_issn_is_read_as_people_type_it(shelf, typed):
    shelf.set("journals", typed)
    assert load_settings(shelf.home).digest.journals == ("2050-084X",)


@pytest.mark.parametrize(("typed", "cause"), [("eLife", "ISSN, such as"), ("2050-0841", "wrong check digit")])
def test_what_is_no_issn_is_refused(shelf, typed, cause):
    with pytest.raises(JarvisError, match=cause):
        shelf.set("journals", typed)


def test_recorded_crossref_pages_are_read(corpus):
    paths = sorted((corpus / "feeds" / "crossref").glob("works-cursor-page*.json"))
    pages = [crossref_lists.parse_journal_page(path.read_bytes(), frozenset(["2050-084X"])) for path in paths]
    assert [len(page.papers) for page in pages] == [5, 5]
    assert pages[0].total == 138_567
    assert pages[0].issns == {"2050-084X"}
    assert all(paper.metadata.title or paper.is_notice for page in pages for paper in page.papers)
    assert any(paper.cites for paper in pages[0].papers)


def test_a_recorded_europe_pmc_result_is_read(corpus):
    reply = json.loads((corpus / "feeds" / "europepmc" / "search-core-first-page.json").read_text())
    metadata = europepmc.result_metadata(reply["resultList"]["result"][0])
    assert metadata.title.endswith("following radiotherapy")
    assert metadata.authors[0] == "Jonathan D Schoenfeld"
    assert metadata.field_value("pages") == "2603-2604"


def test_a_recorded_openalex_work_is_read(corpus):
    work = json.loads((corpus / "feeds" / "openalex" / "work-by-doi.json").read_text())
    paper = openalex.parse_work(work, {"W1490897467": "10.5555/mine"})
    assert paper.id == "10.1073/pnas.1414271111"
    assert paper.metadata.authors[0] == "Eleftherios Makris"
    assert paper.cites == ["10.5555/mine"]
    assert paper.same_as[0].startswith("pmid:")
