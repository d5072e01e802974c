import base64
import re
import shutil
from contextlib import ExitStack, contextmanager

import pymupdf
import pytest
from playwright.sync_api import expect

from jarvis_web.drafts.proposals import Proposal, Proposals
from jarvis_web.drafts.store import Drafts
from jarvis_web.drafts.unsaved import UnsavedCopies
from tests.support.browser import HALF_SCREEN, open_page, press, running_web, serious_findings
from tests.support.processes import eventually, free_port, require
from tests.support.shelf import Shelf

KEY = "bakertemperature"
TEXT = "Otters hold hands while they sleep. They eat urchins.\nKelp grows back.\n"
GIVE_FILE = """(target, [type, name, mime, data]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], name, {type: mime}));
    const {x, y} = target.getBoundingClientRect();
    const options = {bubbles: true, composed: true, cancelable: true, clientX: x + 40, clientY: y + 20};
    target.dispatchEvent(type === "paste" ? new ClipboardEvent(type, {...options, clipboardData: transfer})
                                          : new DragEvent(type, {...options, dataTransfer: transfer}));
}"""
GIF = "R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUwAOw=="


@pytest.fixture(scope="module")
def served(_bakery, tmp_path_factory, session):
    shelf = Shelf(tmp_path_factory.mktemp("drafts"), session)
    shutil.copytree(_bakery.home.root, shelf.home.root, dirs_exist_ok=True)
    return shelf


@pytest.fixture(scope="module")
def link(served):
    with running_web(served) as printed:
        yield printed


@pytest.fixture
def draft(served):
    return Drafts(served.home).create("Otters", "main.md", TEXT)


@pytest.fixture
def editing(browser, link, draft):
    @contextmanager
    def opened(**options):
        with open_page(browser, link, at=f"#/drafts/{draft.id}/main.md", **options) as page:
            expect(editor(page)).to_be_visible()
            yield page

    return opened


def editor(page, name="main.md"):
    return page.get_by_role("textbox", name=f"Text of {name}")


def expect_text(page, text, name="main.md"):
    expect(editor(page, name).locator(".cm-line")).to_have_text(text.split("\n"))


def type_at(page, key, text, name="main.md"):
    editor(page, name).press(key)
    page.keyboard.type(text)


def save(page):
    page.keyboard.press("Control+s")
    expect(page.get_by_role("button", name="Saved", exact=True)).to_be_visible()


def history(draft, name="main.md"):
    return [draft.version(name, version).text for version in draft.versions(name)]


def wait_for_copy(draft, words):
    eventually(lambda: any(words in copy.text for copy in UnsavedCopies(draft).of("main.md")))


def test_completion_replaces_the_whole_key_and_find_replaces_words(editing, draft):
    draft.path("main.md").write_text(f"Otters, otters [@{KEY}]")
    with editing() as page:
        editor(page).press("Control+End")
        for _ in KEY[2:]:
            page.keyboard.press("ArrowLeft")
        page.keyboard.type("e")
        expect(page.get_by_role("option")).to_contain_text("Temperature and Dough")
        assert serious_findings(page) == []
        page.keyboard.press("Enter")
        expect_text(page, f"Otters, otters [@{KEY}]")
        page.keyboard.press("Control+f")
        page.keyboard.type("otters")
        page.get_by_role("textbox", name="Replace").press_sequentially("Seals")
        press(page, "Replace all")
        save(page)
    assert draft.read("main.md").text == f"Seals, Seals [@{KEY}]"


def test_a_suggested_citation_gets_a_verdict_that_ends_with_an_edit_of_its_sentence(editing, draft):
    draft.path("main.md").write_text("We bake. Yeast activity doubles for every 8.5 degrees of warmth. It is known.")
    with editing(color_scheme="dark") as page:
        editor(page).press("Control+Home")
        for _ in "We bake. Yeast activity doubles for every ":
            page.keyboard.press("ArrowRight")
        page.keyboard.press("Control+j")
        press(page, f"Cite {KEY}")
        expect(editor(page)).to_contain_text(f"of warmth [@{KEY}]. It is known.")
        expect(page.locator(".cm-verdict-supported")).to_have_count(1)
        assert serious_findings(page) == []

        held = []
        page.route("**/editor/verdicts", lambda route: held.append(route), times=1)
        page.keyboard.type("1")
        expect(page.locator(".cm-verdict")).to_have_count(0)
        eventually(lambda: page.evaluate("true") and held)
        held[0].continue_()
        page.locator(".cm-verdict-flagged").click()
        card = page.get_by_role("article")
        expect(card).to_contain_text("Differs")
        assert serious_findings(page) == []
        card.get_by_role("link", name="doubles for every 8.5").click()
        expect(page).to_have_url(re.compile(r"drafts/.*doc=.*page=2"))


def test_a_late_verdict_is_not_shown_on_a_sentence_that_was_edited_meanwhile(editing, draft):
    with editing() as page:
        held = []
        cited = f"Cold dough rises slowly [@{KEY}]."

        def hold_once_cited(route):
            if cited in route.request.post_data:
                held.append(route)
            else:
                route.continue_()

        page.route("**/editor/verdicts", hold_once_cited)
        editor(page).fill(f"{cited}\n\n{cited}")
        eventually(lambda: page.evaluate("true") and held)
        type_at(page, "Control+Home", "No ")
        held[-1].continue_()
        expect(page.locator(".cm-verdict")).to_have_count(1)
        editor(page).press("F8")
        expect(page.get_by_role("article").get_by_role("button")).to_have_text("Line 3")


def test_changes_in_one_paragraph_are_decided_one_by_one_around_typing_and_restored(editing, draft):
    proposed = "Otters hold paws while they sleep. They eat <b>crabs</b>.\nKelp recovers.\n"
    Proposals(draft).put("main.md", Proposal(draft.read("main.md"), proposed, "Plainer <i>words</i>"))
    with editing() as page:
        changes = page.get_by_role("article")
        expect(changes).to_have_count(3)
        expect(changes.first).to_contain_text("Plainer <i>words</i>")
        assert serious_findings(page) == []
        type_at(page, "Control+Home", "Sea ")
        press(changes.nth(1), "Accept")
        expect(changes).to_have_count(2)
        assert draft.read("main.md").text == "Sea " + TEXT.replace("urchins", "<b>crabs</b>")
        page.reload()
        press(changes.first, "Reject")
        expect(changes).to_have_count(1)
        expect(changes.get_by_role("button", name="Accept")).to_be_focused()
        page.keyboard.press("Enter")
        expect_text(page, "Sea " + proposed.replace("paws", "hands"))
        page.get_by_role("tab", name="History").click()
        first = page.get_by_role("article").filter(has_text="Version 1")
        press(first, "Compare")
        expect(first.locator("del").first).to_be_visible()
        assert serious_findings(page) == []
        press(first, "Restore")
        expect(page.get_by_role("button", name="Restore")).to_have_count(3)
    assert draft.read("main.md").text == TEXT
    assert Proposals(draft).all() == {}


def test_unsaved_text_comes_back_in_another_browser_and_merges_with_the_disk(editing, draft):
    with editing() as page:
        type_at(page, "Control+End", "Mine.")
        wait_for_copy(draft, "Mine.")
    assert draft.read("main.md").text == TEXT
    draft.path("main.md").write_text(TEXT.replace("hands", "paws"))
    with editing() as page:
        expect_text(page, TEXT.replace("hands", "paws") + "Mine.")
        save(page)
    assert draft.read("main.md").text == TEXT.replace("hands", "paws") + "Mine."
    eventually(lambda: not UnsavedCopies(draft).names())


def test_where_both_sides_changed_the_same_words_the_person_chooses_and_both_are_kept(editing, draft):
    base = TEXT.replace("\nKelp", "\n\n# Kelp\n\nKelp")
    draft.path("main.md").write_text(base)
    mine = base.replace("hands", "paws").replace("back", "again")
    theirs = base.replace("hands", "feet").replace("urchins", "crabs").replace("back", "anew")
    with editing() as page:
        editor(page).fill(mine)
        draft.path("main.md").write_text(theirs)
        page.keyboard.press("Control+s")
        press(page, "Compare…")
        assert draft.read("main.md").text == theirs
        assert serious_findings(page) == []
        dialog = page.get_by_role("dialog")
        dialog.get_by_role("button", name="Use theirs").last.press("Enter")
        press(dialog, "Save")
        expect(page.get_by_text("Saved. Both earlier texts are in History")).to_be_visible()
    assert draft.read("main.md").text == theirs.replace("feet", "paws")
    assert {mine, theirs} <= set(history(draft))


def test_two_tabs_lose_neither_ones_unsaved_text(editing, draft):
    with editing() as first, editing() as second:
        type_at(first, "Control+Home", "Sea ")
        type_at(second, "Control+End", "Mine.")
        wait_for_copy(draft, "Sea ")
        wait_for_copy(draft, "Mine.")
    with editing() as page:
        press(page, "Bring them here")
        expect_text(page, f"Sea {TEXT}Mine.")


def test_text_typed_while_the_server_is_down_survives_a_closed_tab_and_a_new_token(browser, shelf):
    draft = Drafts(shelf.home).create("Otters", "main.md", TEXT)
    port = free_port()
    with ExitStack() as first_run:
        link = first_run.enter_context(running_web(shelf, port))
        with open_page(browser, link, at=f"#/drafts/{draft.id}/main.md", refusals=None) as page:
            expect(editor(page)).to_be_visible()
            first_run.close()
            type_at(page, "Control+End", "Offline.")
            expect(page.get_by_text("Jarvis does not have your latest changes")).to_be_visible()
            place = page.url
            page.close()
            with running_web(shelf, port) as new_link:
                page = page.context.new_page()
                page.goto(new_link)
                page.goto(place)
                expect_text(page, f"{TEXT}Offline.")
                save(page)
    assert draft.read("main.md").text == f"{TEXT}Offline."


def test_images_are_picked_pasted_and_dropped_and_a_renamed_file_keeps_its_unsaved_text(editing, draft):
    png = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 8, 8)).tobytes("png")
    with editing(refusals=[400]) as page:
        editor(page).press("Control+End")
        with page.expect_file_chooser() as chooser:
            press(page, "Add an image")
        chooser.value.set_files({"name": "My plot.png", "mimeType": "image/png", "buffer": png})
        expect(editor(page)).to_contain_text("![Caption](My-plot.png)")
        page.keyboard.type("Kelp")
        editor(page).evaluate(GIVE_FILE, ["paste", "image.png", "image/png", base64.b64encode(png).decode()])
        expect(editor(page)).to_contain_text("![Caption](image.png)")
        editor(page).evaluate(GIVE_FILE, ["drop", "dot.gif", "image/gif", GIF])
        expect(editor(page)).to_contain_text("![Caption](dot.png)")
        editor(page).evaluate(GIVE_FILE, ["drop", "bad.png", "image/png", "AAAA"])
        expect(page.get_by_text("bad.png is not a PNG")).to_be_visible()
        preview = page.get_by_role("region", name="Preview")
        expect(preview.get_by_role("img")).to_have_count(3)
        expect(preview.get_by_role("img", name="My-plot.png")).to_have_js_property("naturalWidth", 8)
        press(page, "Options for main.md")
        page.get_by_role("menuitem", name="Rename…").click()
        page.get_by_role("dialog").get_by_label("Name").fill("Kelp forest")
        page.keyboard.press("Enter")
        expect(editor(page, "Kelp forest.md")).to_contain_text("![Kelp](My-plot.png)")
        expect(page).to_have_url(re.compile(r"/Kelp%20forest\.md$"))
    assert draft.names() == ["Kelp forest.md"]
    assert draft.image_names() == ["My-plot.png", "dot.png", "image.png"]


def test_a_new_latex_draft_compiles_and_a_problem_leads_to_its_file_and_line(browser, link, served):
    require("pdflatex")
    with open_page(browser, link, at="#/drafts", viewport=HALF_SCREEN) as page:
        press(page, "New draft")
        page.get_by_role("dialog").get_by_label("Title").fill("Q&A: 100% otters")
        page.get_by_label("Format").select_option("tex")
        press(page, "Create")
        expect(page.get_by_label("The compiled PDF")).to_contain_text("Q&A: 100% otters")
        assert serious_findings(page) == []
        draft = Drafts(served.home).get(page.url.split("/")[-2])
        draft.create("part.tex", "Fine.\n\n\\badmacro\n")
        editor(page, "main.tex").focus()
        page.keyboard.press("Delete")
        page.keyboard.insert_text("\\input{part}")
        page.keyboard.press("Control+Enter")
        press(page, "part.tex:3")
        expect(editor(page, "part.tex")).to_be_focused()
        page.keyboard.type("% ")
        press(page, "Close part.tex (unsaved)")
        press(page.get_by_role("dialog"), "Save")
        expect(editor(page, "main.tex")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == HALF_SCREEN["width"]
    assert draft.read("part.tex").text == "Fine.\n\n% \\badmacro\n"
