"""A citation in an answer is judged by everything that a reader takes it to cover."""

import pytest

from jarvis_query.evidence.citations import Passage, check_answer

PLACE = {"doc_id": "d", "source": "dough.pdf", "page": 2, "section": None, "link": ""}
PASSAGES = {
    "P1": Passage(
        id="P1",
        title="Temperature and Dough",
        text="Yeast activity doubles for every 8.5 degrees of warmth. Cold dough rises slowly.",
        **PLACE,
    ),
    "P2": Passage(id="P2", title="Ovens", text="A stone oven holds 250 degrees.", **PLACE),
}
LAYOUTS = {
    "a sentence": "It is {} [P1].",
    "an escaped marker": r"It is {} \[P1\].",
    "a marker of entities": "It is {} &#91;P1&#93;.",
    "a list after its lead-in": "It reports [P1]:\n- Yeast activity doubles every {} degrees",
    "a bare item after a blank line": "It reports [P1]:\n\n- {}",
    "a numbered list": "It reports [P1]:\n\n1. Cold dough rises slowly\n2. Yeast doubles for every {} degrees",
    "a table before its source": "| What | Value |\n|---|---|\n| Doubling | {} degrees |\n\nSource: [P1]",
    "a sentence before the citing one": "It is {}. That is the finding [P1].",
    "a sentence after the citing one": "[P1] studied dough. Activity doubles every {} degrees.",
    "a marker on its own line": "It is {}.\n\n[P1]",
    "a heading": "## Findings [P1]\n\nActivity doubles every {} degrees.",
}
each_layout = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)


@each_layout
def test_the_passages_own_number_is_supported(layout):
    checked = check_answer(layout.format(8.5), PASSAGES)
    (citation,) = checked.citations
    assert citation.verdict == "supported"
    assert citation.verified
    assert "[P1]" in checked.text


@each_layout
def test_a_wrong_number_differs_and_the_passages_own_is_shown(layout):
    checked = check_answer(layout.format(12), PASSAGES)
    (citation,) = checked.citations
    assert citation.verdict == "differs"
    assert not citation.verified
    assert citation.missing == ["12"]
    assert "8.5 degrees" in citation.reason
    assert "[P1?]" in checked.text


def test_an_invented_id_is_dropped_though_it_is_escaped():
    checked = check_answer(r"It is 12 \[P9\].", PASSAGES)
    assert checked.text == "It is 12."
    assert checked.citations == []
    assert checked.dropped == ["P9"]


def test_a_sentence_that_could_not_be_compared_gets_no_tick_and_says_so():
    (citation,) = check_answer("Chilled dough is sluggish to rise [P1].", PASSAGES).citations
    assert citation.verdict == "not found"
    assert citation.missing == []
    assert "could not be compared" in citation.reason


def test_a_marker_with_nothing_to_cover_gets_no_tick():
    (citation,) = check_answer("Source: [P1]", PASSAGES).citations
    assert citation.verdict == "not found"


def test_each_item_of_a_list_is_held_to_its_own_citation():
    answer = "- Yeast activity doubles every 8.5 degrees [P1]\n- A stone oven holds 300 degrees [P2]"
    verdicts = {citation.id: citation.verdict for citation in check_answer(answer, PASSAGES).citations}
    assert verdicts == {"P1": "supported", "P2": "differs"}


def test_a_passage_that_adds_nothing_borrows_no_tick_from_one_cited_beside_it():
    answer = "Yeast activity doubles for every 8.5 degrees of warmth [P1, P2]."
    verdicts = {citation.id: citation.verdict for citation in check_answer(answer, PASSAGES).citations}
    assert verdicts == {"P1": "supported", "P2": "not found"}
