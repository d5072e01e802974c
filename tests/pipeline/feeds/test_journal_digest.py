"""The digest over PubMed, journals and RSS: one candidate for a work, and what ties it to the reader."""

import datetime
from pathlib import Path

import pytest

from jarvis_core.settings.loading import load_settings
from jarvis_core.text.names import may_be_same_person
from tests.support.feeds import verdicts
from tests.support.literature import CHALLENGE, Sent
from tests.support.pdfs import FILLER
from tests.support.providers import SPECS
from tests.support.works import rss

WEEK = datetime.timedelta(days=7)
NETS = "Insecticide-treated nets and child survival in the highlands"


@pytest.fixture
def reader(shelf, literature):
    shelf.set("pubmed_queries", "malaria")
    shelf.set("journals", "2050-084X")
    shelf.set("biorxiv_categories", "cell biology")
    shelf.set("feeds", literature.host("/toc.xml", rss([])))
    return shelf


def why(reader, name):
    return " ".join(reader.query("why", name, "--json").json["reasons"])


def test_a_preprint_and_its_journal_version_in_three_feeds_are_one_candidate(reader, literature):
    preprint = literature.post("An early title", server="biorxiv")
    article = literature.publish(NETS, preprint_doi=preprint)
    literature.pages["/toc.xml"] = rss([{"title": NETS, "link": "https://journal.example/pii/S1?from=rss"}])
    digest = reader.digest(literature.today)
    (paper,) = digest.papers
    assert paper.id == article.doi
    assert paper.venue == "Field Letters"
    assert {version.server for version in paper.versions} == {"bioRxiv", "PubMed", "RSS"}
    assert [line.new for line in digest.coverage] == [1, 1, 1, 1]
    for name in (preprint, article.doi, article.pmid, "https://journal.example/pii/S1", NETS.lower()):
        assert f"{NETS} was picked" in why(reader, name)


@pytest.mark.parametrize("is_linked", [True, False], ids=["by its link", "by title and author"])
def test_the_journal_version_of_an_earlier_pick_is_not_offered_again(reader, literature, is_linked):
    preprint = literature.post("An early title" if is_linked else NETS, server="biorxiv")
    first = reader.digest(literature.today)
    literature.today += WEEK
    article = literature.publish(NETS, preprint_doi=preprint if is_linked else None)
    namesake = literature.publish(NETS, author="Osei, Ama", known_to=["crossref"])
    assert [paper.id for paper in reader.digest(literature.today).papers] == [namesake.doi]
    assert f"same work as bioRxiv {preprint}, which the digest of {first.name} picked" in why(reader, article.pmid)


def test_one_failing_source_holds_up_no_other_and_its_papers_come_next_time(reader, literature):
    in_pubmed = literature.publish("Only in PubMed", known_to=["pubmed"])
    in_journal = literature.publish("Only at Crossref", known_to=["crossref"])
    literature.pages["/toc.xml"] = rss([{"title": "Only in the feed", "guid": "7"}])
    literature.service_faults["esearch"] = [429] * 4
    literature.service_faults["page"] = [Sent(CHALLENGE)] * 3
    digest = reader.digest(literature.today)
    assert [paper.id for paper in digest.papers] == [in_journal.doi]
    assert [line.server for line in digest.coverage if line.failed] == ["PubMed", "RSS"]
    assert "Could not fetch PubMed “malaria”: the server answered 429" in why(reader, in_pubmed.pmid)
    assert "was not fetched" in why(reader, "Only in the feed")
    literature.today += 4 * WEEK
    assert {paper.title for paper in reader.digest(literature.today).papers} == {"Only in PubMed", "Only in the feed"}


def test_a_notice_and_a_paper_that_is_held_are_left_out_with_the_reason(reader, literature):
    held = literature.publish("Already here", known_to=["pubmed"])
    notice = literature.publish("Correction", known_to=["crossref"], more={"update-to": [{"type": "correction"}]})
    reader.request("add", f"pmid:{held.pmid}")
    assert not any(paper.picked for paper in reader.digest(literature.today).papers)
    assert "already in your library" in why(reader, held.pmid)
    assert "not a paper" in why(reader, notice.doi)


def test_the_digest_says_which_of_your_papers_a_new_one_cites(reader, literature):
    mine, other = literature.publish("My old paper", ago=400), literature.publish("Not mine", ago=400)
    reader.request("add", mine.doi)
    for service in ("pubmed", "crossref"):
        literature.publish(f"Builds on it, says {service}", known_to=[service], cites=[other, mine])
    literature.publish("Builds on something else", cites=[other])
    digest = reader.digest(literature.today)
    cited = {paper.title: [cited.title for cited in paper.cites] for paper in digest.papers}
    assert cited == {
        "Builds on it, says pubmed": ["My old paper"],
        "Builds on it, says crossref": ["My old paper"],
        "Builds on something else": [],
    }
    assert Path(digest.path).read_text().count("**Cites 1 paper of yours:** [My old paper]") == 2
    assert Path(digest.path).with_suffix(".html").read_text().count("Cites your paper") == 2
    assert "It cites 1 paper of yours: “My old paper”." in reader.query("digest").out
    assert literature.calls_to("cites:") == []


def test_what_matches_a_saved_search_or_a_followed_author_is_listed_though_not_picked(reader, literature):
    reader.set("max_results", 1)
    reader.set("searches", '"gene drive" in mosquitoes')
    reader.set("authors", "Ama Osei")
    for number in range(40):
        literature.publish(f"Rainfall in district {number}", known_to=["pubmed"])
    literature.publish("Genes that drive mosquito size", known_to=["pubmed"])
    literature.publish("A mosquito with gene drives", known_to=["pubmed"])
    literature.publish("Gene drive resistance in a mosquito", known_to=["pubmed"])
    literature.publish("Clinic queues", author="Osei, Ama", known_to=["pubmed"])
    digest = reader.digest(literature.today)
    assert [len(papers) for _, papers in digest.sections()] == [1, 2]
    assert {paper.title for paper in digest.papers if paper.searches} == {
        "A mosquito with gene drives",
        "Gene drive resistance in a mosquito",
    }
    written = Path(digest.path).read_text()
    assert written.count("**Matches your saved search**") == 2
    assert "**You follow** Ama Osei" in written
    assert not any("drive" in call or "Osei" in call for call in literature.asked)


def test_a_must_read_from_a_journal_enters_the_library_with_its_open_pdf(reader, literature, providers):
    pdf = reader.pdf("../open.pdf", [f"Zqopen text. {FILLER}"], title=NETS).read_bytes()
    article = literature.publish(NETS, pdf_urls={"openalex": [literature.host("/open.pdf", pdf)]})
    reader.set("judge_model", SPECS[0])
    providers.expect(verdicts({}, 9))
    reader.digest(literature.today)
    (paper,) = (document for document in reader.documents() if document.kind == "paper")
    assert paper.doi == article.doi
    assert paper.holds == "full text"


def test_an_item_with_no_identifier_can_be_rated_and_added_and_its_words_stay_text(reader, literature):
    item = {"title": "[[Wiki]] &lt;script&gt; *news*", "link": "https://lab.example/a(1)", "description": "It grew."}
    literature.pages["/toc.xml"] = rss([item])
    digest = reader.digest(literature.today)
    (paper,) = digest.papers
    assert "[[Wiki]]" not in Path(digest.path).read_text()
    assert "<script>" not in Path(digest.path).with_suffix(".html").read_text()
    assert reader.request("rate", paper.id, rating=["up"]).state == "done"
    assert "Only its abstract is held" in reader.request("add", paper.id).message
    assert "https://lab.example/a(1)" in [document.source for document in reader.documents()]


def test_openalex_gives_every_work_that_cites_yours_and_a_spent_quota_waits(shelf, literature):
    mine = literature.publish("My old paper", ago=400)
    shelf.request("add", mine.doi)
    shelf.set("citing_works", "true")
    citing = [literature.publish(f"Citing {number}", ago=number % 30, cites=[mine]) for number in range(120)]
    literature.service_faults["citing"] = [Sent("", 429, {"X-RateLimit-Reset": "30000"})]
    (line,) = shelf.digest(literature.today).coverage
    assert line.failed
    literature.today += datetime.timedelta(days=1)
    digest = shelf.digest(literature.today)
    assert {paper.id for paper in digest.papers if paper.cites} == {work.doi for work in citing}
    assert "100 papers cite yours" in digest.notices[-1]
    assert len(literature.calls_to("/works/doi:")) == 2


def test_an_alert_is_in_one_digest_and_makes_it_as_private_as_its_paper(reader, literature):
    retracted = literature.publish(NETS, ago=400, more={"updated-by": [{"type": "retraction"}]})
    reader.request("add", retracted.doi, private=["true"])
    digest = reader.digest(literature.today)
    assert f"**Retracted:** {NETS}" in Path(digest.path).read_text()
    assert "It was retracted" in Path(digest.path).with_suffix(".html").read_text()
    assert "It was retracted" in reader.query("digest").out
    assert digest.private
    assert reader.digest(literature.today + WEEK).alerts == []


def test_a_paper_that_was_passed_over_returns_once_when_it_proves_to_cite_yours(reader, literature):
    mine = literature.publish("My old paper", ago=400)
    reader.request("add", mine.doi)
    reader.set("max_results", 1)
    reader.set("citing_works", "true")
    literature.post("My old paper, revisited", server="biorxiv")
    preprint = literature.post("Tax law", server="biorxiv")
    assert [paper.id for paper in reader.digest(literature.today).papers if not paper.picked] == [preprint]
    literature.publish("Tax law", known_to=["openalex"], cites=[mine]).doi = preprint
    (paper,) = reader.digest(literature.today + WEEK).papers
    assert paper.id == preprint
    assert [cited.title for cited in paper.cites] == [mine.title]
    assert reader.digest(literature.today + 2 * WEEK).papers == []


@pytest.mark.parametrize("typed", ["Osei A", "Osei AB", "Osei, Ama", "A. Osei"])
def test_an_author_is_followed_in_each_usual_form(shelf, typed):
    shelf.set("authors", typed)
    (followed,) = load_settings(shelf.home).digest.authors
    assert may_be_same_person(followed, "Ama Osei")
    assert not may_be_same_person(followed, "Kofi Osei")


def test_the_first_digest_after_look_ups_are_turned_on_has_their_alerts(reader, literature):
    retracted = literature.publish(NETS, ago=400, more={"updated-by": [{"type": "retraction"}]})
    reader.pdf("nets.pdf", [f"doi: {retracted.doi}. {FILLER}"], title=NETS)
    reader.set("lookup_metadata", "true")
    assert [alert.kind for alert in reader.digest(literature.today).alerts] == ["retracted"]
