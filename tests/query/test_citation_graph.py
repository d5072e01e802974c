"""References, citing papers, missing works and figures, from real PDFs to the commands."""

import os

import pytest

from jarvis_core.snapshot.manifest import STRUCTURE_TABLES, current_folder
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.structure import task
from jarvis_pipeline.structure.stage import missing_structures
from jarvis_query import Library
from tests.support.citing_papers import COUNTS, DIET, ENTRIES, HOLTS, LACKING, RARE, citing_library, paper
from tests.support.faults import die
from tests.support.pdfs import FILLER
from tests.support.shelf import Shelf


@pytest.fixture(scope="module")
def library(tmp_path_factory, session):
    return citing_library(Shelf(tmp_path_factory.mktemp("citing"), session))


def id_of(shelf, title):
    return shelf.query("show", title, "--json").json["doc_id"]


def test_references_are_parsed_and_tied_to_their_sentences(library):
    first, second, third = library.query("references", COUNTS, "--json").json
    assert first["position"] == 1
    assert first["text"] == ENTRIES[LACKING]
    assert first["title"] == LACKING
    assert first["year"] == 2011
    assert first["doi"] == "10.1000/mustelid.7"
    assert first["doc_id"] is None
    assert first["mentions"] == [{"page": 1, "text": "The earlier study number 1 agrees [1]."}]
    assert second["doc_id"] == id_of(library, HOLTS)
    assert third["doc_id"] == id_of(library, DIET)


def test_cited_by_lists_each_citing_paper_with_its_sentences(library):
    counts, holts = library.query("cited-by", DIET, "--json").json
    assert counts["title"] == COUNTS
    assert counts["mentions"] == [{"page": 1, "text": "The earlier study number 3 agrees [3]."}]
    assert holts["doc_id"] == id_of(library, HOLTS)
    assert library.query("cited-by", COUNTS, "--json").json == []


def test_missing_puts_the_most_cited_first_and_takes_filters(library):
    lacking, rare = library.query("missing", "--json").json
    assert lacking["title"] == LACKING
    assert lacking["doi"] == "10.1000/mustelid.7"
    assert sorted(lacking["cited_by"]) == sorted([id_of(library, HOLTS), id_of(library, COUNTS)])
    assert rare["title"] == RARE
    assert [work["title"] for work in library.query("missing", "--folder", "reviews", "--json").json] == [LACKING]
    assert RARE not in library.query("missing", "-n", 1).out


def test_python_and_sql_give_the_same(library):
    api = Library.open(library.home.root)
    assert [entry.title for entry in api.references(HOLTS)] == [DIET, LACKING, RARE]
    assert [citing.title for citing in api.cited_by(HOLTS)] == [COUNTS]
    assert [work.title for work in api.missing(limit=1)] == [LACKING]
    assert library.query("sql", 'SELECT count(*) AS n FROM "references"', "--json").json == [{"n": 6}]
    assert library.query("sql", "SELECT count(*) AS n FROM citations", "--json").json == [{"n": 3}]


def test_why_says_what_was_found_and_what_was_not(library):
    assert "Of its 3 references, a title was made out for 3" in library.query("why", HOLTS).out
    assert "No reference list was found in it." in library.query("why", DIET).out
    assert "No reference list" in library.query("references", DIET).err


def test_links_follow_a_paper_that_arrives_and_one_that_goes(shelf):
    paper(shelf, "holts.pdf", HOLTS, [DIET, LACKING, RARE])
    shelf.sync()
    diet = paper(shelf, "diet.pdf", DIET)
    shelf.quick()
    assert [citing["title"] for citing in shelf.query("cited-by", DIET, "--json").json] == [HOLTS]
    diet.unlink()
    shelf.quick()
    assert DIET in [work["title"] for work in shelf.query("missing", "--json").json]


def test_until_they_are_read_the_commands_say_so(shelf):
    paper(shelf, "holts.pdf", HOLTS, [DIET, LACKING, RARE])
    shelf.quick()
    assert shelf.manifest.backlog.structures == 1
    assert "have not been read yet" in shelf.query("references", HOLTS).err
    assert "have not been read yet" in shelf.query("figures", HOLTS).err
    assert "The references of 1 paper have not been read yet" in shelf.query("missing").err


def test_a_renamed_paper_is_not_read_again_and_an_edited_note_shares_the_file(shelf):
    path = paper(shelf, "holts.pdf", HOLTS, [DIET, LACKING, RARE])
    shelf.sync()
    before = os.stat(current_folder(shelf.home) / STRUCTURE_TABLES).st_ino
    path.rename(path.with_name("okafor.pdf"))
    shelf.note("Otters.md", "Otters hold hands.")
    shelf.slice()
    assert shelf.reported("references", "papers read") == 0
    assert shelf.reported("citations", "linked") == 0
    assert os.stat(current_folder(shelf.home) / STRUCTURE_TABLES).st_ino == before


def test_a_paper_whose_structure_cannot_be_read_is_searchable_and_says_why(shelf, monkeypatch):
    paper(shelf, "holts.pdf", HOLTS, [DIET, LACKING, RARE])
    with monkeypatch.context() as patch:
        patch.setattr("jarvis_pipeline.structure.stage.read_structure", die)
        shelf.sync()
    assert shelf.found("earlier study")[0] == "holts.pdf"
    assert shelf.document().state == "complete"
    assert "Its references could not be read: it crashed the reader." in shelf.query("why", HOLTS).out
    shelf.sync(retry=True)
    assert len(shelf.query("references", HOLTS, "--json").json) == 3


def test_a_fault_in_one_parser_leaves_what_the_other_found(shelf, monkeypatch):
    paper(shelf, "holts.pdf", HOLTS, [DIET, LACKING, RARE])
    shelf.quick()
    (job,) = missing_structures(Plan.current(shelf.stage()))
    monkeypatch.setattr("jarvis_pipeline.figures.extraction.read_figures", lambda *_: 1 / 0)
    structure = task.read_structure(job)
    assert len(structure.references.entries) == 3
    assert "parser failed" in structure.figures.error


def test_a_table_comes_with_its_caption_page_and_cells(shelf):
    rows = [["Site", "Otters", "Holts"], ["Wye", "12", "3.5"], ["Usk", "7", "0.05"]]
    cells = "".join("<tr>" + "".join(f"<td style='width:90px'>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    table = f"<p><b>Table 1.</b> Otters counted at each site.</p><table>{cells}</table>"
    shelf.pdf("sites.pdf", [FILLER * 3, table], title="Otters by Site")
    shelf.sync()
    (found,) = shelf.query("figures", "Otters by Site", "--json").json
    assert found["kind"] == "table"
    assert found["label"] == "Table 1"
    assert found["caption"] == "Otters counted at each site."
    assert found["page"] == 2
    assert found["rows"] == rows
    assert "| Usk | 7 | 0.05 |" in shelf.query("figures", "Otters by Site").out
    assert shelf.query("sql", "SELECT label FROM figures", "--json").json == [{"label": "Table 1"}]
