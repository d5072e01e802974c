import pytest
from playwright.sync_api import expect

from tests.support.browser import open_page, running_web, serious_findings
from tests.support.pdfs import FILLER, edit_pdf


@pytest.fixture
def hub(shelf):
    """The id of a note that 120 others link to."""
    shelf.note("Hub.md", "The zqcentre.")
    for number in range(120):
        shelf.note(f"Spoke {number:03}.md", f"See [[Hub]], says number {number}.")
    shelf.quick()
    return next(document.doc_id for document in shelf.documents() if document.title == "Hub")


def test_backlinks_come_a_page_at_a_time_with_their_total(hub, web):
    document = web.get(f"documents/{hub}").json()
    assert len(document["backlinks"]) == 50
    assert document["backlinks_total"] == 120
    later = [web.get(f"documents/{hub}/backlinks", params={"page": page}).json()["backlinks"] for page in (2, 3, 4)]
    titles = [note["title"] for page in (document["backlinks"], *later) for note in page]
    assert titles == [f"Spoke {number:03}" for number in range(120)]


def test_highlights_come_a_page_at_a_time_with_their_total(shelf, web):
    def comment(pdf):
        page = pdf[0]
        for number in range(205):
            page.add_text_annot((20, 20 + 3 * number), f"Remark {number}")

    edit_pdf(shelf.pdf("a.pdf", [FILLER]), comment)
    shelf.quick()
    path = f"documents/{shelf.document().doc_id}"
    document = web.get(path).json()
    assert len(document["highlights"]) == 200
    assert document["highlights_total"] == 205
    rest = web.get(f"{path}/highlights", params={"page": 2}).json()["highlights"]
    assert len({mark["comment"] for mark in document["highlights"] + rest}) == 205


def test_the_reader_shows_more_backlinks_until_there_are_none(browser, shelf, hub):
    with running_web(shelf) as link, open_page(browser, link) as page:
        page.get_by_role("searchbox", name="Search").fill("zqcentre")
        page.get_by_role("link", name="zqcentre").click()
        page.get_by_role("button", name="Related").click()
        expect(page.get_by_role("heading", name="Linked from 120 notes")).to_be_visible()
        more = page.get_by_role("button", name="Show more")
        for shown in (100, 120):
            more.click()
            expect(page.get_by_role("list", name="Linked from").get_by_role("listitem")).to_have_count(shown)
        expect(more).to_be_hidden()
        assert serious_findings(page) == []
