"""What every view shares in Chromium: signing in, the rail, and the reader's pane."""

from contextlib import ExitStack
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support.browser import HALF_SCREEN, VIEWS, WIDE, go, open_page, running_web, serious_findings


def open_a_hit(page):
    page.get_by_role("searchbox", name="Search").fill("rye flour")
    page.get_by_role("link", name="absorbs more water").click()
    return page.get_by_role("complementary", name="Document")


def test_every_view_fits_half_a_screen_and_keeps_its_place(page):
    page.set_viewport_size(HALF_SCREEN)
    page.get_by_role("searchbox", name="Search").fill("rye")
    for view in reversed(VIEWS):
        go(page, view)
        expect(page.get_by_role("heading", level=1)).to_have_count(1)
        assert page.locator(".view:visible").evaluate("view => view.scrollWidth - view.clientWidth") == 0, view
    expect(page.get_by_role("searchbox", name="Search")).to_have_value("rye")
    assert page.url.endswith("#/search?q=rye")


def test_a_mangled_url_opens_search(page):
    go(page, "Library")
    page.goto(page.url.partition("#")[0] + "#/nowhere/%E0%A4?page=x&q=rye")
    expect(page.get_by_role("searchbox", name="Search")).to_have_value("rye")


def test_the_reader_is_widened_by_mouse_and_keyboard_and_stays_so(page):
    reader = open_a_hit(page)
    divider = page.get_by_role("separator", name="Width of the reader")
    usual = reader.bounding_box()["width"]
    divider.hover()
    page.mouse.down()
    page.mouse.move(WIDE["width"] - usual - 150, 400)
    page.mouse.up()
    expect(divider).to_have_attribute("aria-valuenow", "66")
    divider.press("ArrowLeft")
    page.reload()
    expect(divider).to_have_attribute("aria-valuenow", "71")
    assert reader.bounding_box()["width"] > usual + 200
    divider.press("Enter")
    expect(page.get_by_role("searchbox", name="Search")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="absorbs more water")).to_be_visible()


def test_at_half_a_screen_the_reader_covers_the_view_and_gives_the_focus_back(page):
    page.set_viewport_size(HALF_SCREEN)
    reader = open_a_hit(page)
    expect(page.get_by_role("searchbox", name="Search")).to_be_hidden()
    expect(reader.and_(page.locator(":focus-within"))).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="absorbs more water")).to_be_focused()


def test_a_visitor_without_the_link_pastes_it_and_arrives_where_they_were_going(browser, bakery_link):
    origin = bakery_link.partition("#")[0]
    with open_page(browser, origin + "#/search?q=rye", refusals=[401]) as page:
        expect(page.get_by_role("heading", name="Not signed in")).to_be_visible()
        assert serious_findings(page) == []
        page.get_by_label("The link that jarvis web printed").fill(bakery_link)
        expect(page.get_by_role("link", name="absorbs more water")).to_be_visible()


def test_a_restarted_servers_link_signs_open_tabs_in_without_a_reload(browser, bakery):
    with ExitStack() as first_server:
        old_link = first_server.enter_context(running_web(bakery))
        with open_page(browser, old_link, at="#/search?q=rye", refusals=None) as page:
            other_tab = page.context.new_page()
            other_tab.goto(page.url)
            for tab in (page, other_tab):
                expect(tab.get_by_role("link", name="absorbs more water")).to_be_visible()
                tab.evaluate("window.neverReloaded = true")
            first_server.close()
            other_tab.get_by_role("searchbox", name="Search").fill("stone oven")
            expect(other_tab.get_by_text("Keep this tab open")).to_be_visible()

            with running_web(bakery, urlsplit(old_link).port) as new_link:
                expect(page.get_by_text("Jarvis has restarted")).to_be_visible()
                page.goto(new_link)
                expect(page.get_by_role("alert")).to_have_count(0)
                expect(other_tab.get_by_role("link", name="holds 250 degrees")).to_be_visible()
                assert page.url.endswith("#/search?q=rye")
                assert page.evaluate("window.neverReloaded")
                assert other_tab.evaluate("window.neverReloaded")
