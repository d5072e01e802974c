"""The Search view in Chromium."""

from playwright.sync_api import expect

from jarvis_core.home.locks import lock
from tests.support.browser import HALF_SCREEN, open_page, press, running_web, serious_findings


def query_box(page):
    return page.get_by_role("searchbox", name="Search")


def results(page):
    return page.get_by_role("main").get_by_role("listitem").get_by_role("link")


def test_a_search_and_its_open_hit_survive_a_reload_a_new_tab_and_back(page):
    query_box(page).press_sequentially("yeast activ")
    page.get_by_label("Kind").select_option("paper")
    hit = results(page).filter(has_text="doubles for every")
    expect(hit.locator("mark").first).to_have_text("Yeast activity")
    hit.click()
    reader = page.get_by_role("complementary", name="Document")
    expect(reader).to_be_visible()
    assert "page=2" in page.url

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    page.reload()
    for tab in (page, other_tab):
        expect(query_box(tab)).to_have_value("yeast activ")
        expect(tab.get_by_label("Kind")).to_have_value("paper")
        expect(results(tab).filter(has_text="doubles for every")).to_have_attribute("aria-current", "true")

    page.go_back()
    expect(reader).to_be_hidden()
    page.go_back()
    expect(page.get_by_label("Kind")).to_have_value("")
    expect(query_box(page)).to_have_value("yeast activ")


def test_results_are_reached_opened_and_left_by_keyboard(page):
    expect(query_box(page)).to_be_focused()
    page.keyboard.type("flour oven dough")
    expect(results(page).nth(2)).to_be_visible()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(results(page).nth(1)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("complementary", name="Document")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("complementary", name="Document")).to_be_hidden()
    expect(results(page).nth(1)).to_be_focused()
    page.keyboard.press("/")
    expect(query_box(page)).to_be_focused()
    page.keyboard.type("rye")
    expect(query_box(page)).to_have_value("rye")
    assert serious_findings(page) == []


def test_a_bad_year_gets_a_hint_and_results_go_on_following_the_query(browser, bakery_link):
    with open_page(browser, bakery_link, at="#/search?q=yeast", color_scheme="dark", viewport=HALF_SCREEN) as page:
        page.get_by_label("Year").fill("2020-21")
        expect(page.get_by_role("alert")).to_contain_text("Write 2021, 2019-2021")
        query_box(page).fill("rye flour")
        expect(results(page).first).to_contain_text("Rye flour absorbs")
        assert serious_findings(page) == []
        page.get_by_label("Year").fill("1066")
        expect(page.get_by_role("heading", name="Nothing matches")).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)
        press(page, "Search without filters")
        expect(results(page).first).to_contain_text("Rye flour absorbs")


def test_a_correction_and_a_question_with_no_answer_are_said_on_screen(page):
    query_box(page).fill("yeast activty doubles")
    expect(page.get_by_role("button", name="yeast activity doubles")).to_be_visible()
    expect(page.get_by_role("list", name="Results").locator("mark").first).to_contain_text("Yeast activity")
    query_box(page).fill("who won the football world cup")
    expect(page.get_by_text("Nothing in your library seems to answer this")).to_be_visible()
    expect(page.get_by_role("list", name="Results")).to_have_count(0)
    assert serious_findings(page) == []


def test_results_follow_a_first_sync_an_edit_and_a_removal(browser, shelf):
    title = "<img src=x> Rye"
    with lock(shelf.home, "up"), running_web(shelf) as link, open_page(browser, link, at="#/search?q=rye") as page:
        expect(page.get_by_role("heading", name="Your library is empty")).to_be_visible()
        note = shelf.note("Rye.md", "Rye flour absorbs water.")
        shelf.quick()
        expect(results(page)).to_contain_text("absorbs water")
        shelf.request("set-meta", shelf.document().doc_id, title=[title])
        expect(results(page)).to_contain_text(title)
        note.unlink()
        shelf.note("Ovens.md", "A stone oven.")
        shelf.quick()
        expect(page.get_by_role("heading", name="Nothing matches")).to_be_visible()
