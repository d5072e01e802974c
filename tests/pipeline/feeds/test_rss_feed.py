import datetime

import pytest

from jarvis_core.errors import JarvisError
from jarvis_core.settings.loading import load_settings
from jarvis_pipeline.fetch.feeds.stage import fetch_feeds
from jarvis_pipeline.fetch.services.http import Reply
from jarvis_pipeline.fetch.services.rss import parse_items
from jarvis_pipeline.store.feed_tables import FeedTable
from tests.support.literature import CHALLENGE, Sent
from tests.support.shelf import on_day
from tests.support.works import rss

FEED = rss([{"title": "Größe & form", "guid": "1"}, {"title": "Second", "guid": "2"}])
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Lab</title><entry><id>tag:lab,2026:7</id>
    <title type="html">On &lt;i&gt;E. coli&lt;/i&gt;</title><link href="/posts/7"/>
    <updated>2026-03-04T10:00:00Z</updated>
    <author><name>Ada Baker</name></author><author><name>Bo Chen</name></author>
    <content type="html">&lt;p&gt;It grows.&lt;/p&gt;&lt;script&gt;alert(1)&lt;/script&gt;</content></entry></feed>"""


@pytest.fixture
def reader(shelf, literature):
    shelf.set("feeds", literature.host("/toc.xml", FEED) + "?token=zqsecret")
    return shelf


def fetch(reader):
    return fetch_feeds(reader.stage(), table="rss_items")


def titles(reader):
    return {paper.title for paper in FeedTable(reader.home, "rss_items").all().values()}


def items(body, url="https://journal.example/feed"):
    return parse_items(Reply(url, "", body if isinstance(body, bytes) else body.encode()))


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([Sent(CHALLENGE)] * 3, "a web page and no feed"),
        ([Sent(CHALLENGE, 403)], "refuses programs"),
        ([Sent(CHALLENGE, 503)] * 4, "answered 503"),
        ([Sent(FEED[: FEED.index("Second")])] * 3, "cut short"),
        ([Sent("")] * 3, "no feed"),
    ],
    ids=["a challenge under 200", "under 403", "under 503", "cut short", "empty"],
)
def test_what_is_no_whole_feed_is_a_failure_and_the_next_read_gets_every_item(reader, literature, faults, cause):
    literature.service_faults["page"] = faults
    (failure,) = fetch(reader).failures
    assert cause in failure
    assert "zqsecret" not in failure
    assert fetch(reader).failures == []
    assert titles(reader) == {"Größe & form", "Second"}


def test_items_are_kept_after_the_feed_drops_them_and_an_empty_feed_is_no_failure(reader, literature):
    fetch(reader)
    literature.pages["/toc.xml"] = rss([])
    assert fetch(reader).failures == []
    assert len(titles(reader)) == 2


@pytest.mark.parametrize(("days", "kept", "warns"), [(5, [], True), (5, ["2"], False), (1, [], False)])
def test_a_feed_that_turned_over_between_reads_days_apart_is_named(reader, literature, days, kept, warns):
    fetch(reader)
    literature.pages["/toc.xml"] = rss([{"title": "Item", "guid": guid} for guid in ("9", *kept)])
    with on_day(literature.today + datetime.timedelta(days=days)):
        fetch(reader)
    (state,) = FeedTable(reader.home).states().values()
    assert ("may have dropped papers" in (state.remark or "")) == warns


@pytest.mark.parametrize(
    "item",
    [
        {"prism:doi": "10.5555/AB.1"},
        {"dc:identifier": "doi:10.5555/ab.1"},
        {"link": "https://journal.example/doi/full/10.5555/ab.1?af=R"},
        {"link": "https://journal.example/articles/10.5555%2Fab.1/full"},
        {"link": "https://journal.example/content/pdf/10.5555/ab.1.pdf"},
        {"guid": "info:doi/10.5555/ab.1"},
    ],
)
def test_a_doi_is_found_wherever_publishers_put_it(item):
    assert items(rss([{"title": "T", **item}]))[0].id == "10.5555/ab.1"


def test_an_item_that_links_to_arxiv_or_pubmed_has_that_id():
    links = ["https://arxiv.org/abs/2611.00001v2", "https://pubmed.ncbi.nlm.nih.gov/123456/?utm_source=rss"]
    found = items(rss([{"title": "T", "link": link} for link in links]))
    assert [paper.id for paper in found] == ["2611.00001", "pmid:123456"]


def test_two_feeds_that_number_their_items_alike_stay_apart():
    assert items(FEED, "https://one.example/")[0].id != items(FEED, "https://two.example/")[0].id


def test_one_page_with_two_tracking_codes_is_one_item():
    one, other = items(rss([{"title": "T", "link": f"https://journal.example/pii/S1?dgcid={code}"} for code in "ab"]))
    assert one.id == other.id


def test_a_plain_title_keeps_its_signs_and_a_date_of_zeros_is_no_date():
    entry = ATOM.replace('"html">On &lt;i&gt;E. coli&lt;/i&gt;', '"text">x&lt;y and z&gt;0')
    (paper,) = items(entry.replace("2026-03-04T10", "0000-00-00T00"))
    assert paper.title == "x<y and z>0"
    assert paper.metadata.year is None


def test_an_atom_entry_is_read_as_text():
    (paper,) = items(ATOM)
    assert paper.title == "On E. coli"
    assert paper.metadata.abstract == "It grows."
    assert paper.metadata.authors == ["Ada Baker", "Bo Chen"]
    assert paper.url == "https://journal.example/posts/7"
    assert paper.day == "2026-03-04"


def test_a_link_that_runs_a_script_is_dropped():
    (paper,) = items(rss([{"title": "T", "link": "javascript:alert(1)"}]))
    assert paper.url == "https://journal.example/feed"


@pytest.mark.parametrize(
    "body",
    [
        FEED.encode("utf-16"),
        b"\xef\xbb\xbf" + FEED.encode(),
        FEED.replace('"1.0"', '"1.0" encoding="ISO-8859-1"').encode("latin-1"),
        ("\n" + FEED.replace("&amp;", "&")).encode(),
    ],
    ids=["UTF-16", "a byte-order mark", "Latin-1", "a stray ampersand"],
)
def test_a_feed_as_sites_really_send_it_reads_the_same(body):
    assert [paper.title for paper in items(body)] == ["Größe & form", "Second"]


def test_recorded_feeds_give_authors_and_no_false_abstract(corpus):
    elsevier = items((corpus / "feeds" / "rss" / "sciencedirect-rss2.xml").read_bytes())
    taylor = items((corpus / "feeds" / "rss" / "tandf-rss1.xml").read_bytes())
    assert elsevier[1].metadata.authors == ["Guilherme Augusto-Alves", "Simone Dena", "Luís Felipe Toledo"]
    assert elsevier[1].metadata.field_value("journal") == "Zoologischer Anzeiger"
    assert len({paper.id for paper in elsevier}) == len(elsevier)
    assert taylor[0].id == "10.1080/00222933.2021.1974594"
    assert taylor[0].metadata.authors == ["Charles S. Henry", "Víctor J. Monserrat", "Peter Duelli"]
    assert {paper.metadata.abstract for paper in elsevier + taylor} == {None}


def test_addresses_keep_their_own_commas(shelf):
    shelf.set("feeds", "https://a.example/rss?ids=1,2, https://b.example/x;y,https://c.example/")
    expected = ("https://a.example/rss?ids=1,2", "https://b.example/x;y", "https://c.example/")
    assert load_settings(shelf.home).digest.feeds == expected


@pytest.mark.parametrize("typed", ["file:///etc/hosts", "journal.example/rss", "https://me:zqword@journal.example/"])
def test_an_address_that_is_no_plain_web_address_is_refused(shelf, typed):
    with pytest.raises(JarvisError, match="address") as refusal:
        shelf.set("feeds", typed)
    assert "zqword" not in str(refusal.value)


@pytest.mark.parametrize(
    ("doi", "is_published"),
    [("10.1101/gr.279001.124", True), ("10.1101/2026.01.05.570001", False), ("10.64898/2026.01.05.570001v2", False)],
)
def test_a_journal_that_shares_biorxivs_prefix_is_no_preprint_server(doi, is_published):
    (item,) = items(rss([{"title": "Genomes", "link": f"https://doi.org/{doi}"}]))
    assert item.is_published == is_published


def test_a_feeds_token_is_left_out_of_its_links_and_of_config(reader):
    body = rss([{"title": "News", "link": "https://journal.example/view?p=7&key=zqsecret#top"}])
    (item,) = items(body, "https://journal.example/feed?type=7&token=zqsecret")
    assert item.link == "https://journal.example/view?p=7#top"
    assert "/toc.xml?(hidden)" in reader.pipeline("config").out
    assert "zqsecret" not in str(reader.pipeline("config", "--json").json)
