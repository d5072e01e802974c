import pytest

from jarvis_core.model.pages import page_label, page_name
from jarvis_query.evidence.citations import Passage, check_answer
from tests.support.pdfs import FILLER, edit_pdf, highlight
from tests.support.providers import call
from tests.support.shelf import Shelf

TOLLS = "Tolls on the coast road fell by half after the bridge opened."
SHOWN = "page 366 (PDF page 2)"


@pytest.fixture(scope="module")
def journal(tmp_path_factory, session):
    made = Shelf(tmp_path_factory.mktemp("journal"), session)
    path = made.pdf("tolls.pdf", [f"Turnpikes came first. {FILLER}", f"{TOLLS} {FILLER}"], title="Toll Roads of Fife")
    edit_pdf(path, lambda pdf: pdf.set_page_labels([{"startpage": 0, "style": "D", "firstpagenum": 365}]))
    highlight(path, "coast road", page=2)
    made.note("Ferries.md", "Ferries ran hourly.")
    made.quick()
    return made


@pytest.mark.parametrize(
    ("page", "label", "name"), [(2, "366", SHOWN), (2, "2", "page 2"), (2, None, "page 2"), (None, None, "")]
)
def test_a_label_is_shown_only_where_it_differs(page, label, name):
    assert page_name(page, label) == name


def test_a_hit_has_the_pdfs_page_and_the_printed_one(journal):
    (hit,) = journal.query("search", "bridge", "--json").json
    assert hit["page"] == 2
    assert hit["page_label"] == "366"
    assert hit["link"].endswith("#page=2")


def test_a_hit_without_pages_has_no_label(journal):
    assert journal.search("ferries")[0].page_label is None


@pytest.mark.parametrize("command", [("search", "bridge"), ("search", "coast", "--kind", "highlight")])
def test_a_command_shows_the_printed_page(journal, command):
    assert SHOWN in journal.query(*command).out


@pytest.mark.parametrize("options", [("--page", "2"), ("--page", "2", "--around", "bridge")])
def test_a_shown_page_has_its_label(journal, options):
    assert journal.query("show", "tolls.pdf", *options, "--json").json["pages"][0]["page_label"] == "366"


def test_an_exported_highlight_names_the_printed_page_and_links_to_the_pdfs(journal):
    link = f"{(journal.folder / 'tolls.pdf').as_uri()}#page=2"
    assert f"> coast road ([{SHOWN}](<{link}>))" in journal.query("highlights", "--markdown").out


def test_a_highlight_in_another_file_of_the_paper_has_no_label(journal):
    (paper,) = [document for document in journal.documents() if document.kind == "paper"]
    assert page_label(paper, 2, paper.source) == "366"
    assert page_label(paper, 2, "/elsewhere/preprint.pdf") is None


def test_a_check_names_the_printed_page(journal, tmp_path):
    (key,) = [document.citation_key for document in journal.documents() if document.kind == "paper"]
    draft = tmp_path / "draft.md"
    draft.write_text(f"{TOLLS[:-1]} [@{key}].")
    assert f"{key}, {SHOWN}:" in journal.query("check", draft).out


@pytest.mark.parametrize("command", ["show", "highlights"])
def test_a_command_gives_the_printed_page(journal, command):
    assert SHOWN in journal.query(command, "Toll Roads").out


def test_a_model_is_told_the_printed_page_and_its_citation_shows_it(journal, providers):
    providers.expect(call("search", query="tolls fell"), "Tolls fell by half [P1].")
    assert f"Toll Roads of Fife, {SHOWN}" in journal.query("ask", "When did tolls fall after the bridge opened?").out
    assert b"printed_page" in providers.bytes


def test_a_printed_page_in_an_answer_is_not_a_number_to_check():
    passage = Passage(
        id="P1", doc_id="", title="", source="", page=2, page_label="366", section=None, text=TOLLS, link=""
    )
    assert check_answer("On page 366, tolls fell [P1].", {"P1": passage}).citations[0].verified
    assert not check_answer("On page 367, tolls fell [P1].", {"P1": passage}).citations[0].verified
