import shlex
import sys

from playwright.sync_api import expect

from jarvis_core.llm.prompts.files import Prompts
from jarvis_core.settings.loading import load_settings
from tests.support.browser import open_page, running_web, serious_findings


def edit_by_hand(shelf, text):
    path = Prompts(shelf.home).path("system")
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)


def kept_texts(shelf):
    return {path.read_text().strip() for path in (shelf.home.user / "prompts").rglob("*") if path.is_file()}


def test_a_save_or_revert_of_a_prompt_that_changed_since_it_was_shown_is_refused(shelf, web):
    shown = web.get("prompts").json()[0]["hash"]
    edit_by_hand(shelf, "Theirs.")
    assert web.put("prompts/system", json={"text": "Mine.", "based_on": shown}).status_code == 409
    assert web.delete("prompts/system", params={"based_on": shown}).status_code == 409
    assert Prompts(shelf.home).read("system") == "Theirs."


def test_a_save_that_names_no_base_works_and_keeps_what_it_replaces(shelf, web):
    edit_by_hand(shelf, "Theirs.")
    assert web.put("prompts/system", json={"text": "Mine."}).status_code == 200
    assert Prompts(shelf.home).read("system") == "Mine."
    assert "Theirs." in kept_texts(shelf)


def test_a_second_revert_keeps_the_text_of_the_first(shelf, web):
    for text in ("First.", "Second."):
        edit_by_hand(shelf, text)
        web.delete("prompts/system")
    assert kept_texts(shelf) == {"First.", "Second."}


def test_an_editor_that_overwrites_a_save_made_meanwhile_is_told_where_that_text_is(shelf, monkeypatch):
    editor = """
import pathlib, sys
from jarvis_core.home.paths import Home
from jarvis_core.llm.prompts.files import Prompts
Prompts(Home.locate()).write("system", "From Settings.")
pathlib.Path(sys.argv[1]).write_text("From the editor.")
"""
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", editor]))
    result = shelf.query("prompts", "edit", "system")
    assert Prompts(shelf.home).read("system") == "From the editor."
    assert "From Settings." in kept_texts(shelf)
    assert "also saved elsewhere" in result.err


def test_a_save_of_a_style_that_changed_since_it_was_shown_is_refused(shelf, web):
    shown = web.get("settings").json()["response_style_hash"]
    shelf.pipeline("config", "set", "response_style", "Theirs.")
    assert web.put("settings/response_style", json={"text": "Mine.", "based_on": shown}).status_code == 409
    assert load_settings(shelf.home).chat.response_style == "Theirs."


def test_every_writer_of_the_style_keeps_the_others_text(shelf, web):
    shelf.home.config.write_text('[chat]\nresponse_style = "By hand."')
    assert web.put("settings/response_style", json={"text": "From Settings."}).status_code == 200
    shelf.pipeline("config", "set", "response_style", "By command.")
    assert load_settings(shelf.home).chat.response_style == "By command."
    assert kept_texts(shelf) >= {"By hand.", "From Settings."}


def test_settings_shows_the_other_text_and_asks_before_replacing_it(browser, shelf):
    with running_web(shelf) as link, open_page(browser, link, "#/settings/prompts", refusals=[409, 409]) as page:
        page.get_by_role("textbox", name="Response style").fill("My style.")
        page.get_by_role("textbox", name="The system prompt").fill("My prompt.")
        shelf.set("response_style", "Their style.")
        edit_by_hand(shelf, "Their prompt.")
        for place, theirs in enumerate(("Their style.", "Their prompt.")):
            page.get_by_role("button", name="Save").nth(place).click()
            expect(page.get_by_role("dialog")).to_contain_text(theirs)
            assert serious_findings(page) == []
            page.get_by_role("button", name="Replace it").click()
            expect(page.get_by_role("dialog")).to_have_count(0)
    assert load_settings(shelf.home).chat.response_style == "My style."
    assert Prompts(shelf.home).read("system") == "My prompt."
