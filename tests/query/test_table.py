"""`table` and `suggest`, through the commands."""

import csv
import io
import shutil
from unittest import mock

import pytest
from markdown_it import MarkdownIt

from jarvis_query.cli import table_command, table_run
from jarvis_query.table.formats import WEAK, as_csv, as_markdown
from jarvis_query.table.rows import Cell, Row
from tests.support.compared_papers import CROP, DOUBLING, PRIVATE_TITLE, RYE, WHEAT
from tests.support.providers import SPECS, Say

CLOUD = SPECS[1]
LOCAL = SPECS[0]
UNANSWERED = "Which telescope observed the quasar's redshift?"


@pytest.fixture
def papers(compared_papers, shelf):
    shutil.copytree(compared_papers.home.root, shelf.home.root, dirs_exist_ok=True)
    return shelf


def only_cell(papers, *options):
    (row,) = papers.query("table", DOUBLING, "--doc", WHEAT, "--json", *options).json
    return row["cells"][0]


def test_each_paper_gets_a_row_and_each_question_a_cell_with_its_passage_and_page(papers, providers):
    result = papers.query("table", DOUBLING, CROP, "--json")
    rows = {row["title"]: row["cells"] for row in result.json}
    assert list(rows) == [PRIVATE_TITLE, RYE, WHEAT]
    assert [cell["question"] for cell in rows[WHEAT]] == [DOUBLING, CROP]
    assert [cell["page"] for cell in rows[WHEAT]] == [2, 1]
    assert "8.5 degrees" in rows[WHEAT][0]["text"]
    assert "11 degrees" in rows[RYE][0]["text"]
    assert rows[WHEAT][0]["weak"] is False
    assert rows[WHEAT][0]["answer"] is None
    assert max(len(cell["text"]) for cells in rows.values() for cell in cells) <= 600
    assert "Reading papers: 1 of 3" in result.err
    assert providers.bytes == b""


def test_papers_are_chosen_by_name_in_their_order_or_by_filters(papers):
    def titles(*options):
        return [row["title"] for row in papers.query("table", DOUBLING, "--json", *options).json]

    assert titles("--doc", "wheat.pdf", "--doc", RYE, "--doc", WHEAT) == [WHEAT, RYE]
    assert titles("--author", "Miller") == [RYE]
    assert titles("--doc", WHEAT, "--doc", RYE, "--author", "Miller") == [RYE]
    assert titles("--kind", "note") == ["Stone"]
    assert titles("--tag", "nothing") == []


@pytest.mark.parametrize("form", [[], ["--csv"], ["--markdown"]], ids=["text", "csv", "markdown"])
def test_a_weak_cell_says_so_and_no_other_does(papers, form):
    printed = papers.query("table", DOUBLING, UNANSWERED, "--doc", WHEAT, *form).out
    assert printed.count(WEAK) == 1
    assert printed.index("8.5 degrees") < printed.index(WEAK)


def test_a_question_gives_the_same_cell_however_it_was_typed(papers):
    typed = "\ufeff " + DOUBLING.replace(" ", "\u00a0", 1).replace(" ", "\r\n", 1)
    (row,) = papers.query("table", typed, DOUBLING, "--doc", WHEAT, "--json").json
    assert row["cells"][0] == row["cells"][1]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["dough", " ? "], "Question 2 has no words"),
        (["dough " * 200], "longer than 1,000 characters"),
        (["dough"] * 51, "from 1 to 50 questions"),
        (["dough", "--csv", "--json"], "only one of"),
        (["dough", "--model", "mystery:big"], "not a provider"),
    ],
)
def test_bad_input_is_explained_and_prints_no_table(papers, arguments, said):
    result = papers.query("table", *arguments)
    assert result.code == 2
    assert said in result.err
    assert result.out == ""


def row_with(text, visibility="public"):
    cell = Cell(question=text, page=3, text=text, weak=False, answer=text)
    record = {"authors": [text], "year": 2020, "citation_key": "key", "retracted": False, "holds": "full text"}
    return Row(doc_id="0123456789ab", title=text, visibility=visibility, cells=[cell], **record)


@pytest.mark.parametrize("text", ["=1+1", "+SUM(A1)", "-2+3", "@SUM(A1)", "\t=1+1", "3-12", "1/2", "007", "1e5"])
def test_what_a_spreadsheet_would_run_or_change_stays_text(text):
    header, values = csv.reader(io.StringIO(as_csv([text], [row_with(text)]).removeprefix("\ufeff")))
    found = dict(zip(header, values, strict=True))
    assert found["title"] == f"'{text.strip()}"
    assert found["authors"] == f"'{text.strip()}"
    assert found[f"'{text.strip()}"] == f"'{text.strip()}"
    assert found["year"] == "2020"


def test_ordinary_text_comes_back_from_the_csv_as_it_was():
    text = 'At 8.5 °C, "cold"\n| a | b |'
    _, values = csv.reader(io.StringIO(as_csv(["Q"], [row_with(text)]).removeprefix("\ufeff")))
    assert values[5:8] == [text, text, "3"]


def test_markdown_keeps_its_columns_and_makes_no_element_of_a_papers_words():
    text = "| a | b |\n<img src=x> ![i](u) [[Note]] `code` $x$ back\\| slash\\"
    html = MarkdownIt("commonmark").enable("table").render(as_markdown([text], [row_with(text)], {}))
    assert html.count("<td>") == 2
    assert html.count("<th>") == 2
    assert "<img" not in html
    assert "<code" not in html
    assert html.count("slash\\") == 5


def test_markdown_with_a_private_paper_is_marked_private(papers):
    assert papers.query("table", DOUBLING, "--markdown").out.startswith("---\nprivate: true\n---\n")
    assert papers.query("table", DOUBLING, "--markdown", "--visibility", "public").out.startswith("| Paper |")


def test_a_supported_answer_is_shown_and_its_call_is_in_the_ledger(papers, providers):
    providers.expect("Answer: **8.5 degrees** [P1].")
    assert only_cell(papers, "--model", CLOUD)["answer"] == "8.5 degrees"
    (entry,) = papers.query("ledger", "--json").json
    assert entry["purpose"] == "table"
    assert [document["title"] for document in entry["documents"]] == [WHEAT]


def test_an_answer_that_the_passage_does_not_support_is_never_the_answer(papers, providers):
    replies = [
        "12 degrees",
        "8.5 hours",
        "8.5 degrees in Oslo",
        "Yes",
        "Only under ultraviolet lamps",
        "It is 12 degrees. Activity doubles for every 8.5 degrees",
    ]
    providers.expect(*replies)
    (row,) = papers.query("table", *[DOUBLING] * len(replies), "--doc", WHEAT, "--model", LOCAL, "--json").json
    assert [cell["answer"] for cell in row["cells"]] == [None] * len(replies)
    notes = [f"Not supported by this passage: the model answered “{reply}”." for reply in replies]
    assert [cell["note"] for cell in row["cells"]] == notes


def test_a_model_is_not_asked_about_a_weak_cell_and_may_find_no_answer(papers, providers):
    providers.expect("NOT STATED.")
    (row,) = papers.query("table", UNANSWERED, DOUBLING, "--doc", WHEAT, "--model", LOCAL, "--json").json
    assert len(providers.received) == 1
    assert [cell["weak"] for cell in row["cells"]] == [True, False]
    assert [cell["answer"] for cell in row["cells"]] == [None, None]
    assert "found no answer" in row["cells"][1]["note"]


def test_a_private_paper_keeps_its_passage_and_reaches_only_a_local_model(papers, providers):
    providers.expect("11 degrees", "8.5 degrees")
    result = papers.query("table", DOUBLING, "--model", CLOUD, "--json")
    assert [row["cells"][0]["answer"] for row in result.json] == [None, "11 degrees", "8.5 degrees"]
    assert "zqyeast" in result.json[0]["cells"][0]["text"]
    assert "Withheld from the cloud model: 1 paper, private" in result.err
    assert b"zq" not in providers.bytes.replace(providers.url.encode(), b"")
    providers.expect("14 degrees")
    (row,) = papers.query("table", DOUBLING, "--doc", PRIVATE_TITLE, "--model", LOCAL, "--json").json
    assert row["cells"][0]["answer"] == "14 degrees"


def test_a_paper_made_private_since_the_last_sync_is_withheld_too(papers, providers):
    papers.set("private_vault_dirs", papers.folder.name)
    cell = only_cell(papers, "--model", CLOUD)
    assert "8.5 degrees" in cell["text"]
    assert "cloud model was not asked" in cell["note"]
    assert providers.received == []


def test_one_failed_call_costs_only_its_own_answer(papers, providers):
    providers.expect("14 degrees", Say(status=400, text="no such thing"), "8.5 degrees")
    cells = [row["cells"][0] for row in papers.query("table", DOUBLING, "--model", LOCAL, "--json").json]
    assert [cell["answer"] for cell in cells] == ["14 degrees", None, "8.5 degrees"]
    assert "no such thing" in cells[1]["note"]
    assert "11 degrees" in cells[1]["text"]


def test_a_model_that_keeps_failing_is_asked_no_more(papers, providers):
    providers.expect(*[Say(status=401)] * 3)
    rows = papers.query("table", DOUBLING, DOUBLING, "--visibility", "public", "--model", CLOUD, "--json").json
    assert len(providers.received) == 3
    assert rows[-1]["cells"][-1]["note"] == "The model was not asked."


def test_with_a_model_that_cannot_be_reached_the_table_has_its_passages(papers):
    result = papers.query("table", DOUBLING, "--model", "ollama", "--json")
    assert len(result.json) == 3
    assert "no answers" in result.err


def test_many_calls_to_a_cloud_model_need_consent(papers, providers, monkeypatch):
    monkeypatch.setattr(table_command, "CALLS_WITHOUT_ASKING", 1)
    refused = papers.query("table", DOUBLING, "--model", CLOUD, "--json")
    assert f"take 2 calls to {CLOUD}" in refused.err
    assert "--yes" in refused.err
    assert len(refused.json) == 3
    assert providers.received == []
    providers.expect("11 degrees", "8.5 degrees")
    agreed = papers.query("table", DOUBLING, "--model", CLOUD, "--yes")
    assert "Answer: 11 degrees" in agreed.out
    assert "2 supported answers from 2 calls" in agreed.err


def test_ctrl_c_prints_the_rows_so_far(papers):
    with mock.patch.object(table_run, "find_row", side_effect=[row_with("Filled"), KeyboardInterrupt]):
        result = papers.query("table", DOUBLING, "--csv")
    assert result.code == 130
    assert "Filled" in result.out
    assert "1 of 3 papers" in result.err


def test_suggest_gives_the_paper_to_cite_with_its_key_page_and_passage(papers):
    sentence = "In wheat dough, yeast activity doubles with each 8.5 degrees."
    best, *_ = papers.query("suggest", sentence, "--json").json
    assert best["title"] == WHEAT
    assert best["page"] == 2
    assert "8.5 degrees" in best["text"]
    shown = papers.query("suggest", f"- {sentence}", "-n", 1).out
    assert f"[@{best['citation_key']}] · page 2" in shown
    assert RYE not in shown


def test_suggest_says_when_nothing_says_it(papers):
    assert "Nothing in the library" in papers.query("suggest", "The quasar's redshift exceeds seven.").err
    shares_a_word = papers.query("suggest", "Quasars are cold black holes.", "--json").json
    assert {suggestion["weak"] for suggestion in shares_a_word} == {True}
    assert papers.query("suggest", " ").code == 2
