"""Walks through the app as a person would."""

import re

import pytest
from playwright.sync_api import expect

from jarvis_core.model.digests import Digests
from jarvis_web.drafts.store import Drafts
from tests.support.browser import open_page, running_web, serious_findings
from tests.support.pdfs import FILLER, write_pdf
from tests.support.processes import eventually, processes_of
from tests.support.providers import SPECS, Say, call


def go(page, view):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=view).click()


def press(page, name, within=None):
    (within or page).get_by_role("button", name=name, exact=True).click()


def send(page, text):
    page.get_by_label("Message", exact=True).fill(text)
    press(page, "Send")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_search_to_a_marked_page_and_a_cited_answer(bakery, providers, scheme):
    answer = "It doubles for every 8.5 degrees [P1]. So $r = 2^T$. It takes 12 hours [P1]. ![x](http://x.invalid/a)"
    providers.expect(call("search", query="yeast activity warmth"), answer)
    with running_web(bakery) as link, open_page(link, color_scheme=scheme) as page:
        page.get_by_role("searchbox", name="Search").press_sequentially("yeast activ")
        page.get_by_role("button", name="doubles for every").click()
        expect(page.get_by_alt_text("Page 2")).to_be_visible()
        expect(page.locator(".spot").first).to_be_in_viewport()
        assert serious_findings(page) == []
        go(page, "Chat")
        send(page, "How does warmth change yeast?")
        expect(page.get_by_role("button", name="Passage 1, not verified")).to_be_visible()
        expect(page.get_by_text("Search: yeast activity warmth")).to_be_visible()
        expect(page.locator(".prose math")).to_have_count(1)
        press(page, "Passage 1, verified")
        expect(page.locator(".spot").first).to_be_visible()
        assert serious_findings(page) == []
        go(page, "Settings")
        for tab, words in (
            ("Prompts", "The system prompt"),
            ("Cloud ledger", "No cloud model has"),
            ("Configuration", "embed_model"),
        ):
            page.get_by_role("link", name=tab).click()
            expect(page.get_by_text(words).first).to_be_visible()
            assert serious_findings(page) == []


def test_two_conversations_run_at_once_survive_a_reload_and_one_is_stopped(bakery, providers):
    first, second = Say("The first so far", ends="hang"), Say("The second so far", ends="hang")
    providers.expect(first, second)
    with running_web(bakery) as link, open_page(link) as page:
        go(page, "Chat")
        send(page, "First question")
        expect(page.get_by_text("The first so far")).to_be_visible()
        page.get_by_role("link", name="New conversation").click()
        expect(page.get_by_role("heading", name="Ask your library")).to_be_visible()
        send(page, "Second question")
        expect(page.get_by_role("img", name="Answering")).to_have_count(2)
        page.reload()
        expect(page.get_by_text("The second so far")).to_be_visible()
        assert serious_findings(page) == []
        press(page, "Stop")
        expect(page.get_by_label("Message", exact=True)).to_have_value("Second question")
        expect(page.get_by_text("The second so far")).to_have_count(0)
        assert second.closed.wait(60)
        first.release.set()
        page.get_by_role("link", name="First question").click()
        expect(page.get_by_role("button", name="Copy as Markdown")).to_be_visible()
    conversations = bakery.query("conversations", "--json").json
    assert [conversation["title"] for conversation in conversations] == ["First question"]


def test_a_private_answer_goes_to_the_local_model_and_cannot_switch_back(shelf, providers):
    shelf.note("private/Salary.md", "Ask for the zqraise.")
    shelf.set("provider", SPECS[1])
    shelf.quick()
    providers.expect(*[call("read_note", note="Salary")] * 2, "Ask for it [P1].")
    with running_web(shelf) as link, open_page(link) as page:
        go(page, "Chat")
        expect(page.locator("button.model")).to_contain_text("Cloud")
        send(page, "What should I ask for?")
        press(page, "Ask ollama:local instead")
        press(page, "Passage 1, verified")
        expect(page.locator(".marked")).to_have_text("Ask for the zqraise.")
        page.locator("button.model").click()
        page.get_by_role("dialog").get_by_role("button", name=SPECS[1]).click()
        expect(page.get_by_role("alert")).to_contain_text("cannot go to anthropic")
        assert serious_findings(page) == []
        press(page, "Cancel")
        expect(page.locator("button.model")).to_contain_text("Local")
    assert [request.provider for request in providers.received if "zqraise" in request.text] == ["ollama"]


def test_a_pick_is_rated_and_a_paper_edited_and_removed(shelf, feeds):
    paper = shelf.pdf("a.pdf", [FILLER], title="Old Title")
    shelf.set("arxiv_categories", "cs.LG")
    pick = feeds.post("A <b>new</b> preprint")
    shelf.digest(feeds.today)
    with running_web(shelf) as link, open_page(link) as page:
        go(page, "Digest")
        expect(page.get_by_role("link", name="A new preprint")).to_be_visible()
        press(page, "More like this")
        expect(page.get_by_role("button", name="More like this")).to_have_attribute("aria-pressed", "true")
        assert serious_findings(page) == []
        go(page, "Library")
        page.get_by_role("button", name="Old Title").click()
        press(page, "Details")
        press(page, "Edit")
        page.get_by_role("dialog").get_by_label("Title").fill("New <i>Title</i>")
        press(page, "Save")
        expect(page.get_by_role("heading", name="New <i>Title</i>")).to_be_visible()
        assert serious_findings(page) == []
        press(page, "Remove…")
        expect(page.get_by_role("dialog")).to_contain_text(str(paper))
        press(page, "Remove")
        expect(page.get_by_text("No papers here")).to_be_visible()
    eventually(lambda: not processes_of(shelf.home))
    assert paper.exists()
    assert Digests(shelf.home).ratings()[pick].up is True


def test_one_of_two_hunks_is_accepted_then_restored_and_a_citation_is_completed_and_checked(bakery, providers):
    original = "First line.\n\nMiddle.\n\nLast line.\n"
    draft = Drafts(bakery.home).create("Essay", "main.md", original)
    providers.expect(call("propose_edit", draft="Essay", new=original.replace("line", "words")), "Proposed.")
    with running_web(bakery) as link, open_page(link) as page:
        go(page, "Chat")
        send(page, "Improve my essay")
        page.get_by_role("link", name="Open main.md").click()
        page.get_by_label("Accept the change at line 1").uncheck()
        assert serious_findings(page) == []
        press(page, "Apply 1 change")
        text = page.get_by_label("Text of main.md")
        expect(text).to_have_value(original.replace("Last line", "Last words"))
        press(page, "History")
        press(page, "Restore")
        expect(text).to_have_value(original)
        expect(page.get_by_role("button", name="Restore")).to_have_count(2)
        text.press("Control+End")
        text.press_sequentially("\nYeast activity doubles for every 9 degrees [@bak")
        expect(page.get_by_role("option")).to_contain_text("Temperature and Dough")
        assert serious_findings(page) == []
        text.press("Enter")
        text.press_sequentially("].")
        expect(page.get_by_role("button", name="Close main.md (unsaved)")).to_be_visible()
        text.press("Control+s")
        expect(page.get_by_role("button", name="Close main.md", exact=True)).to_be_visible()
        press(page, "Check")
        expect(page.get_by_text("The closest passages do not have 9.")).to_be_visible()
        assert serious_findings(page) == []
    assert draft.read("main.md").text.endswith("[@bakertemperature].")


def test_a_new_user_uploads_writes_and_tidies_on_a_narrow_screen(shelf, providers, tmp_path):
    paper = write_pdf(tmp_path / "up.pdf", [FILLER], title="An Uploaded Paper")
    providers.expect(call("request_removal", document="Uploaded"), "Asked.")
    with running_web(shelf) as link, open_page(link, viewport={"width": 390, "height": 800}) as page:
        page.get_by_role("link", name="Go to the library").click()
        press(page, "Add a paper")
        page.get_by_label("Or upload files").set_input_files(paper)
        press(page, "Add", page.get_by_role("dialog"))
        page.get_by_role("button", name="An Uploaded Paper").click()
        expect(page.get_by_alt_text("Page 1")).to_be_visible()
        press(page, "Close the document")
        go(page, "Settings")
        page.get_by_label("The system prompt").press_sequentially("Be zqbrief. ")
        page.get_by_role("button", name="Save").nth(1).click()
        expect(page.get_by_role("button", name="Revert")).to_be_visible()
        go(page, "Chat")
        page.get_by_label("Message", exact=True).press_sequentially("Drop it\n")
        press(page, "Decline")
        expect(page.get_by_text("Declined")).to_be_visible()
        press(page, "Conversations")
        press(page, "Options for Drop it")
        press(page, "Rename")
        page.get_by_role("dialog").get_by_label("Title").fill("Tidying")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Tidying")).to_be_visible()
        press(page, "Options for Tidying")
        press(page, "Pin")
        expect(page.get_by_role("img", name="Pinned")).to_be_visible()
        press(page, "Options for Tidying")
        press(page, "Delete…")
        press(page, "Delete")
        expect(page.get_by_role("heading", name="New conversation")).to_be_visible()
        go(page, "Drafts")
        page.get_by_role("button", name="New draft").last.click()
        page.get_by_role("dialog").get_by_label("Title").fill("Paper")
        page.get_by_label("Format").select_option("tex")
        press(page, "Create")
        expect(page.get_by_label("Text of main.tex")).to_have_value(re.compile("documentclass"))
        press(page, "PDF")
        expect(page.get_by_role("button", name="Download", exact=True)).to_be_visible()
        page.get_by_label("Text of main.tex").press_sequentially("% mine")
        press(page, "Close main.tex (unsaved)")
        press(page, "Continue")
        expect(page.get_by_role("heading", name="Write with the evidence")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    eventually(lambda: not processes_of(shelf.home))
    assert "zqbrief" in providers.received[0].text
    assert len(shelf.documents()) == 1
    assert "% mine" in Drafts(shelf.home).all()[0].read("main.tex").text
