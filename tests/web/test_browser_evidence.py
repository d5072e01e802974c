"""The Evidence view, on one server whose library no test changes."""

import csv
import json
import shutil
from contextlib import closing
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.browser import HALF_SCREEN, open_page, press, running_web, serious_findings
from tests.support.compared_papers import CROP, DOUBLING, PRIVATE_TITLE, RYE, WHEAT
from tests.support.providers import SPECS, Providers
from tests.support.shelf import Shelf

UNANSWERED = "Which telescope observed the quasar's redshift?"


@pytest.fixture(scope="module")
def models():
    with closing(Providers()) as running:
        yield running


@pytest.fixture(scope="module")
def link(compared_papers, models, tmp_path_factory, session):
    shelf = Shelf(tmp_path_factory.mktemp("served"), session)
    shutil.copytree(compared_papers.home.root, shelf.home.root, dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in models.environment.items():
            patch.setenv(name, value)
        with running_web(shelf) as printed:
            yield printed


def table_of(*questions):
    return f"#/evidence?{urlencode({'q': questions}, doseq=True)}"


def row_of(page, title):
    return page.get_by_role("row").filter(has=page.get_by_role("rowheader", name=title))


def ask(page, question):
    page.get_by_role("textbox", name="Question").fill(question)
    page.keyboard.press("Enter")


def exported(page, label):
    press(page, "Export")
    with page.expect_download() as saving:
        page.get_by_role("menuitem", name=label).click()
    return saving.value.path().read_text(encoding="utf-8-sig")


def test_questions_and_chosen_papers_fill_a_table_that_a_reload_and_back_restore(browser, link):
    with open_page(browser, link, at="#/evidence") as page:
        ask(page, DOUBLING)
        ask(page, UNANSWERED)
        expect(row_of(page, WHEAT)).to_contain_text("8.5 degrees")
        expect(page.get_by_text("6 cells · 3 weak")).to_be_visible()
        expect(row_of(page, RYE).get_by_role("cell").first).to_contain_text("<img src=x>")
        expect(row_of(page, RYE).get_by_role("cell").last).to_contain_text("Weak match")
        assert serious_findings(page) == []

        page.get_by_role("button", name="Choose papers").click()
        page.get_by_role("checkbox", name=WHEAT).check()
        assert serious_findings(page) == []
        press(page, "Use 1 paper")
        page.reload()
        expect(page.get_by_text("2 cells · 1 weak")).to_be_visible()
        expect(row_of(page, WHEAT)).to_contain_text("8.5 degrees")
        press(page, "Change question 2")
        page.get_by_role("menuitem", name="Remove").click()
        expect(page.get_by_role("columnheader")).to_have_count(2)
        page.go_back()
        page.go_back()
        expect(page.get_by_text("6 cells · 3 weak")).to_be_visible()


def test_the_keys_reach_a_cell_and_open_its_page(browser, link):
    with open_page(browser, link, at=table_of(CROP, DOUBLING), color_scheme="dark", viewport=HALF_SCREEN) as page:
        expect(page.get_by_text("6 cells")).to_be_visible()
        assert serious_findings(page) == []
        page.get_by_role("link", name=RYE).first.focus()
        for key in ("ArrowDown", "ArrowRight", "ArrowRight", "Enter"):
            page.keyboard.press(key)
        expect(page.get_by_role("button", name="Close the document")).to_be_visible()
        assert "page=2&passage=" in page.url
        assert "8.5+degrees" in page.url


def test_stop_leaves_the_rest_unfilled_until_continue_and_an_export_says_so(browser, link):
    with open_page(browser, link, at="#/evidence") as page:
        held = []
        page.route("**/api/evidence/cells", lambda route: held.append(route))
        ask(page, DOUBLING)
        press(page, "Stop")
        expect(page.get_by_text("0 of 3")).to_be_visible()
        assert "before this cell was filled" in exported(page, "CSV")
        assert len(held) <= 1
        page.unroute("**/api/evidence/cells")
        press(page, "Continue")
        expect(page.get_by_text("3 cells")).to_be_visible()
        rows = list(csv.DictReader(exported(page, "CSV").splitlines(keepends=True)))
        assert [row[f"{DOUBLING} [page]"] for row in rows] == ["2", "2", "2"]
        assert exported(page, "Markdown").startswith("---\nprivate: true")


def test_answers_come_only_when_agreed_to_and_outlast_a_reload(browser, link, models):
    with open_page(browser, link, at=table_of(DOUBLING)) as page:
        expect(page.get_by_text("3 cells")).to_be_visible()
        press(page, "Add answers")
        page.get_by_label("Model").select_option(SPECS[1])
        expect(page.get_by_role("dialog")).to_contain_text("Private papers are not sent, and this table has 1.")
        assert models.received == []
        models.expect("12 degrees", "8.5 degrees")
        press(page, "Make 2 calls")
        expect(page.get_by_text("1 supported answer")).to_be_visible()
        page.reload()
        expect(row_of(page, WHEAT).get_by_role("img", name="Supported")).to_be_visible()
        expect(row_of(page, RYE)).to_contain_text("Not supported")
        expect(row_of(page, RYE).get_by_role("img", name="Supported")).to_have_count(0)
        answers = {row["title"]: row["cells"][0]["answer"] for row in json.loads(exported(page, "JSON"))}
    assert answers == {PRIVATE_TITLE: None, RYE: None, WHEAT: "8.5 degrees"}
    assert len(models.received) == 2
    assert models.faults_left() == []


def test_a_corrected_question_says_so(browser, link):
    with open_page(browser, link, at=table_of(CROP.replace("milled", "miled"))) as page:
        expect(page.get_by_text(f"Searched as: {CROP}")).to_be_visible()
        expect(row_of(page, WHEAT)).to_contain_text("Bergen")
