"""The Library view in Chromium. The lock stands for a running `up`, so a change waits for the test's own sync."""

import os
import re

import pytest
from playwright.sync_api import expect

from jarvis_core.home.locks import lock
from jarvis_core.model.requests import Requests
from jarvis_query import Library
from tests.support.browser import HALF_SCREEN, open_page, press, running_web, serious_findings
from tests.support.citing_papers import COUNTS, DIET, HOLTS, LACKING, citing_library
from tests.support.pdfs import FILLER, write_pdf
from tests.support.processes import eventually
from tests.support.shelf import Shelf

NOTES = 130


@pytest.fixture(scope="module")
def served(tmp_path_factory, session):
    """A shelf and its server's link. Each test changes only documents of its own."""
    shelf = citing_library(Shelf(tmp_path_factory.mktemp("library"), session))
    for number in range(NOTES):
        shelf.note(f"Log {number:03}.md", f"Entry {number}. #{'odd' if number % 2 else 'even'}")
    shelf.pdf("old.pdf", [FILLER], title="An Old and Mistaken Title", front="doi:10.1234/wrong.1")
    whole = shelf.pdf("cut.pdf", [f"Cut. {FILLER}"])
    whole.write_bytes(whole.read_bytes()[:300])
    shelf.quick()
    with lock(shelf.home, "up"), running_web(shelf) as link:
        yield shelf, link


def rows(page):
    return page.get_by_role("list", name="Documents").get_by_role("link")


def apply_requests(shelf, count=1):
    eventually(lambda: len(Requests(shelf.home).pending_files()) == count)
    shelf.quick()


def take_back_request(shelf):
    """Give the one pending request, and end it, so that no later sync fetches anything."""
    (request,) = Requests(shelf.home).pending()
    Requests(shelf.home).finish(request, "Taken back.")
    return request


def test_filters_and_order_are_picked_and_survive_a_reload_and_back(browser, served):
    with open_page(browser, served[1], at="#/library/note") as page:
        page.get_by_role("region", name="Tags").get_by_role("button", name="odd").click()
        press(page, "Ascending: reverse the order")
        page.get_by_label("Title, author or DOI").fill("log 01")
        expect(rows(page).first).to_contain_text("Log 101")
        page.wait_for_url(re.compile("q=log"))
        page.reload()
        expect(rows(page)).to_have_count(7)
        expect(rows(page).first).to_contain_text("Log 101")
        assert serious_findings(page) == []
        page.go_back()
        expect(page.get_by_text("65 notes")).to_be_visible()
        page.get_by_label("Year").fill("2020-21")
        expect(page.get_by_role("alert")).to_contain_text("is not a year")


def test_only_rows_in_view_exist_and_the_keyboard_reaches_the_last(browser, served):
    with open_page(browser, served[1], at="#/library/note?q=log", color_scheme="dark", viewport=HALF_SCREEN) as page:
        rows(page).first.focus()
        page.keyboard.press("End")
        last = page.get_by_role("link", name=f"Log {NOTES - 1}")
        expect(last).to_be_focused()
        expect(last).to_be_in_viewport()
        assert rows(page).count() < 50
        assert serious_findings(page) == []
        page.keyboard.press("Enter")
        page.wait_for_url(re.compile("doc="))


def test_a_record_is_edited_reverted_made_private_and_removed(browser, served):
    shelf, link = served
    source = Library.open(shelf.home.root).find("old.pdf").source
    with open_page(browser, link, at="#/library/paper", refusals=[400]) as page:
        press(page, "Record of An Old and Mistaken Title")
        press(page, "Edit")
        form = page.get_by_role("dialog", name="Edit the record")
        form.get_by_label("Title").fill("New <i>Title</i>")
        form.get_by_label("DOI").fill("")
        form.get_by_label("Year").fill("soon")
        press(form, "Save")
        expect(form.get_by_role("alert")).to_contain_text("soon is not a year")
        assert serious_findings(page) == []
        form.get_by_label("Year").fill("1987")
        press(form, "Save")
        press(page, "Make private")
        apply_requests(shelf, 2)
        record = page.get_by_role("dialog", name="New <i>Title</i>")
        expect(record).to_contain_text("Private, because")
        expect(record).to_contain_text("1987")
        expect(record).not_to_contain_text("wrong.1")
        assert serious_findings(page) == []

        press(record, "Edit")
        form.get_by_role("button", name=re.compile("Revert.*DOI")).click()
        press(form, "Save")
        apply_requests(shelf)
        expect(record).to_contain_text("10.1234/wrong.1")

        press(record, "Remove…")
        expect(page.get_by_role("dialog", name="Remove it?")).to_contain_text(source)
        press(page, "Remove")
        apply_requests(shelf)
        expect(page.get_by_role("link", name="New <i>Title</i>")).to_have_count(0)
    assert os.path.exists(source)


def test_a_bad_upload_at_the_head_of_a_batch_is_shown_until_dismissed(browser, served, tmp_path):
    shelf, link = served
    bad = tmp_path / "bad.pdf"
    bad.write_bytes(b"%PDF-1.7 cut short")
    good = [write_pdf(tmp_path / "up.pdf", [f"Sent. {FILLER}"], title="An Uploaded Paper on Moss")]
    for number in range(8):
        good.append(tmp_path / f"Sent {number}.md")
        good[-1].write_text(f"Sent as number {number}.")
    with open_page(browser, link, at="#/library?q=uploaded") as page:
        press(page, "Add")
        page.get_by_label("Or upload files").set_input_files([bad, *good])
        page.get_by_role("dialog").get_by_role("checkbox").check()
        assert serious_findings(page) == []
        press(page.get_by_role("dialog"), "Add")
        apply_requests(shelf, 10)
        expect(page.get_by_text("Added 9 of 10 files")).to_be_visible()
        expect(page.get_by_role("link", name="An Uploaded Paper on Moss")).to_contain_text("Private")
        page.reload()
        failure = page.get_by_role("alert").filter(has_text="Could not add bad.pdf:")
        press(failure, "Dismiss")
        expect(failure).to_have_count(0)


def test_a_file_that_failed_is_counted_and_explained(browser, served):
    with open_page(browser, served[1], at="#/library") as page:
        page.get_by_role("link", name="1 file failed").click()
        expect(page.get_by_role("listitem").filter(has_text="cut.pdf")).to_contain_text("It is truncated")
        expect(page.get_by_role("button", name="Read again")).to_be_visible()
        assert serious_findings(page) == []


def test_the_most_cited_missing_work_comes_first_and_is_asked_for_by_its_doi(browser, served):
    shelf, link = served
    with open_page(browser, link, at="#/library/missing") as page:
        works = page.get_by_role("list", name="Missing works")
        first = works.get_by_role("listitem").first
        expect(first).to_contain_text(LACKING)
        expect(works).not_to_contain_text(DIET)
        first.get_by_text("Cited by 2 papers").click()
        assert set(first.get_by_role("link").all_inner_texts()) == {HOLTS, COUNTS}
        assert serious_findings(page) == []
        first.get_by_role("button", name="Add").click()
        expect(first).to_contain_text("Adding…")
    assert take_back_request(shelf).target == "10.1000/mustelid.7"


def test_the_add_dialog_sends_its_tick_with_a_url(browser, served, server):
    shelf, link = served
    with open_page(browser, link, at="#/library") as page:
        press(page, "Add")
        page.get_by_label("arXiv id, DOI, PMID, PMCID or URL").fill(f"{server.url}/minutes")
        page.get_by_role("dialog").get_by_role("checkbox").check()
        press(page.get_by_role("dialog"), "Add")
        expect(page.get_by_text(f"Adding {server.url}/minutes…")).to_be_visible()
    assert take_back_request(shelf).fields == {"private": ["true"]}
