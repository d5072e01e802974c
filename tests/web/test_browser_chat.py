"""Chat in Chromium, against the strict stand-ins for the providers."""

import shutil
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import HALF_SCREEN, go, open_page, press, running_web, serious_findings
from tests.support.providers import KEYS, SPECS, Providers, Say, call
from tests.support.shelf import Shelf

CLOUD = SPECS[1]
MARKUP = "<img src=x onerror=a()><b>bold</b>"


@pytest.fixture(scope="module")
def served(_bakery, tmp_path_factory, session):
    """One server for these tests. It finds its models by the settings, so a test can change them."""
    shelf = Shelf(tmp_path_factory.mktemp("chat"), session)
    shutil.copytree(_bakery.home.root, shelf.home.root, dirs_exist_ok=True)
    shelf.set("ollama_url", "http://127.0.0.1:1")
    shelf.set("anthropic_url", "http://127.0.0.1:1")
    with ExitStack() as server:
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("OLLAMA_HOST")
            patch.delenv("ANTHROPIC_BASE_URL")
            link = server.enter_context(running_web(shelf))
        yield shelf, link


@pytest.fixture
def library(served):
    """The served library, whose settings, conversations and ledger are put back after the test."""
    shelf, _ = served
    config = shelf.home.config.read_text()
    yield shelf
    shelf.home.config.write_text(config)
    shutil.rmtree(shelf.home.user / "conversations", ignore_errors=True)
    (shelf.home.user / "ledger.jsonl").unlink(missing_ok=True)


@pytest.fixture
def models(library):
    with closing(Providers()) as running:
        library.set("ollama_url", f"{running.url}/ollama")
        library.set("anthropic_url", f"{running.url}/anthropic")
        yield running


@pytest.fixture
def chat(browser, served, models):
    """Opens the Chat view, once the test has made its settings."""
    _, link = served
    with ExitStack() as pages:
        yield lambda **options: pages.enter_context(open_page(browser, link, "#/chat", **options))


def box(page):
    return page.get_by_label("Message", exact=True)


def send(page, text):
    box(page).fill(text)
    press(page, "Send")


def test_only_a_supported_claim_is_green_and_a_wrong_one_shows_the_papers_value(chat, models):
    claim = "Yeast activity doubles for every {} degrees of warmth [P1]."
    answer = f"{claim.format(8.5)}\n\n{claim.format(12)}\n\nOtters hold hands while they sleep [P1]."
    models.expect(call("search", query="yeast activity warmth"), answer)
    page = chat()
    send(page, "How does warmth change yeast?")
    expect(page.get_by_text("Search: yeast activity warmth")).to_be_visible()
    expect(page.locator("button.cite")).to_have_text(["1✓", "1≠", "1?"])
    expect(page.locator(".cite.verified")).to_have_count(1)
    expect(page.get_by_role("list", name="Sources")).to_contain_text("8.5")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert serious_findings(page) == []
    press(page, "Passage 1, supported")
    expect(page.get_by_role("complementary", name="Document")).to_contain_text("Temperature and Dough")
    assert "page=2" in page.url


def test_what_a_person_or_a_model_writes_stays_text(chat, models):
    answer = f"---\nKept {MARKUP}\n\n---\n![x](http://x.invalid/a) [y](javascript:a()) $r = 2^T$"
    slow = models.expect(call("list_documents", tag=MARKUP), Say(answer, ends="hang"))
    page = chat()
    send(page, f"Why {MARKUP}?")
    expect(page.locator(".prose")).to_contain_text(f"Kept {MARKUP}")
    slow.release.set()
    expect(page.get_by_text("This answer cites nothing")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Why {MARKUP}?")
    expect(page.get_by_role("list", name="Steps")).to_contain_text(MARKUP)
    expect(page.locator(".prose")).to_contain_text(f"Kept {MARKUP}")
    expect(page.locator(".prose math")).to_have_count(1)
    expect(page.locator(".view:visible").locator("img, b, .prose a")).to_have_count(0)


def test_two_conversations_run_at_once_survive_a_reload_and_one_is_stopped(chat, models, library):
    first = models.expect(Say("The first so far", ends="hang"))
    second = models.expect(Say("The second so far", ends="hang"))
    page = chat()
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
    expect(box(page)).to_have_value("Second question")
    expect(page.get_by_text("The second so far")).to_have_count(0)
    assert second.closed.wait(60)
    first.release.set()
    page.go_back()
    page.go_back()
    expect(page.get_by_role("button", name="Copy as Markdown")).to_be_visible()
    expect(page.get_by_text("The first so far")).to_be_visible()
    assert [listed["title"] for listed in library.query("conversations", "--json").json] == ["First question"]


def test_an_answer_is_followed_past_a_failed_request(chat, models):
    slow = models.expect(Say("So far", ends="hang"))
    page = chat(refusals=[503])
    page.route("**/live", lambda route: route.fulfill(status=503), times=1)
    send(page, "Ovens?")
    expect(page.get_by_text("So far")).to_be_visible()
    slow.release.set()
    expect(page.get_by_role("button", name="Copy as Markdown")).to_be_visible()


def test_a_refused_question_comes_back_to_the_box_to_be_reworded(chat, models):
    models.expect(Say(f"Bad {MARKUP}", status=400), "Stone ones.")
    page = chat()
    send(page, "Ovens?")
    expect(page.get_by_text(f"Bad {MARKUP}")).to_be_visible()
    expect(box(page)).to_have_value("Ovens?")
    send(page, "Which ovens?")
    expect(page.get_by_text("Stone ones.")).to_be_visible()
    expect(box(page)).to_have_value("")


def test_with_no_model_the_advice_stays_in_sight_and_following_it_gets_an_answer(chat, models, library):
    library.set("ollama_url", "http://127.0.0.1:1")
    page = chat(viewport={"width": 1000, "height": 480})
    send(page, "Yeast, ovens and flour?")
    expect(page.get_by_role("link", name="absorbs more water")).to_be_visible()
    expect(page.get_by_role("heading", name="No model could answer")).to_be_in_viewport()
    assert serious_findings(page) == []
    page.get_by_role("link", name="Set up a model").click()
    page.get_by_role("region", name="Anthropic").get_by_label("Key").fill(KEYS["anthropic"])
    press(page, "Save changes")
    expect(page.get_by_placeholder("Set, and never shown")).to_have_value("")
    go(page, "Chat")
    models.expect("From the cloud.")
    press(page, f"Ask {CLOUD} instead (cloud)")
    expect(page.get_by_text("From the cloud.")).to_be_visible()
    expect(box(page)).to_have_value("")
    go(page, "Settings")
    page.get_by_role("tab", name="Cloud ledger").click()
    expect(page.get_by_text("1 call to cloud models")).to_be_visible()


def test_a_private_answer_goes_to_the_local_model_and_cannot_switch_back(chat, models, library):
    library.set("private_vault_dirs", "Flour.md")
    library.set("auth.api_key", KEYS["anthropic"])
    library.set("provider", CLOUD)
    models.expect(*[call("read_note", note="Flour")] * 2, "Rye flour absorbs more water than wheat [P1].")
    page = chat()
    picker = page.get_by_title("Choose a model")
    expect(picker).to_contain_text("Cloud")
    send(page, "What do I know of it?")
    press(page, "Ask ollama:local instead")
    expect(page.get_by_role("button", name="Passage 1, supported")).to_be_visible()
    picker.click()
    page.get_by_role("dialog").get_by_role("button", name=CLOUD).click()
    expect(page.get_by_role("dialog")).to_contain_text("cannot go to anthropic")
    assert serious_findings(page) == []
    press(page, "Cancel")
    expect(picker).to_contain_text("Local")
    assert [request.provider for request in models.received if "absorbs" in request.text] == ["ollama"]


def test_at_half_a_screen_a_request_is_declined_and_the_conversation_renamed_pinned_and_deleted(chat, models):
    models.expect(call("request_removal", document="Ovens"), "Asked.")
    page = chat(viewport=HALF_SCREEN)
    box(page).press_sequentially("Drop it\n")
    press(page, "Decline")
    expect(page.get_by_text("Declined")).to_be_visible()
    address = page.url
    press(page, "Conversations")
    press(page, "Options for Drop it")
    page.get_by_role("menuitem", name="Rename").click()
    page.get_by_role("dialog").get_by_label("Title").fill("Tidying")
    page.keyboard.press("Enter")
    press(page, "Options for Tidying")
    page.get_by_role("menuitem", name="Pin").click()
    expect(page.get_by_role("img", name="Pinned")).to_be_visible()
    press(page, "Options for Tidying")
    page.get_by_role("menuitem", name="Delete…").click()
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_role("link", name="Tidying")).to_have_count(0)
    page.goto(address)
    expect(page.get_by_text("There is no such conversation")).to_be_visible()


def test_a_question_outlives_a_restart_of_the_server(browser, shelf, providers):
    providers.expect(Say("So far", ends="hang"))
    with ExitStack() as first_server:
        link = first_server.enter_context(running_web(shelf))
        with open_page(browser, link, "#/chat", refusals=None) as page:
            send(page, "Ovens?")
            expect(page.get_by_text("So far")).to_be_visible()
            first_server.close()
            with running_web(shelf, urlsplit(link).port) as new_link:
                page.goto(new_link)
                expect(box(page)).to_have_value("Ovens?")
