"""What an MCP client can read of a paper, and the ids by which it cites and reads again."""

import datetime
import re
import shutil
from unittest import mock

import pytest

from jarvis_core.model.figures import Figure
from jarvis_pipeline.catalog import note_ids
from jarvis_query import Library
from jarvis_query.chat.tools.parts import figure_excerpt
from tests.support.compared_papers import ABSTRACT, DOUBLING, PRIVATE_TITLE, RYE, WHEAT
from tests.support.mcp_client import McpClient
from tests.support.providers import SPECS, call

SENTENCE = "In wheat dough, yeast activity doubles with each 8.5 degrees."
QUOTING_CALLS = [
    ("search", {"query": DOUBLING}),
    ("overview", {"document": WHEAT}),
    ("read_document", {"document": WHEAT}),
    ("read_note", {"note": "Ovens"}),
    ("figures", {"document": WHEAT}),
    ("highlights", {}),
    ("table", {"questions": [DOUBLING]}),
    ("suggest", {"sentence": SENTENCE}),
]


@pytest.fixture
def papers(compared_papers, shelf):
    shutil.copytree(compared_papers.home.root, shelf.home.root, dirs_exist_ok=True)
    return shelf


@pytest.fixture
def client(papers):
    return McpClient(papers, library=Library(papers.home))


def passages_in(reply):
    """Each passage's text, by its id."""
    return dict(re.findall(r'<passage id="(.*?)".*?>\n(.*?)\n</passage>', reply, re.S))


def test_an_overview_has_the_abstract_outline_figures_and_date_added(client):
    overview = client.call("overview", document=WHEAT)
    assert list(passages_in(overview).values()) == [ABSTRACT]
    assert "- 1 Methods (page 1)\n- 2 Results (page 2)" in overview
    assert "- Figure 1 (page 2): Volume of the loaves over time." in overview
    assert datetime.date.fromisoformat(re.search(r"added (\S+)", overview)[1]).year >= 2026
    assert "1 highlight" in overview


def test_a_section_is_read_by_its_heading_with_its_subsections(client):
    results = client.call("read_document", document=WHEAT, section="results")
    assert "8.5 degrees" in results
    assert "Bergen" not in results
    assert "takes a night" in client.call("read_document", document="Ovens", section="Stone")
    assert "250 degrees" not in client.call("read_document", document="Ovens", section="Stone > Cooling")
    assert "1 Methods; 2 Results" in client.call("read_document", document=WHEAT, section="Discussion")


def test_a_text_as_long_as_a_paper_is_read_in_two_calls(shelf):
    paragraph = "The cabinet held its warmth through trial {}, and the dough rose as expected. " * 10
    shelf.note("Long.md", "\n\n".join(paragraph.format(*[number] * 10) for number in range(100)))
    shelf.quick()
    client = McpClient(shelf)
    assert "its text in 2 parts" in client.call("overview", document="Long")
    read = client.call("read_document", document="Long") + client.call("read_document", document="Long", part=2)
    assert len(set(re.findall(r"trial \d+", read))) == 100
    assert "The last is part 2" in client.call("read_document", document="Long", part=3)


def test_figures_are_read_by_their_label_and_a_table_has_its_cells(client, papers):
    assert "Volume of the loaves" in client.call("figures", document=WHEAT, label="fig. 1")
    assert "It has Figure 1." in client.call("figures", document=WHEAT, label="Table 1")
    table = Figure(kind="table", label="Table 1", caption="Yields.", page=1, rows=[["Crop", "a|b"], ["Rye", "12.5"]])
    text = figure_excerpt(Library(papers.home).find(WHEAT), table).text
    assert text == "Table 1. Yields.\n| Crop | a\\|b |\n| --- | --- |\n| Rye | 12.5 |"


def test_related_papers_and_bibtex_leave_out_what_is_private(client, papers):
    related = client.call("related", document=WHEAT)
    assert RYE in related
    assert PRIVATE_TITLE not in related
    assert PRIVATE_TITLE in McpClient(papers, local=True).call("related", document=WHEAT)
    assert papers.query("cite", WHEAT, RYE).out.strip() in client.call("bibtex", documents=[WHEAT, RYE])
    assert client.call("bibtex", documents=[PRIVATE_TITLE]) == client.call("bibtex", documents=["No such paper"])


def test_the_documents_last_added_are_listed_first(shelf):
    shelf.note("Almonds.md", "Almonds go in first.")
    with mock.patch.object(note_ids, "now_in_utc", lambda: "2020-05-01T09:00:00+00:00"):
        shelf.quick()
    shelf.note("Zest.md", "Lemon zest goes in last.")
    shelf.quick()
    newer, older = McpClient(shelf).call("list_documents", order="added").splitlines()[2:4]
    assert "note: Zest" in newer
    assert "note: Almonds | added 2020-05-01" in older


def test_table_and_suggest_quote_the_public_papers(client):
    table = client.call("table", questions=[DOUBLING, "Which telescope observed the quasar?"])
    assert "2 papers." in table
    assert "8.5 degrees" in table
    assert "11 degrees" in table
    assert table.count("weak=true") == 2
    assert WHEAT in client.call("suggest", sentence=SENTENCE).splitlines()[1]


def test_a_model_is_told_when_nothing_seems_to_answer(client):
    assert "Nothing in the library seems to answer" in client.call("search", query="What is the quasar's redshift?")
    assert "Nothing in the library seems" in client.call("suggest", sentence="The quasar's redshift exceeds seven.")


def test_an_id_names_one_text_in_every_call(client):
    known = {}
    for tool, arguments in QUOTING_CALLS * 2:
        for passage_id, text in passages_in(client.call(tool, **arguments)).items():
            assert known.setdefault(passage_id, text) == text
    found = passages_in(client.call("search", query=DOUBLING, document=WHEAT, kind="paper"))
    assert next(iter(found)) in passages_in(client.call("read_document", document=WHEAT, page=2))


@pytest.mark.parametrize(("tool", "arguments"), QUOTING_CALLS, ids=[tool for tool, _ in QUOTING_CALLS])
def test_every_id_can_be_read_again(client, tool, arguments):
    quoted = passages_in(client.call(tool, **arguments))
    assert quoted
    for passage_id, text in quoted.items():
        (again,) = passages_in(client.call("read_passage", id=passage_id)).values()
        assert text.split("\n")[-1][-30:] in again


def test_an_id_outlasts_a_sync_and_says_so_once_its_text_has_gone(shelf):
    client = McpClient(shelf)
    shelf.note("Log.md", "# Monday\nThe oven was cold.\n\n# Tuesday\nThe dough was sour.")
    shelf.quick()
    monday, tuesday = passages_in(client.call("read_note", note="Log"))
    shelf.note("Another.md", "It sorts first.")
    shelf.note("Log.md", "# Sunday\nRest.\n\n# Monday\nThe oven was cold.\n\n# Tuesday\nThe dough was sweet.")
    shelf.quick()
    assert "oven was cold" in client.call("read_passage", id=monday)
    assert len(passages_in(client.call("read_passage", id=monday, neighbours=1))) == 3
    assert "no such passage now" in client.call("read_passage", id=tuesday)
    assert "not a passage's id" in client.call("read_passage", id="P1")


def test_a_private_passages_id_looks_like_an_unknown_one_to_a_cloud_client(client, papers):
    passage_id, *_ = passages_in(McpClient(papers, local=True).call("read_document", document=PRIVATE_TITLE))
    assert client.call("read_passage", id=passage_id) == client.call("read_passage", id="0123456789ab-p1-01234567")


@pytest.mark.parametrize(
    ("tool", "arguments"), [("highlights", {}), ("search", {"query": "doubt", "kind": "highlight"})]
)
def test_a_highlights_comment_is_apart_from_its_quotation(client, tool, arguments):
    (text,) = passages_in(client.call(tool, **arguments)).values()
    assert text == "<quotation>Cold dough</quotation>\n<researchers_comment>I doubt it.\nAsk Ada.</researchers_comment>"


def test_chat_cites_a_cell_of_the_table_tool(papers, providers):
    asked = call("table", questions=[DOUBLING], documents=[RYE])
    providers.expect(asked, "Yeast activity doubles for every 11 degrees [P1].")
    (citation,) = papers.query("ask", "And in rye?", "--model", SPECS[1], "--json").json["citations"]
    assert citation["title"] == RYE
    assert citation["page"] == 2
    assert citation["verified"]
