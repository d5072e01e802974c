"""Figures and tables, from a sync to the commands."""

import pytest

from jarvis_query import Library
from tests.support.figure_pdfs import write_paper_with_table
from tests.support.shelf import Shelf

ROWS = [
    ["Crop", "Tonnes", "Days"],
    *([f"Barley {letter * 3}", f"{n}.25", f"1{n}"] for n, letter in enumerate("abcdefghijklmnopqrst")),
]


@pytest.fixture(scope="module")
def farm(tmp_path_factory, session):
    shelf = Shelf(tmp_path_factory.mktemp("farm"), session)
    shelf.set("chunk_size", 300)
    write_paper_with_table(shelf.folder / "farm.pdf", ROWS)
    shelf.sync()
    return shelf


def test_the_command_and_the_library_list_them_in_order(farm):
    table, figure = farm.query("figures", "farm.pdf", "--json").json
    assert table["label"] == "Table 1"
    assert table["rows"] == ROWS
    assert figure["caption"] == "Rainfall over the marsh in spring."
    assert [found.kind for found in Library.open(farm.home.root).figures("farm.pdf")] == ["table", "figure"]


def test_a_tables_last_row_is_found_with_its_caption_and_header(farm):
    (hit,) = farm.search('"Barley ttt"')
    assert "Yields of cereals on the heath." in hit.text
    assert "Tonnes" in hit.text
    assert "Barley aaa" not in hit.text


def test_a_figure_is_found_by_its_caption(farm):
    assert farm.search("rainfall over the marsh")[0].text == "Figure 1. Rainfall over the marsh in spring."


def test_the_page_has_the_caption_once_and_every_row(farm):
    (page,) = farm.query("show", "farm.pdf", "--json").json["pages"]
    assert page["text"].count("Yields of cereals") == 1
    assert len([line for line in page["text"].splitlines() if line.startswith("|") and "Barley" in line]) == 20
