from playwright.sync_api import expect

from jarvis_core.home.locks import lock
from tests.support.browser import go, open_page, press, running_chromium, running_web, serious_findings
from tests.support.paper_news import notice

TITLE = "Lichens <3 & <b onclick>Clocks"


def test_an_alert_is_counted_read_and_dismissed_and_its_paper_stays_marked(shelf, publishers):
    publishers.register("10.1234/lichen", TITLE, notice("retraction", "10.1234/r"))
    shelf.request("add", "10.1234/lichen")
    # The lock stands for a running `up`, so the dismissal starts no sync.
    with (
        lock(shelf.home, "up"),
        running_web(shelf) as link,
        running_chromium() as browser,
        open_page(browser, link) as page,
    ):
        expect(page.get_by_title("1 alert")).to_have_text("1")
        go(page, "Alerts")
        expect(page.get_by_role("link", name="Read the notice")).to_have_attribute("href", "https://doi.org/10.1234/r")
        expect(page.get_by_text("Checking is off")).to_be_visible()
        assert serious_findings(page) == []
        page.get_by_role("link", name=TITLE).click()
        press(page.get_by_role("article"), "Dismiss")
        expect(page.get_by_title("1 alert")).to_have_count(0)
        expect(page.get_by_text("This paper has been retracted.")).to_be_visible()
        press(page, "Undo")
        expect(page.get_by_title("1 alert")).to_have_text("1")
