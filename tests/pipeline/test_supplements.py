"""A supplement is a document of its own, linked to its paper."""

from dataclasses import replace
from pathlib import Path

import pytest

from jarvis_core.model.requests import Request, Requests
from jarvis_core.privacy.gate import Gate
from jarvis_core.settings.loading import load_settings
from jarvis_pipeline.catalog.source_items import SourceItem
from jarvis_pipeline.convert.metadata.supplements import is_supplement
from tests.support.pdfs import FILLER, highlight
from tests.support.privacy import follow, set_private, visibilities

TITLE = "Copper Lattices That Store Hydrogen at Room Temperature"
DOI = "10.1234/lattice.7"
FRONT = f"<p style='font-size:20px'><b>{TITLE}</b></p><p>Ada Marwick</p><p>doi:{DOI}</p>"


def write_paper(shelf, name="paper.pdf"):
    opening = f"{FRONT}<p>Abstract</p><p>{FILLER}</p><p>Introduction</p><p>The lattice holds hydrogen. {FILLER}</p>"
    return shelf.pdf(name, [opening, FILLER], head="J. Inorg. Chem. 2021, 60, 400-401")


def write_supplement(shelf, name="si.pdf"):
    pages = [
        f"{FRONT}<p>Supporting Information</p><p>{FILLER}</p>",
        f"Figure S1. Milling with zirconia beads. {FILLER}",
    ]
    return shelf.pdf(name, pages, head="J. Inorg. Chem. 2021, 60, 400-401")


def by_name(shelf):
    return {Path(document.source).name: document for document in shelf.documents()}


@pytest.fixture
def merged(shelf, monkeypatch):
    """A library that has the two files as one document, until `monkeypatch` is undone."""
    highlight(write_paper(shelf), "holds hydrogen")
    write_supplement(shelf)
    monkeypatch.setattr(SourceItem, "is_supplement", False)
    shelf.quick()
    return shelf.document()


def upgrade(shelf, monkeypatch):
    monkeypatch.undo()
    (shelf.home.derived / "scan.json").unlink()
    shelf.quick()


def test_a_supplement_with_its_papers_title_and_doi_is_searchable_by_itself(shelf):
    write_paper(shelf)
    write_supplement(shelf)
    shelf.quick()
    paper, supplement = by_name(shelf)["paper.pdf"], by_name(shelf)["si.pdf"]
    assert [(hit.doc_id, hit.page) for hit in shelf.search('"zirconia beads"')] == [(supplement.doc_id, 2)]
    assert supplement.supplement_to == paper.doc_id
    assert supplement.title == f"Supplementary information: {TITLE}"
    assert supplement.doi is None
    assert supplement.bibliography == []
    assert paper.doi == DOI
    assert paper.supplement_to is None
    assert shelf.query("show", supplement.doc_id, "--json").json["supplement_to"] == paper.doc_id


@pytest.mark.parametrize("files", ["paper.pdf;si.pdf", "si.pdf;paper.pdf"])
def test_an_entry_describes_the_paper_among_its_attachments(shelf, files):
    write_paper(shelf)
    write_supplement(shelf)
    entry = f"@article{{marwick21, title={{{TITLE}}}, doi={{{DOI}}}, year={{2021}}, file={{{files}}}}}"
    follow(shelf, "bibtex", shelf.note("refs.bib", entry))
    documents = by_name(shelf)
    assert documents["paper.pdf"].citation_key == "marwick21"
    assert documents["si.pdf"].supplement_to == documents["paper.pdf"].doc_id
    assert shelf.found('"zirconia beads"') == ["si.pdf"]


def test_a_supplement_that_came_first_keeps_its_id_and_is_linked_later(shelf):
    write_supplement(shelf)
    shelf.quick()
    alone = shelf.document()
    write_paper(shelf)
    shelf.quick()
    assert alone.supplement_to is None
    assert by_name(shelf)["si.pdf"].doc_id == alone.doc_id
    assert by_name(shelf)["si.pdf"].supplement_to == by_name(shelf)["paper.pdf"].doc_id


def test_a_private_papers_supplement_is_private_even_once_the_paper_has_gone(shelf):
    paper = write_paper(shelf, "private/paper.pdf")
    write_supplement(shelf)
    shelf.quick()
    assert visibilities(shelf) == {"private/paper.pdf": "private", "si.pdf": "private"}
    paper.unlink()
    shelf.quick()
    assert visibilities(shelf) == {"si.pdf": "private"}
    set_private(shelf, shelf.document(), False)
    assert visibilities(shelf) == {"si.pdf": "public"}


def test_a_supplement_follows_its_papers_flag(shelf):
    write_paper(shelf)
    write_supplement(shelf)
    shelf.quick()
    set_private(shelf, by_name(shelf)["paper.pdf"], True)
    set_private(shelf, by_name(shelf)["si.pdf"], False)
    assert visibilities(shelf) == {"paper.pdf": "private", "si.pdf": "private"}
    set_private(shelf, by_name(shelf)["paper.pdf"], False)
    assert visibilities(shelf) == {"paper.pdf": "public", "si.pdf": "public"}


def test_a_supplement_is_withheld_as_soon_as_its_paper_is_asked_to_be_private(shelf):
    write_paper(shelf)
    write_supplement(shelf)
    shelf.quick()
    supplement = by_name(shelf)["si.pdf"]
    gate = Gate(shelf.home, load_settings(shelf.home))
    assert gate.passes(supplement)
    request = Request(action="set-meta", target=supplement.supplement_to, origin="person", fields={"private": ["true"]})
    Requests(shelf.home).submit(request)
    assert not gate.passes(supplement)
    assert gate.passes(replace(supplement, supplement_to=None))


def test_the_paper_keeps_the_id_key_edits_and_highlights_of_a_merged_document(shelf, merged, monkeypatch):
    shelf.request("set-meta", merged.doc_id, year=["1999"])
    upgrade(shelf, monkeypatch)
    paper, supplement = by_name(shelf)["paper.pdf"], by_name(shelf)["si.pdf"]
    assert paper.doc_id == merged.doc_id
    assert paper.citation_key == merged.citation_key
    assert paper.year == 1999
    assert [hit.doc_id for hit in shelf.search("holds hydrogen", kind="highlight")] == [paper.doc_id]
    assert supplement.supplement_to == paper.doc_id
    assert supplement.citation_key != paper.citation_key


def test_removing_the_paper_of_a_once_merged_document_leaves_the_supplement(shelf, merged, monkeypatch):
    upgrade(shelf, monkeypatch)
    shelf.request("remove", merged.doc_id)
    assert list(by_name(shelf)) == ["si.pdf"]


def test_a_merged_document_that_was_removed_stays_removed(shelf, merged, monkeypatch):
    shelf.request("remove", merged.doc_id)
    upgrade(shelf, monkeypatch)
    shelf.note("Later.md", "A note, so that the catalog is written again.")
    shelf.pdf("other.pdf", [FILLER])
    shelf.quick()
    assert sorted(by_name(shelf)) == ["Later.md", "other.pdf"]


def test_both_halves_of_a_private_merged_document_stay_private(shelf, merged, monkeypatch):
    set_private(shelf, merged, True)
    upgrade(shelf, monkeypatch)
    assert visibilities(shelf) == {"paper.pdf": "private", "si.pdf": "private"}


def test_a_paper_that_was_away_when_the_two_were_parted_gets_its_id_back(shelf, merged, monkeypatch, tmp_path):
    away = (shelf.folder / "paper.pdf").rename(tmp_path / "paper.pdf")
    upgrade(shelf, monkeypatch)
    away.rename(shelf.folder / "paper.pdf")
    shelf.quick()
    assert by_name(shelf)["paper.pdf"].doc_id == merged.doc_id
    assert by_name(shelf)["paper.pdf"].citation_key == merged.citation_key
    assert by_name(shelf)["si.pdf"].supplement_to == merged.doc_id


@pytest.mark.parametrize(
    ("title", "first_page", "labels"),
    [
        (TITLE, f"{TITLE}\nAbstract\n{FILLER}\nSupporting Information\n", []),
        (TITLE, f"{TITLE}\nAda Marwick\nParis\nFrance\n{FILLER}\nIntroduction\n{FILLER}", ["S1", "S2"]),
        (TITLE, f"{TITLE}\nAda Marwick\nParis\nFrance\nSupporting Information\nFigure 1. A lattice.", []),
        ("Supplementary feeding of red deer in winter", f"Supplementary feeding of red deer\n{FILLER}", []),
        ("Supporting information needs of nurses", f"Supporting information needs of nurses\nAbstract\n{FILLER}", []),
        ("Supporting Data Analysis with Notebooks", f"Supporting Data Analysis with Notebooks\n{FILLER}", []),
    ],
)
def test_a_paper_that_only_resembles_a_supplement_is_none(title, first_page, labels):
    assert not is_supplement(title, [first_page, FILLER], labels)
