"""A record without a PDF gets one, and stays the document that it was."""

import pytest

from jarvis_core.model.merges import unmerge_request
from jarvis_core.model.requests import Request, Requests
from tests.support.api import client_of
from tests.support.organising import PEAT, catalog_after, done, named
from tests.support.pdfs import FILLER, write_pdf
from tests.support.privacy import follow, move

RECORDS = f"""
@article{{by_doi, title = {{Lichen Growth on Gravestones}}, doi = {{10.1000/lichen.1}}}}
@misc{{by_arxiv, title = {{Counting Craters Quickly}}, eprint = {{2101.00001}}, archiveprefix = {{arXiv}}}}
@article{{by_pmid, title = {{Sleep in Shift Workers: A Cohort Study}}, pmid = {{31234567}}}}
@article{{by_title, title = {{{PEAT}}}, author = {{Bog, Pia}}, year = 2019}}
@article{{other_author, title = {{A Survey of Augmented Reality Displays}}, author = {{Azu, Ron}}}}
@article{{other_doi, title = {{Nesting Success of Arctic Terns}}, author = {{Tern, Tia}}, doi = {{10.1000/tern.1}}}}
@article{{twin1, title = {{Seed Dispersal by Woodland Ants}}, author = {{Ant, Amy}}}}
@article{{twin2, title = {{Seed Dispersal by Woodland Ants}}, author = {{Ant, Amy}}}}
"""


@pytest.fixture
def records(shelf):
    follow(shelf, "bibtex", shelf.note("refs.bib", RECORDS))
    return shelf


def ids_by_key(shelf, holds):
    return {paper.citation_key: paper.doc_id for paper in shelf.documents() if paper.holds == holds}


def test_a_pdf_finds_its_record_by_identifier_or_by_title_and_author_however_it_arrives(records, tmp_path):
    before = ids_by_key(records, "metadata only")

    def pdf(folder, title, **options):
        return write_pdf(
            folder / f"{len(list(tmp_path.rglob('*.pdf')))}.pdf", [f"{title}. {FILLER}"], title=title, **options
        )

    pdf(records.folder, "Lichen Growth on Gravestones", front="doi:10.1000/lichen.1")
    pdf(records.folder, "Counting Craters Quickly", stamp="arXiv:2101.00001v2 [astro-ph.EP] 4 Jan 2021")
    pdf(records.folder, "A Survey of Augmented Reality Displays", byline="Mark Bill")
    pdf(records.folder, "Nesting Success of Arctic Terns", byline="Tia Tern", front="doi:10.1000/tern.2")
    pdf(records.folder, "Seed Dispersal by Woodland Ants", byline="Amy Ant")
    added = pdf(tmp_path / "Downloads", "Sleep in Shift Workers", front="PMID: 31234567")
    uploaded = pdf(tmp_path / "Downloads", PEAT.upper(), byline="Pia Bog and Sam Fen")
    with client_of(records.home) as web:
        web.put("uploads", params={"name": "peat.pdf"}, content=uploaded.read_bytes())
    done(records, Request(action="add", target=str(added), origin="person"))

    attached = {key: doc_id for key, doc_id in ids_by_key(records, "full text").items() if key in before}
    assert attached == {key: before[key] for key in ("by_doi", "by_arxiv", "by_pmid", "by_title")}
    assert len(records.documents()) == len(before) + 3
    assert named(records, "by_title").title == PEAT
    for name in ("pmid:31234567", "PMID 31234567", "31234567", "https://pubmed.ncbi.nlm.nih.gov/31234567/"):
        assert records.query("show", name, "--json").json["doc_id"] == before["by_pmid"]

    catalog_after(records, unmerge_request(before["by_title"]))
    records.quick()
    assert named(records, "by_title").holds == "metadata only"


def test_a_pdf_that_says_nothing_is_attached_by_command_and_stays_so_when_it_is_moved(records):
    record = named(records, "by_title")
    path = records.pdf("scan 01.pdf", [f"Bogs hold zqcarbon. {FILLER}"])
    catalog_after(records)
    assert "Attached" in records.pipeline("attach", "by_title", path).out
    moved = move(path, records.folder / "bogs" / "peat.pdf")
    records.quick()
    (hit,) = records.search("zqcarbon")
    assert hit.doc_id == record.doc_id
    assert hit.title == PEAT
    assert hit.source == str(moved)
    assert (
        "has a PDF already" in records.request("attach", record.doc_id, file=[str(records.pdf("b.pdf", ["B"]))]).message
    )


def test_an_upload_that_is_no_pdf_is_refused_and_its_copy_goes_with_the_notice(records):
    before = records.documents()
    with client_of(records.home) as web:
        query = {"name": "paywall.pdf", "attach_to": named(records, "by_doi").doc_id}
        web.put("uploads", params=query, content=b"<html>Please sign in</html>")
        records.quick()
        (failed,) = web.get("status").json()["requests"]
        assert failed["message"].startswith("Could not attach paywall.pdf:")
        assert records.documents() == before
        web.delete(f"requests/{failed['id']}")
    assert Requests(records.home).finished_files() == []
    assert list((records.home.user / "uploads").rglob("*.pdf")) == []
