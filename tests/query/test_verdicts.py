"""`check`'s verdicts on sentences in a writer's own words."""

import shutil
from unittest import mock

import pytest

from jarvis_query import Library
from jarvis_query.evidence import cited_paper, wording
from tests.support.pdfs import FILLER
from tests.support.shelf import Shelf

PAGES = [
    f"<h3>1 Methods</h3><p>We enrolled 1,248 patients in 14 hospitals. The dose was 500 mg a day. {FILLER}</p>",
    "<h3>2 Results</h3><p>Mortality fell from 11.2% to 7.4% with zolpam. A third of the patients smoked. "
    f"Nausea occurred in 31.4% of patients and headache in 9.2%. {FILLER}</p>",
    "<h3>3 Discussion</h3><p>The median stay in hospital was 6.1 days with zolpam and 8.3 days with placebo. "
    f"The benefit was largest among elderly patients with kidney disease. {FILLER}</p>",
    f"<h3>4 Prediction</h3><p>Precision was 0.88, recall was 0.72 and specificity was 0.79. {FILLER}</p>",
    "<h3>5 The drug</h3><p>It contains 4-carene, diallyl disulfide (18.62%), diallyl sulfide (12.67%) and "
    f"1,8-cineole (14.14%). {FILLER}</p>",
    "<h3>6 Assay</h3><p>Injection error is typically less than 10% without a standard. "
    f"Significance was assessed at the P &lt; 0.05 level. {FILLER}</p>",
]


@pytest.fixture(scope="module")
def trial(tmp_path_factory, session):
    shelf = Shelf(tmp_path_factory.mktemp("trial"), session)
    shelf.pdf("trial.pdf", PAGES, title="A Trial of Zolpam", byline="Ada Baker")
    shelf.sync()
    return shelf


@pytest.fixture(scope="module")
def library(trial):
    return Library(trial.home)


@pytest.fixture(scope="module")
def citation(trial):
    return f"[@{trial.document().citation_key}]"


@pytest.fixture
def check(library, citation):
    def checked(sentence):
        (only,) = library.check(f"{sentence} {citation}.", latex=False)
        return only

    return checked


@pytest.mark.parametrize(
    ("sentence", "page"),
    [
        ("The trial recruited 1248 people", 1),
        ("About 1,250 patients took part", 1),
        ("More than 1,200 patients were enrolled", 1),
        ("Patients were enrolled in fourteen hospitals", 1),
        ("The daily dose was 0.5 g", 1),
        ("Nausea occurred in 31% of the patients", 2),
        ("Nearly a third of patients had nausea", 2),
        ("Some 33% of the patients smoked", 2),
        ("With placebo, the median stay was 8.3 days", 3),
        ("The benefit was “largest among elderly patients”", 3),
        ("The benefit was largest in elderly patients with kidney disease", 3),
        ("It reaches a precision of 0.88 and a recall of 0.72", 4),
        ("It has 14.14% 1,8-cineole", 5),
    ],
)
def test_a_true_sentence_is_supported_by_a_passage_on_the_right_page(check, sentence, page):
    checked = check(sentence)
    assert checked.verdict == "supported", checked.reason
    assert checked.flags == []
    assert checked.evidence[0].page == page


@pytest.mark.parametrize(
    ("sentence", "theirs"),
    [
        pytest.param("The trial enrolled 1,284 patients", "1,248", id="two digits in turn"),
        pytest.param("About 1,500 patients were enrolled", "1,248", id="rounded too far"),
        pytest.param("Patients were enrolled in twelve hospitals", "14", id="in words"),
        pytest.param(
            "Injection error is typically less than 18% without a standard", "less than 10%", id="a miscopied bound"
        ),
        pytest.param("Half of the patients had nausea", "31.4%", id="a fraction"),
        pytest.param("The dose was 500 g a day", "500 mg", id="another unit"),
        pytest.param("Headache occurred in 31.4% of patients", "9.2%", id="another subject's number"),
        pytest.param("The median stay was 8.3 days with zolpam", "6.1 days", id="another group's number"),
        pytest.param("Nausea occurred in 9.2% of patients and headache in 31.4%", "31.4%", id="swapped"),
        pytest.param("It reaches a precision of 0.72 and a recall of 0.88", "0.88", id="swapped in a list"),
        pytest.param("It has 18.62% diallyl sulfide", "12.67%", id="a neighbour's number in brackets"),
        pytest.param("Mortality went from 7.4% to 11.2% with zolpam", "11.2%", id="a change turned round"),
        pytest.param("The benefit was “smallest among elderly patients”", "“largest among", id="a quotation"),
    ],
)
def test_a_wrong_sentence_differs_and_shows_what_the_paper_has(check, sentence, theirs):
    checked = check(sentence)
    assert checked.verdict == "differs", checked.reason
    assert f"The paper has {theirs}" in checked.flags[0].message


def test_a_number_that_the_paper_has_nothing_like_is_flagged_as_not_found(check):
    checked = check("A course of zolpam costs 740 euros")
    assert checked.verdict == "not found"
    assert [flag.kind for flag in checked.flags] == ["number"]


@pytest.mark.parametrize(
    "sentence",
    [
        pytest.param("Older people with poor renal function gained most from zolpam", id="other words"),
        pytest.param("Glaciers retreat faster on southern slopes", id="another subject"),
        pytest.param("Mortality rose with zolpam", id="the opposite word"),
        pytest.param("The benefit was not largest among elderly patients with kidney disease", id="a negation"),
        pytest.param("Unlike that trial, we enrolled 57 nurses", id="the writer's own number"),
        pytest.param("As in that trial, the assay cost 740 euros (Fig. 3a)", id="the writer's own figure"),
        pytest.param("Zolpam belongs to four chemical families", id="a small count"),
    ],
)
def test_a_sentence_that_is_not_borne_out_gets_neither_a_tick_nor_a_flag(check, sentence):
    checked = check(sentence)
    assert checked.verdict == "not found"
    assert checked.flags == []
    assert checked.reason


def test_the_same_number_of_another_thing_gets_no_tick_and_the_papers_own_figure_is_shown(check):
    checked = check("Roughly 1,250 questionnaires came back from abroad by post")
    assert checked.verdict == "not found"
    assert "The paper has 1,248" in checked.reason


@pytest.fixture
def run_check(trial, shelf):
    shutil.copytree(trial.home.root, shelf.home.root, dirs_exist_ok=True)

    def run(draft):
        path = shelf.home.root.parent / "draft.md"
        path.write_text(draft)
        return shelf.query("check", path)

    return run


def test_the_command_ticks_only_what_is_supported(run_check, citation):
    sentences = ["The dose was 500 mg a day", "The dose was 50 mg a day", "Zolpam changed how doctors think"]
    result = run_check("\n\n".join(f"{sentence} {citation}." for sentence in sentences))
    supported, wrong, uncompared = (line for line in result.out.splitlines() if line.startswith("line"))
    assert "✓ supported" in supported
    assert "FLAGGED, differs" in wrong
    assert "? not found" in uncompared
    assert result.out.count("✓") == 1
    assert "3 cited sentences, 1 flagged, 1 supported, 1 not confirmed" in result.err


def test_a_draft_with_no_citation_is_told_how_to_cite(run_check):
    result = run_check("The dose was 500 mg a day [1].")
    assert result.code == 0
    assert "[@key]" in result.err


def test_a_long_check_shows_its_progress(run_check, citation):
    result = run_check(f"The dose was 500 mg a day {citation}.\n\n" * 150)
    assert "Checked 100 of 150 cited sentences." in result.err


def test_a_paper_is_prepared_once_however_often_it_is_quoted(library, citation):
    draft = f"It says “a third of the patients smoked” {citation}.\n\n" * 120
    with (
        mock.patch.object(cited_paper, "SourceText", wraps=cited_paper.SourceText) as prepare,
        mock.patch.object(wording, "fold_vowels", wraps=wording.fold_vowels) as split,
    ):
        checked = library.check(draft, latex=False)
    whole_paper = [call for call in split.call_args_list if "1,248" in call.args[0] and "kidney" in call.args[0]]
    assert {sentence.verdict for sentence in checked} == {"supported"}
    assert prepare.call_count == 1
    assert len(whole_paper) == 1


def test_a_threshold_that_is_one_step_wider_gets_no_tick(check):
    assert check("Significance was assessed at the P < 0.06 level").verdict != "supported"
