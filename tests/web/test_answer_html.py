import pytest
from bs4 import BeautifulSoup

from jarvis_query.evidence.citations import Citation, Passage, check_answer
from jarvis_web.answer_html import answer_html, pending_answer_html

PLACE = {"doc_id": "d", "title": "Rye", "source": "rye.md", "page": None, "section": None, "link": ""}
PASSAGE = Passage(id="P1", text="The dough rose for 8.5 hours.", **PLACE)
SUPPORTED = Citation(**vars(PASSAGE), verified=True)


def shown(answer, citations=(SUPPORTED,)):
    return BeautifulSoup(answer_html(answer, citations), "html.parser")


def checked_and_shown(answer):
    checked = check_answer(answer, {"P1": PASSAGE})
    return shown(checked.text, checked.citations)


def test_an_answer_that_opens_with_a_rule_loses_nothing():
    answer = "---\nKept words.\n\n---\nThe rest."
    assert "Kept words." in shown(answer).text
    assert "Kept words." in pending_answer_html(answer)


def test_a_line_that_opens_with_a_marker_is_not_taken_for_a_link_definition():
    assert "Smith" in shown("Sources:\n\n[P1]: Smith").text


def test_a_supported_citation_is_verified_and_has_a_sign():
    chip = checked_and_shown("The dough rose for 8.5 hours [P1].").button
    assert "verified" in chip["class"]
    assert chip["data-verdict"] == "supported"
    assert chip.text == "1✓"


@pytest.mark.parametrize("marker", ["[P1]", r"\[P1\]", "&#91;P1&#93;", r"[P1\]", "[P9]", r"\[P9\]"])
def test_a_wrong_claim_is_never_verified_however_its_marker_is_written(marker):
    page = checked_and_shown(f"The dough rose for 12 hours {marker}.")
    assert "12 hours" in page.text
    assert page.select(".verified") == []
    assert "✓" not in page.text


def test_each_claim_that_cites_one_passage_has_its_own_verdict():
    claims = ["The dough rose for 12 hours", "The dough rose for 8.5 hours", "Otters hold hands while they sleep"]
    page = checked_and_shown("\n\n".join(f"{claim} [P1]." for claim in claims))
    assert [chip.text for chip in page.select(".cite")] == ["1≠", "1✓", "1?"]


def test_a_stored_answers_plain_marker_is_not_trusted_beside_a_doubted_one():
    answer = "The dough rose for 3 hours [P1?].\n\nThe dough rose for twelve hours [P1]. See [P9]."
    assert shown(answer, [Citation(**vars(PASSAGE), verified=False)]).select(".verified") == []


def test_a_marker_that_the_check_did_not_see_borrows_no_verdict():
    chips = shown(r"It is 8.5 [P1]. It is 12 \[P1\]. It is 3 [P9].").select(".cite")
    assert [chip["data-verdict"] for chip in chips] == ["supported", "unchecked", "unknown"]


def test_a_plain_marker_of_an_unsupported_citation_is_doubted():
    chip = shown("It is 12 [P1].", [Citation(**vars(PASSAGE), verified=False)]).button
    assert chip["class"] == ["cite", "doubted"]
    assert chip.text == "1?"


def test_an_unfinished_answer_has_no_verdicts():
    page = BeautifulSoup(pending_answer_html("It is 12 [P1]."), "html.parser")
    assert page.select_one(".cite")["class"] == ["cite"]


def test_maths_and_tables_render_and_prices_stay_text():
    page = shown("From $5 to $6, $x^2$ and \\(y\\) [P1?]\n\n|a|\n|-|\n|b|")
    assert len(page.select("math")) == 2
    assert page.select_one("button.doubted")["data-cite"] == "P1"
    assert page.td.text == "b"
    assert "From $5 to $6" in page.text
