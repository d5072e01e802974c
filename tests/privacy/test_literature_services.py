"""Nothing of a private document reaches PubMed, Crossref, Europe PMC, OpenAlex, doi.org or a feed's host."""

from pathlib import Path
from urllib.parse import unquote_plus

import pytest

from jarvis_pipeline.fetch.feeds.stage import fetch_feeds
from tests.support.citing_papers import DIET, HOLTS, LACKING, RARE, paper
from tests.support.pdfs import FILLER
from tests.support.works import rss


def everything_sent(literature):
    return unquote_plus(" ".join(literature.asked)).lower()


@pytest.fixture
def follower(shelf, literature):
    """It has every feed on, and two papers, of which one is still to be made private."""
    shelf.set("pubmed_queries", "malaria")
    shelf.set("journals", "2050-084X")
    shelf.set("feeds", literature.host("/toc.xml", rss([{"title": "News", "guid": "1"}])))
    shelf.set("citing_works", "true")
    shelf.set("searches", "zqsearch")
    shelf.open_work = literature.publish("An open study of nets", ago=400)
    shelf.secret_work = literature.publish("Zqtitle of a secret study", ago=400)
    for name, work in (("open.pdf", shelf.open_work), ("secret.pdf", shelf.secret_work)):
        shelf.pdf(name, [f"doi: {work.doi}. {work.title}. {FILLER}"], title=work.title)
    shelf.quick()
    literature.publish("Cites both", cites=[shelf.open_work, shelf.secret_work], crossref_has_abstract=False)
    return shelf


def hide(shelf):
    (shelf.folder / "private").mkdir()
    (shelf.folder / "secret.pdf").rename(shelf.folder / "private" / "secret.pdf")


def test_a_digest_sends_nothing_of_a_private_paper_and_is_private_for_naming_it(follower, literature):
    hide(follower)
    digest = follower.digest(literature.today)
    sent = everything_sent(literature)
    for service in ("esearch", "efetch", "issn:", "europepmc", "toc.xml", follower.open_work.doi, "cites:w1,"):
        assert service in sent
    for secret in ("zq", follower.secret_work.doi, follower.secret_work.pmid, "w2"):
        assert secret not in sent
    assert "Zqtitle" in Path(digest.path).read_text()
    assert digest.private


def test_a_paper_that_turns_private_leaves_the_question_to_openalex_before_any_sync(follower, literature):
    fetch_feeds(follower.stage(), table="citing_works")
    assert "w2" in everything_sent(literature)
    literature.asked.clear()
    hide(follower)
    fetch_feeds(follower.stage(), table="citing_works")
    assert "cites:w1," in everything_sent(literature)
    assert "w2" not in everything_sent(literature)


def test_a_sync_with_every_feed_set_asks_no_service(follower, literature):
    follower.quick()
    assert literature.asked == []


def test_a_work_that_only_a_private_paper_cites_is_added_with_no_look_up(shelf, literature):
    paper(shelf, "private/holts.pdf", HOLTS, [DIET, LACKING, RARE])
    shelf.sync()
    assert shelf.request("add", RARE, "model").state == "failed"
    assert "nothing was looked up" in shelf.request("add", LACKING).message
    assert literature.asked == []
    assert {document.visibility for document in shelf.documents()} == {"private"}
    assert len(shelf.documents()) == 2
