"""The reader in Chromium. Where it draws something, PyMuPDF says which words lie there."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from jarvis_core.home.locks import lock
from jarvis_core.model.requests import Requests
from tests.support.browser import HALF_SCREEN, open_page, press, running_web, serious_findings
from tests.support.citing_papers import DIET, LACKING
from tests.support.marks import words_under
from tests.support.reading import (
    ACROSS_COLUMNS,
    CLAIM,
    IN_ZOTERO,
    SIDEWAYS,
    TITLE,
    boxes_drawn,
    drag_over,
    reading_library,
    sheet,
)
from tests.support.shelf import Shelf


@pytest.fixture(scope="module")
def otters(tmp_path_factory, session):
    return reading_library(Shelf(tmp_path_factory.mktemp("reading"), session))


@pytest.fixture(scope="module")
def link(otters):
    """The lock stands for a running `up`, so requests wait for a test's own sync."""
    with lock(otters.home, "up"), running_web(otters) as printed:
        yield printed


@pytest.fixture
def survey(otters):
    return otters.folder / "survey.pdf"


def place(shelf, name, **parameters):
    (document,) = [document for document in shelf.documents() if document.source.endswith(name)]
    return "#/search?" + urlencode({"doc": document.doc_id} | parameters)


def visit(page, fragment):
    page.goto(page.url.partition("#")[0] + fragment)


def page_field(page):
    return page.get_by_role("textbox", name="Page", exact=True)


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def test_a_passage_is_marked_exactly_across_columns_and_on_a_turned_page(browser, link, otters, survey):
    with open_page(browser, link, at=place(otters, "survey.pdf", page=2, passage=ACROSS_COLUMNS)) as page:
        assert words_under(survey, boxes_drawn(page, 2, ".reader-passage")) == ACROSS_COLUMNS
        expect(page_field(page)).to_have_value("102")
        expect(page.get_by_role("heading", name=TITLE)).to_be_visible()

        press(page, "Next page")
        press(page, "Next page")
        expect(page).to_have_url(re.compile("page=4.*passage_page=2"))
        page.reload()
        expect(page_field(page)).to_have_value("104")

        visit(page, place(otters, "survey.pdf", page=3, passage=SIDEWAYS))
        assert words_under(survey, boxes_drawn(page, 3, ".reader-passage")) == SIDEWAYS
        page.go_back()
        expect(page_field(page)).to_have_value("104")

        press(page, "Close the document")
        visit(page, place(otters, "survey.pdf"))
        expect(page_field(page)).to_have_value("104")


def test_pages_are_turned_searched_and_zoomed_by_keyboard(browser, link, otters):
    with open_page(browser, link, at=place(otters, "survey.pdf")) as page:
        page.on("dialog", lambda dialog: pytest.fail("The PDF's script ran."))
        expect(page_field(page)).to_have_value("101")
        page.get_by_role("button", name="Next page").focus()
        page.keyboard.press("Enter")
        page.keyboard.press("Enter")
        expect(page_field(page)).to_have_value("103")

        page.keyboard.type("g105\n")
        expect(sheet(page, 5)).to_be_in_viewport()
        page.keyboard.press("b")
        expect(page_field(page)).to_have_value("103")
        page.keyboard.type("g999\n")
        expect(page.get_by_role("alert")).to_have_text("No such page")

        page.keyboard.press("Control+f")
        page.get_by_role("textbox", name="Find").fill("WEIRS")
        expect(page.get_by_role("search").get_by_role("status")).to_have_text("2 of 2")
        page.keyboard.press("Enter")
        expect(sheet(page, 1).locator(".highlight.selected")).to_be_in_viewport()
        page.keyboard.press("Escape")
        expect(page.get_by_role("textbox", name="Find")).to_be_hidden()

        fit = page.get_by_role("button", name="Fit the width")
        page.keyboard.press("+")
        expect(fit).to_have_attribute("aria-pressed", "false")
        page.keyboard.press("0")
        expect(fit).to_have_attribute("aria-pressed", "true")
        narrow = sheet(page, 1).bounding_box()["width"]
        page.get_by_role("separator", name="Width of the reader").press("Home")
        page.wait_for_function("narrow => document.querySelector('.page').offsetWidth > 1.5 * narrow", arg=narrow)


def test_a_citation_shows_its_reference_which_can_be_added_or_opened(browser, link, otters, survey):
    with open_page(browser, link, at=place(otters, "survey.pdf")) as page:
        assert words_under(survey, boxes_drawn(page, 1, ".reader-citation-words")) == "[1]. [2]."
        card = page.get_by_role("dialog", name="Cited here")
        page.get_by_role("button", name="Citation 2").hover()
        expect(card).to_contain_text(LACKING)
        assert serious_findings(page) == []
        press(card, "Add to library")
        expect(card).to_contain_text("Adding…")
        (request,) = [request for request in Requests(otters.home).pending() if request.action == "add"]
        assert request.target == "10.1000/mustelid.7"
        Requests(otters.home).finish(request, "No such DOI is registered.", failed=True)
        expect(page.get_by_text("No such DOI is registered.")).to_be_visible()

        page.get_by_role("button", name="Citation 1").focus()
        card.get_by_role("link", name="Open").click()
        expect(page.get_by_role("heading", name=DIET)).to_be_visible()
        press(page, "Cited by")
        page.get_by_role("link", name="They eat eels").click()
        assert words_under(survey, boxes_drawn(page, 1, ".reader-passage")) == "They eat eels [1]."


def test_the_panel_leads_to_headings_figures_and_notes_in_a_dark_half_screen(browser, link, otters):
    options = {"color_scheme": "dark", "viewport": HALF_SCREEN}
    with open_page(browser, link, at=place(otters, "survey.pdf", panel="outline"), **options) as page:
        expect(page_field(page)).to_have_value("101")
        press(page, "Results 104")
        expect(page_field(page)).to_have_value("104")
        press(page, "Back to page 101")
        press(page, "Figures")
        page.get_by_role("button", name="Weirs along the river").click()
        expect(sheet(page, 4).locator(".reader-passage")).to_be_in_viewport()
        press(page, "References")
        page.get_by_label("Filter the references").fill("sato")
        expect(page.get_by_role("region", name="References").get_by_role("listitem")).to_contain_text([LACKING])
        assert serious_findings(page) == []
        press(page, "Related")
        page.get_by_role("link", name="Diary").first.click()
        expect(page.get_by_role("region", name="Text")).to_contain_text("A heron stood")


def test_selected_words_are_quoted_highlighted_commented_on_and_found(browser, link, otters, survey):
    comment = "<b>Check</b> zqsluices"
    with open_page(browser, link, at=place(otters, "survey.pdf")) as page:
        drag_over(page, survey, CLAIM)
        press(page, "Copy with citation")
        expect(page.get_by_text("Copied, with its citation.")).to_be_visible()
        assert clipboard(page) == f"“{CLAIM}” (Novak and Hale, p. 101)"

        page.keyboard.type(f"c{comment}")
        expect(page.get_by_role("textbox", name="Comment")).to_have_value(comment)
        assert serious_findings(page) == []
        # By now the mark has been saved and listed, and the open editor must have kept its text.
        expect(page.get_by_role("textbox", name="Comment")).to_have_value(comment)
        with page.expect_response(lambda response: response.request.method == "PATCH"):
            page.keyboard.press("Escape")
        page.reload()
        assert words_under(survey, boxes_drawn(page, 1, ".reader-mark")) == CLAIM

        otters.quick()
        press(page, "Close the document")
        page.get_by_role("searchbox", name="Search").fill("zqsluices")
        page.get_by_role("main").get_by_role("link").filter(has_text=comment).click()
        press(page, f"Comment: {comment}")
        press(page, "Delete")
        expect(page.locator(".reader-mark")).to_have_count(0)
        press(page, "Undo")
        expect(page.get_by_role("button", name=f"Comment: {comment}")).to_be_visible()


def test_zoteros_highlights_are_drawn_where_their_words_are_certain_and_a_comment_leads_there(browser, link, otters):
    (path,) = otters.folder.parent.rglob("mink.pdf")
    with open_page(browser, link, at=place(otters, "mink.pdf", passage="Ask the warden")) as page:
        assert words_under(path, boxes_drawn(page, 1, ".reader-mark")) == IN_ZOTERO
        assert words_under(path, boxes_drawn(page, 1, ".reader-passage")) == IN_ZOTERO
        expect(page.get_by_role("blockquote")).to_have_count(0)


def test_a_short_table_row_is_marked_far_from_its_caption(browser, link, otters, survey):
    passage = f"{CLAIM} Their diet and range are listed below.\n\n| They | eat | eels |"
    with open_page(browser, link, at=place(otters, "survey.pdf", page=1, passage=passage)) as page:
        assert "They eat eels" in words_under(survey, boxes_drawn(page, 1, ".reader-passage"))


def test_a_passage_is_quoted_above_a_scan_and_marked_in_a_note(browser, link, otters):
    with open_page(browser, link, at=place(otters, "scan.pdf", passage="three separate days")) as page:
        expect(page.get_by_role("blockquote")).to_have_text("three separate days")
        visit(page, place(otters, "Diary.md", passage="A heron stood on the weir."))
        expect(page.locator(".marked")).to_contain_text("A heron")
        expect(page.locator(".marked")).to_be_in_viewport()
