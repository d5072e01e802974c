"""Finding the page that answers a question, showing the answer, and saying when there is none."""

import pytest

from jarvis_query import Library
from tests.support.pdfs import FILLER
from tests.support.shelf import Shelf

TITLE = "Salt Tolerance of Barley Seedlings"
SUMMARY = (
    "We studied the salt tolerance of barley seedlings. Root length of the barley seedlings fell under salt, and "
    "the cultivars differed. Seedlings were grown for two weeks, and growth is shown for each cultivar."
)
ROWS = "\n".join(f"| Line {number} | {10 + number}.5 | {60 + number} |" for number in range(1, 19))
PAPER = f"""# {TITLE}

## Summary
{SUMMARY} {FILLER}

## Materials and methods
Seedlings were grown in sand, in a cabinet at 22 °C. {FILLER}

## Results
Table 1. Root length and survival by cultivar.

| Cultivar | Root length (mm) | Survival (%) |
|---|---|---|
{ROWS}
| Maris | 47.3 | 91 |

## Growth
Figure 2. Growth of each cultivar over two weeks.

{FILLER}

## Storage
{FILLER} {FILLER} The grain was kept in the dark. Its germination after a year was 83.4%. Nobody counted again.
"""
SURVEY = """## Introduction
The main reason is curiosity. Here we ask how fast limpets walk.

## Discussion
Our survey has two limitations. It was short, and it rained.

## 5. Conclusions
Limpets are slow.

## Thanks
This research was supported by a shellfish trust.
"""
NOTES = {
    "limpets.md": SURVEY,
    "barley.md": PAPER,
    "cars.md": "My automobile would not start, so a mechanic replaced the battery.",
    "glaciers.md": "\n\n".join(f"## Chapter {n}\n\nGlaciers and more glaciers, part {n}." for n in range(12)),
    "enzymes.md": "Fermentation depends on the temperature. The kinase Zorvex phosphorylates cytokines. A stale loaf.",
}
UNANSWERED = "What is the half-life of caesium in reindeer?"


@pytest.fixture(scope="module")
def shelf(tmp_path_factory, session):
    made = Shelf(tmp_path_factory.mktemp("answering"), session)
    for name, text in NOTES.items():
        made.note(name, text)
    made.sync()
    return made


@pytest.fixture(scope="module")
def library(shelf):
    return Library.open(shelf.home.root)


@pytest.mark.parametrize(
    ("question", "section"),
    [
        ("root length of Maris barley seedlings under salt", "Results"),
        ("How were the barley seedlings grown for the salt tolerance study?", "Materials and methods"),
        ("figure showing growth of barley seedlings of each cultivar under salt", "Growth"),
        ("germination after a year for salt tolerance of barley seedlings", "Storage"),
    ],
    ids=["table", "method", "figure", "detail"],
)
def test_naming_the_paper_does_not_drown_out_the_question(library, question, section):
    assert library.search(question)[0].section.endswith(section)


def test_a_snippet_has_the_sentence_that_answers_and_no_heading(library):
    snippet = library.search("germination of the grain after a year")[0].snippet
    assert "Its germination after a year was 83.4%." in snippet
    assert "Storage" not in snippet


def test_a_snippet_has_the_row_that_answers_under_its_header(library):
    lines = library.search("root length of Maris")[0].snippet.splitlines()
    assert lines[-3:] == ["| Cultivar | Root length (mm) | Survival (%) |", "|---|---|---|", "| Maris | 47.3 | 91 |"]


def test_the_command_shows_a_row_with_the_names_of_its_columns(shelf):
    assert (
        "    **Maris**; **Root length** (mm): 47.3; Survival (%): 91\n"
        in shelf.query("search", "root length Maris").out
    )


def test_all_hits_are_weak_when_nothing_answers(shelf):
    result = shelf.query("search", UNANSWERED)
    assert "Nothing in your library seems to answer this" in result.err
    assert result.out.count("weak match") == 10
    assert {hit["weak"] for hit in shelf.query("search", UNANSWERED, "--json").json} == {True}


@pytest.mark.parametrize("query", ["mechanic", "car trouble", '"replaced the battery" reindeer'])
def test_only_the_unrelated_hits_are_weak_when_something_answers(shelf, query):
    assert [hit.source for hit in shelf.search(query) if not hit.weak] == [str(shelf.folder / "cars.md")]
    assert shelf.query("search", query).err == ""


def test_hits_are_judged_by_their_wording_until_there_are_vectors(tmp_path, session):
    shelf = Shelf(tmp_path, session)
    shelf.note("cars.md", NOTES["cars.md"])
    shelf.note("enzymes.md", NOTES["enzymes.md"])
    shelf.pipeline("sync", "--quick", str(shelf.folder))
    assert not shelf.search("battery and mechanic")[0].weak
    assert shelf.search("battery life of lithium cells in satellites")[0].weak


def test_the_cap_on_one_document_does_not_fill_the_list_with_unrelated_ones(shelf):
    assert shelf.found("glaciers") == ["glaciers.md"] * 10


@pytest.mark.parametrize(
    ("typed", "corrected"),
    [
        ("fermentaiton", "fermentation"),
        ("Temprature of fermantation", "Temperature of fermentation"),
        ("what does zorvxe do", "what does zorvex do"),
        ("phosforylates", "phosphorylates"),
    ],
)
def test_a_misspelt_word_becomes_one_that_the_library_has(library, typed, corrected):
    assert library.corrected(typed) == corrected
    assert library.search(typed) == library.search(corrected)


@pytest.mark.parametrize(
    "typed", ['"fermentaiton"', "stole", "cytokinin", "Zorvex2", "ZORVEK", "10.1234/zorvxe", "qwzzkt"]
)
def test_a_quoted_or_real_word_or_a_symbol_is_left_as_typed(library, typed):
    assert library.corrected(typed) is None


def test_the_command_says_what_it_corrected(shelf):
    result = shelf.query("search", "fermentaiton", "-n", "1")
    assert "Showing results for: fermentation" in result.err
    assert "**Fermentation** depends" in result.out


def test_a_table_says_what_it_corrected(shelf):
    result = shelf.query("table", "germinaton of the grain", "--doc", "barley", "--json")
    assert "Searching for: germination of the grain" in result.err
    assert "83.4%" in result.json[0]["cells"][0]["text"]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is the aim of the study?", "Here we ask how fast limpets walk."),
        ("Main finding", "Limpets are slow."),
        ("What did the authors conclude?", "Limpets are slow."),
        ("limitations", "Our survey has two limitations. It was short, and it rained."),
        ("Who funded the work?", "This research was supported by a shellfish trust."),
    ],
)
def test_a_table_finds_what_every_paper_states_in_a_set_phrase(shelf, question, answer):
    (cell,) = shelf.query("table", question, "--doc", "limpets", "--json").json[0]["cells"]
    assert cell["text"] == answer
    assert not cell["weak"]


def test_a_paper_with_no_such_phrase_gets_a_weak_cell(shelf):
    (cell,) = shelf.query("table", "Who funded the work?", "--doc", "barley", "--json").json[0]["cells"]
    assert cell["weak"]
