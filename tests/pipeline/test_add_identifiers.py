"""`add` with a PMID, a PMCID, any DOI, or the title of a missing work."""

import json

import pytest

from jarvis_core.model.requests import target_to_add
from tests.support.citing_papers import LACKING, RARE, citing_library
from tests.support.literature import CHALLENGE, CSL, Sent
from tests.support.pdfs import FILLER

TITLE = "Insecticide-treated nets and child survival in the highlands"


@pytest.fixture
def pdf(shelf):
    return shelf.pdf("../open.pdf", [f"Zqopen text. {FILLER}"], title=TITLE, byline="Jiwoo Kim")


def add(shelf, typed, origin="person"):
    return shelf.request("add", target_to_add(typed), origin)


@pytest.mark.parametrize("form", ["{work.pmid}", "PMID: {work.pmid}", "{work.pmcid}", "https://doi.org/{work.doi}"])
def test_each_identifier_gives_the_record_and_the_open_pdf(shelf, literature, pdf, form):
    work = literature.publish(TITLE, pdf_urls={"europepmc": [literature.host("/open.pdf", pdf.read_bytes())]})
    assert add(shelf, form.format(work=work)).message == f"Added {TITLE}."
    paper = shelf.document()
    assert paper.doi == work.doi
    assert paper.venue == "Field Letters"
    assert paper.holds == "full text"


def test_one_paper_added_by_three_identifiers_is_one_document(shelf, literature):
    work = literature.publish(TITLE)
    for typed in (work.doi, work.pmcid, work.pmid):
        add(shelf, typed)
    assert shelf.document().pmid == work.pmid
    assert shelf.document().page_range == "1237-1243"


def test_every_open_location_is_tried_and_a_web_page_is_no_pdf(shelf, literature, pdf):
    replies = {"/refused.pdf": Sent("", 403), "/wall.pdf": CHALLENGE, "/open.pdf": pdf.read_bytes()}
    work = literature.publish(TITLE, pdf_urls={"openalex": [literature.host(*reply) for reply in replies.items()]})
    add(shelf, work.doi)
    assert shelf.document().holds == "full text"
    assert literature.calls_to("europepmc") == []


def test_a_link_to_another_papers_pdf_is_passed_over(shelf, literature, pdf):
    other = shelf.pdf("../other.pdf", [f"doi: 10.5555/other.7. {FILLER}"], title="Teaching with Notebooks")
    links = [literature.host(f"/{path.name}", path.read_bytes()) for path in (other, pdf)]
    add(shelf, literature.publish(TITLE, pdf_urls={"openalex": links}).doi)
    assert len(shelf.search("zqopen")) == 1
    assert len(list((shelf.home.user / "downloads").iterdir())) == 1


def test_a_pdf_that_shows_neither_title_nor_doi_is_kept_with_a_warning(shelf, literature, pdf):
    links = {"openalex": [literature.host("/open.pdf", pdf.read_bytes())]}
    assert "does not show that title" in add(shelf, literature.publish("Quinine in Peru", pdf_urls=links).doi).message


def test_the_doi_of_a_pdf_that_is_held_fetches_only_the_record(shelf, literature):
    work = literature.publish(TITLE)
    shelf.pdf("mine.pdf", [f"doi: {work.doi}. {FILLER}"], title=TITLE)
    shelf.quick()
    assert add(shelf, work.doi).message == f"Added {TITLE}. The PDF that the library already had is kept."
    assert shelf.document().venue == "Field Letters"
    assert len(literature.asked) == 1


def test_with_no_open_pdf_the_record_is_kept_and_takes_the_pdf_that_is_dropped_in(shelf, literature, pdf):
    work = literature.publish(TITLE, "Nets help.")
    assert "Only its abstract is held, because no open PDF was found." in add(shelf, work.pmid).message
    record = shelf.document()
    pdf.rename(shelf.folder / "download (3).pdf")
    shelf.quick()
    assert shelf.document().doc_id == record.doc_id
    assert shelf.document().holds == "full text"


def test_a_service_that_is_down_is_not_taken_to_say_that_there_is_no_pdf(shelf, literature):
    work = literature.publish(TITLE)
    literature.service_faults["openalex"] = [503] * 4
    message = add(shelf, work.doi).message
    assert "OpenAlex could not be asked" in message
    assert "no open PDF" not in message


def test_a_model_gets_no_pdf_from_a_link_into_this_machine(shelf, literature, pdf):
    work = literature.publish(TITLE, pdf_urls={"openalex": [literature.host("/open.pdf", pdf.read_bytes())]})
    assert "private or loopback address" in add(shelf, work.doi, "model").message
    assert literature.calls_to("/open.pdf") == []


def test_a_datacite_doi_is_resolved(shelf, literature):
    work = literature.publish("Net counts, 2020 to 2026", known_to=["datacite"])
    add(shelf, work.doi)
    assert shelf.document().title == "Net counts, 2020 to 2026"
    assert shelf.document().authors == ["Jiwoo Kim", "Field Station"]
    assert shelf.document().doi == work.doi


def test_the_resolvers_recorded_reply_is_read_and_a_landing_page_is_refused(shelf, literature, corpus):
    recorded = (corpus / "feeds" / "doi" / "csl-from-crossref.json").read_bytes()
    literature.service_faults["doi"] = [Sent("<html>Landing page"), Sent(recorded, headers={"Content-Type": CSL})]
    doi = json.loads(recorded)["DOI"]
    assert "a web page and no record" in add(shelf, doi).message
    add(shelf, doi)
    assert shelf.document().title.startswith("The Structure of Ordinary Water")
    assert shelf.document().venue == "Science"


@pytest.mark.parametrize("typed", ["99999999", "PMC1", "10.5555/none"])
def test_an_unknown_identifier_adds_nothing(shelf, literature, typed):
    outcome = add(shelf, typed)
    assert outcome.state == "failed"
    assert "no paper has that identifier" in outcome.message


def test_a_title_with_a_slash_is_no_path():
    assert target_to_add("CRISPR/Cas9 in plants") == "CRISPR/Cas9 in plants"
    assert target_to_add("My papers/gone.pdf").startswith("/")


def missing(shelf):
    return [work["title"] for work in shelf.query("missing", "--json").json]


def test_a_missing_work_is_added_by_its_title_with_or_without_a_printed_doi(shelf, literature):
    citing_library(shelf)
    literature.publish("Whisker growth in seals", author="Diaz, Rosa")
    rare = literature.publish(RARE, author="Diaz, Rosa", more={"issued": {"date-parts": [[2005]]}})
    lacking = literature.publish(LACKING, author="Sato, Mio")
    lacking.doi = "10.1000/mustelid.7"
    for title in missing(shelf):
        assert add(shelf, title).state == "done"
    assert missing(shelf) == []
    assert {document.doi for document in shelf.documents()} == {None, rare.doi, lacking.doi}


def test_a_missing_work_that_crossref_does_not_know_is_kept_as_printed(shelf, literature):
    citing_library(shelf)
    literature.publish(RARE, author="Osei, Ama")
    assert "Crossref does not know it" in add(shelf, RARE).message
    (added,) = (document for document in shelf.documents() if document.title == RARE)
    assert added.year == 2005
    assert added.doi is None
    assert missing(shelf) == [LACKING]
