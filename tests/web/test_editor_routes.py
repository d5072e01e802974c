from unittest import mock

import pytest

from jarvis_query import Library
from jarvis_web.drafts.store import Drafts

TRUE = "Yeast activity doubles for every 8.5 degrees of warmth [@bakertemperature]."
FALSE = "Yeast activity doubles for every 12 degrees of warmth [@bakertemperature]."


@pytest.fixture
def verdicts(bakery, web):
    return lambda text, name="main.md": web.post("editor/verdicts", json={"name": name, "text": text}).json()


def in_browser(text, row):
    return text.encode("utf-16-le")[2 * row["start"] : 2 * row["end"]].decode("utf-16-le")


def test_each_verdict_is_placed_on_its_sentence_as_a_browser_counts(verdicts):
    text = f"# 🦦 𝑥\n\n```\n{FALSE}\n\n{FALSE}\n```\n\nWe bake. {TRUE}\n{FALSE}\n\n{TRUE}\n"
    rows = verdicts(text)
    assert [in_browser(text, row) for row in rows] == [TRUE, FALSE, TRUE]
    assert [row["verdict"] for row in rows] == ["supported", "differs", "supported"]
    assert [row["line"] for row in rows] == [9, 10, 12]


def test_a_latex_preamble_and_comments_are_not_checked(verdicts):
    sentence = "Cold dough rises slowly \\cite{bakertemperature}."
    text = f"\\title{{A \\cite{{a}}}}\n\n\\begin{{document}}\n% Not \\cite{{b}}.\n{sentence}\n"
    assert [in_browser(text, row) for row in verdicts(text, "main.tex")] == [sentence]


def test_only_changed_paragraphs_are_checked_again_until_the_library_changes(bakery, verdicts):
    verdicts(TRUE)
    with mock.patch.object(Library, "check", autospec=True, side_effect=Library.check) as check:
        assert [row["verdict"] for row in verdicts(f"{FALSE}\n\n{TRUE}")] == ["differs", "supported"]
    assert [call.args[1] for call in check.call_args_list] == [FALSE]
    bakery.pipeline("set-meta", "Temperature and Dough", "--title", "Warm Dough")
    assert verdicts(TRUE)[0]["evidence"][0]["title"] == "Warm Dough"


def test_a_latex_sentence_gets_its_paper_and_page(bakery, web):
    asked = {"name": "main.tex", "sentence": "\\emph{Warmth} speeds up yeast~activity."}
    best = web.post("editor/suggestions", json=asked).json()[0]
    assert best["citation_key"] == "bakertemperature"
    assert best["page"] == 2


def test_writing_needs_no_library(web):
    assert web.post("editor/verdicts", json={"name": "main.md", "text": "No citation."}).json() == []
    assert web.post("editor/suggestions", json={"name": "main.md", "sentence": "Yeast."}).json() == []


def test_the_preview_has_places_only_for_the_drafts_own_images(web):
    text = '![A "<b>" plot](<./my plot.png>) ![Far](https://x.invalid/a.png)'
    shown = web.post("preview", json={"name": "main.md", "text": text}).json()
    assert 'data-image="my plot.png">A "&lt;b&gt;" plot</span>' in shown
    assert "x.invalid" not in shown


def test_the_preview_shows_footnotes_and_keeps_punctuation_with_its_citation(bakery, web):
    text = "Dough rises [@bakertemperature].[^warm]\n\n[^warm]: If it is warm."
    shown = web.post("preview", json={"name": "main.md", "text": text}).json()
    assert '<span class="unbroken">(<button' in shown
    assert "</button>).</span><sup>1</sup>" in shown
    assert "If it is warm." in shown
    assert "[^warm]" not in shown


def test_a_key_of_the_drafts_own_bibliography_is_completed_labelled_and_no_alarm(bakery, web):
    entry = "@book{Meer:99,\n author = {van der Meer, Joost and Ada Baker},\n title = {On {Rye}}, year = 1999}"
    draft = Drafts(bakery.home).create("Rye", "refs.bib", entry).id
    (found,) = web.get("keys", params={"q": "rye", "draft": draft}).json()
    assert found == {"key": "Meer:99", "title": "On Rye", "by": "van der Meer et al. 1999", "retracted": False}
    asked = {"name": "main.md", "text": "Rye is dark [see @Meer:99, p. 3]. It is old [@nobody].", "draft": draft}
    assert "(see van der Meer et al. 1999, p. 3)" in web.post("preview", json=asked).json()
    own, unknown = web.post("editor/verdicts", json=asked).json()
    assert own["verdict"] == "not found"
    assert own["flags"] == []
    assert own["reason"].startswith("Only the draft's bibliography has Meer:99")
    assert [flag["kind"] for flag in unknown["flags"]] == ["unknown key"]
