"""Setting up without a shell, in Chromium: sources, feeds, interests and prompts, and the digest that follows."""

import shutil

from playwright.sync_api import expect

from jarvis_core.home.locks import lock
from jarvis_core.llm.prompts.files import Prompts
from jarvis_core.model.digests import Digests
from jarvis_core.settings.loading import load_settings
from tests.support.browser import HALF_SCREEN, go, open_page, press, running_web, serious_findings


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def test_an_empty_home_gets_its_first_folder_and_its_settings_on_screen(browser, shelf):
    shutil.rmtree(shelf.home.root)
    shelf.note("Otters.md", "Otters hold hands.")
    # The lock stands for a running `up`, so the request waits for the test's own sync.
    with running_web(shelf) as link, lock(shelf.home, "up"), open_page(browser, link, viewport=HALF_SCREEN) as page:
        page.get_by_role("link", name="Add a folder").click()
        press(page, "Add a folder or file")
        page.get_by_label("Path").fill(str(shelf.folder.parent))
        press(page, shelf.folder.name)
        assert serious_findings(page) == []
        press(page, "Add")
        expect(page.get_by_role("list", name="Sources")).to_contain_text("Adding…")
        shelf.quick()
        expect(page.get_by_text("The library has 1 document.")).to_be_visible()

        open_tab(page, "Models")
        page.get_by_label("Model for new conversations").select_option("anthropic")
        assert serious_findings(page) == []
        open_tab(page, "Privacy")
        press(page, "Remove private")
        press(page, "Save changes")
        expect(page.get_by_role("dialog")).to_contain_text("turn public")
        press(page, "Cancel")
        press(page, "Discard")
        expect(page.get_by_role("button", name="Remove private")).to_be_visible()

        open_tab(page, "Prompts")
        page.get_by_role("textbox", name="The system prompt").fill("Be brief.")
        press(page.get_by_role("region", name="The system prompt"), "Save")
        expect(page.get_by_role("button", name="Revert")).to_be_visible()
        go(page, "Search")
        page.get_by_role("searchbox", name="Search").fill("otters")
        expect(page.get_by_role("link", name="hold hands")).to_be_visible()
    assert load_settings(shelf.home).chat.private_vault_dirs == ("private",)
    assert Prompts(shelf.home).read("system") == "Be brief."


def test_feeds_are_chosen_a_failed_digest_says_why_and_a_pick_is_rated(browser, bakery, feeds):
    pick = feeds.post("Yeast at 5 < T < 40 & beyond", "We raise &lt;img src=x onerror=a()&gt; dough.")
    plain_file = bakery.note("plain", "Not a folder.")
    with running_web(bakery) as link, open_page(browser, link, "#/digest") as page:
        page.get_by_role("link", name="Choose feeds").click()
        page.get_by_label("arXiv categories").fill("machine learning")
        page.get_by_label("Interests").fill("how dough rises, and why")
        press(page, "Save changes")
        expect(page.get_by_label("arXiv categories")).to_have_attribute("aria-invalid", "true")
        assert serious_findings(page) == []
        press(page, "Remove machine learning")
        page.get_by_label("arXiv categories").fill("cs.LG")
        press(page, "Save changes")
        expect(page.get_by_text("Saved.")).to_be_visible()

        bakery.set("digest.output_dir", plain_file / "digests")
        go(page, "Digest")
        press(page, "Write one now")
        expect(page.locator(".view:visible .notice.bad")).to_contain_text(str(plain_file))

        bakery.set("digest.output_dir", "")
        with lock(bakery.home, "up"):
            bakery.digest(feeds.today)
            expect(page.get_by_role("link", name="Yeast at 5 < T < 40 & beyond")).to_be_visible()
            expect(page.locator(".view:visible img")).to_have_count(0)
            press(page, "More like this")
            expect(page.get_by_role("button", name="More like this")).to_have_attribute("aria-pressed", "true")
            assert serious_findings(page) == []
            bakery.quick()
    assert load_settings(bakery.home).digest.interests == ("how dough rises, and why",)
    assert Digests(bakery.home).ratings()[pick].up
