import datetime
import json

import pytest

from jarvis_core.errors import JarvisError
from jarvis_pipeline.fetch.feeds.stage import fetch_feeds
from jarvis_pipeline.fetch.services import pubmed
from jarvis_pipeline.fetch.services.pubmed_records import parse_records
from jarvis_pipeline.store.feed_tables import FeedTable
from tests.support.literature import Sent
from tests.support.shelf import on_day

KEY = "0123456789abcdef0123456789abcdef0123"
SEARCH_ERROR = Sent(json.dumps({"esearchresult": {"ERROR": f"Search Backend failed for {KEY}"}}))
FETCH_ERROR = Sent("<eFetchResult><ERROR>Empty result - nothing to do</ERROR></eFetchResult>")
TOO_FAST = Sent(json.dumps({"error": "API rate limit exceeded", "api-key": KEY}), 429)
NO_RECORDS = Sent("<PubmedArticleSet></PubmedArticleSet>")


@pytest.fixture
def reader(shelf):
    shelf.set("pubmed_queries", "malaria")
    return shelf


def fetch(reader):
    return fetch_feeds(reader.stage(), table="pubmed_articles")


def stored(reader):
    return FeedTable(reader.home, "pubmed_articles").all()


def test_twelve_thousand_records_arrive_whole_through_429s_and_errors_under_200(reader, literature):
    works = [literature.publish(f"Paper {number}", ago=number % 3) for number in range(12_000)]
    literature.service_faults["esearch"] = [TOO_FAST, SEARCH_ERROR, None, TOO_FAST, TOO_FAST, None, SEARCH_ERROR]
    literature.service_faults["efetch"] = [None, TOO_FAST, FETCH_ERROR, None, NO_RECORDS, None, Sent("<PubmedArt")]
    assert fetch(reader).failures == []
    assert {paper.metadata.doi for paper in stored(reader).values()} == {work.doi for work in works}


def test_a_record_is_fetched_once_and_a_backdated_one_is_found(reader, literature):
    literature.publish("First")
    fetch(reader)
    late = literature.publish("Indexed years late", backdated=True)
    literature.publish("Of another field", topic="gout")
    assert len(fetch(reader).fetched) == 2
    assert literature.calls_to("efetch")[1].count("400000") == 1
    assert stored(reader)[f"pmid:{late.pmid}"].title == "Indexed years late"


def test_a_lasting_error_under_200_is_a_failure_that_hides_the_key_and_loses_no_day(reader, literature):
    reader.set("ncbi_api_key", KEY)
    work = literature.publish("Missed at first", ago=10)
    literature.service_faults["esearch"] = [SEARCH_ERROR] * 3
    (failure,) = fetch(reader).failures
    assert "Could not fetch PubMed “malaria”: PubMed says: Search Backend failed" in failure
    assert KEY not in failure
    assert f"api_key={KEY}" in literature.asked[0]
    literature.today += datetime.timedelta(days=40)
    with on_day(literature.today):
        assert fetch(reader).failures == []
    assert list(stored(reader)) == [f"pmid:{work.pmid}"]


def test_a_day_with_more_than_pubmed_gives_is_never_called_whole(reader, literature, monkeypatch):
    monkeypatch.setattr(pubmed, "MAX_HITS", 4)
    for number in range(6):
        literature.publish(f"Paper {number}")
    (failure,) = fetch(reader).failures
    assert f"it has 6 records for {literature.today}" in failure
    assert len(stored(reader)) == 4


def test_records_that_never_come_are_a_failure(reader, literature):
    literature.publish("Withheld")
    literature.service_faults["efetch"] = [NO_RECORDS] * 3
    assert "it gave 0 of the 1 papers" in fetch(reader).failures[0]


def recorded(corpus, name):
    return parse_records((corpus / "feeds" / "pubmed" / f"efetch-{name}.xml").read_bytes())[0]


def test_a_recorded_article_keeps_its_own_ids_apart_from_its_references(corpus):
    paper = recorded(corpus, "collective-author-references")
    assert paper.id == "pmid:29963580"
    assert paper.metadata.doi == "10.1117/1.JMI.5.2.026002"
    assert paper.title.endswith("phenotyping of chronic lung disease")
    assert paper.metadata.people[-1].organisation == "Canadian Respiratory Research Network"
    assert len(paper.cites) > 40
    assert paper.id not in paper.cites


def test_a_recorded_book_chapter_is_read(corpus):
    paper = recorded(corpus, "book")
    assert paper.title == "CACNA1C-Related Disorders"
    assert paper.metadata.authors == ["Carlo Napolitano", "Silvia G Priori"]
    assert paper.metadata.field_value("type") == "incollection"
    assert paper.metadata.abstract.startswith("Clinical characteristics: The clinical manifestations of CACNA1C-")


def test_a_recorded_structured_abstract_keeps_every_part(corpus):
    path = corpus / "feeds" / "pubmed" / "efetch-structured-abstract.xml"
    abstract = recorded(corpus, "structured-abstract").metadata.abstract
    assert abstract.count(": ") >= path.read_text().count("<AbstractText Label") > 1


def test_a_search_result_is_not_taken_for_no_records(corpus):
    with pytest.raises(JarvisError, match="an error in place of its records"):
        parse_records((corpus / "feeds" / "pubmed" / "esearch-empty.xml").read_bytes())
