"""Changing settings through the routes of the Settings view."""

import stat

import pytest

from jarvis_core.settings.loading import load_settings
from jarvis_core.settings.model import KEYS, Feeds
from jarvis_web.settings.form import SET_ELSEWHERE

KEY = "sk-ant-canary-9876543210"


def change(web, accepted=(), **values):
    changes = {key.replace("__", "."): {"value": value} for key, value in values.items()}
    return web.patch("settings", json={"changes": changes, "accepted": list(accepted)}).json()


def change_and_accept(web, **values):
    return change(web, change(web, **values)["consequences"], **values)


def controls(web):
    return {control["key"]: control for group in web.get("settings/form").json() for control in group["controls"]}


def test_every_setting_has_a_control_and_every_feed_is_among_the_feeds(web):
    assert set(controls(web)) == set(KEYS) - set(SET_ELSEWHERE)
    (feeds,) = [group for group in web.get("settings/form").json() if group["name"] == "Feeds"]
    assert [control["key"] for control in feeds["controls"]] == [f"digest.{name}" for name in Feeds.model_fields]


def test_a_save_keeps_every_comment(shelf, web):
    shelf.home.config.write_text(
        '# Mine\n[digest]\nmax_results = 5  # a few\ninterests = [\n  "rye",  # for the book\n  "spelt",\n]\n# End\n'
    )
    assert change(web, digest__max_results="7", digest__interests=["rye", "ovens, and steam"])["saved"]
    for comment in ("# Mine", "7  # a few", "# for the book", "# End"):
        assert comment in shelf.home.config.read_text()
    assert load_settings(shelf.home).digest.interests == ("rye", "ovens, and steam")


def test_a_list_is_saved_in_the_order_given(shelf, web):
    for wanted in (["a", "b", "c"], ["c", "a", "d"], []):
        change(web, digest__muted=wanted)
        assert list(load_settings(shelf.home).digest.muted) == wanted


def test_pasted_text_is_saved_as_clean_text(shelf, web, tmp_path):
    change(web, digest__interests=["cafe\u0301\u00a0culture\r\n", "café culture", " "])
    change(web, digest__authors=["Curie, Marie", "Niels Bohr"], digest__output_dir=f"“{tmp_path}/new” ")
    digest = load_settings(shelf.home).digest
    assert digest.interests == ("café culture",)
    assert digest.authors == ("Marie Curie", "Niels Bohr")
    assert digest.output_dir == tmp_path / "new"


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("digest.arxiv_categories", ["machine learning"], "such as cs.LG"),
        ("digest.max_results", "many", "valid integer"),
        ("digest.max_results", 501, "500"),
        ("digest.output_dir", "digests", "full path"),
        ("digest.output_dir", f"{__file__}/digests", "is not a folder"),
        ("digest.judge_model", "claude", "is not a provider"),
        ("digest.interests", [KEY], "looks like a key"),
        ("chat.provider", "", "Choose a model"),
        ("rag.chunk_overlap", 5000, "less than"),
        ("auth.api_key", "two words", "Paste it again"),
        ("services.ollama_url", "http://127.0.0.1:2", "OLLAMA_HOST sets this"),
    ],
)
def test_a_bad_value_is_named_and_nothing_is_saved(shelf, web, key, value, words):
    before = shelf.home.config.read_text()
    outcome = change(web, digest__muted=["fine"], **{key: value})
    assert list(outcome["faults"]) == [key]
    assert words in outcome["faults"][key]
    assert shelf.home.config.read_text() == before


def test_an_address_must_be_a_web_address(web, monkeypatch):
    monkeypatch.delenv("OLLAMA_HOST")
    assert "http://" in change(web, services__ollama_url="my ollama")["faults"]["services.ollama_url"]


def test_a_setting_that_changed_since_it_was_shown_is_not_overwritten(shelf, web):
    shelf.set("interests", "theirs")
    outcome = web.patch("settings", json={"changes": {"digest.interests": {"value": ["mine"], "was": []}}}).json()
    assert "changed elsewhere" in outcome["faults"]["digest.interests"]
    assert load_settings(shelf.home).digest.interests == ("theirs",)


def test_a_key_is_stored_for_the_owner_alone_never_shown_and_can_be_removed(shelf, web):
    shelf.home.config.chmod(0o644)
    assert change(web, auth__api_key=f" {KEY}\n")["saved"]
    assert load_settings(shelf.home).auth.api_key.get_secret_value() == KEY
    assert stat.S_IMODE(shelf.home.config.stat().st_mode) == 0o600
    assert KEY not in web.get("settings/form").text + web.get("settings").text
    assert "anthropic:claude-sonnet-5-6" in web.get("models").text
    change(web, auth__api_key="")
    assert KEY not in shelf.home.config.read_text()
    assert not controls(web)["auth.api_key"]["value"]
    assert web.get("models").json() == []


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("chat.private_vault_dirs", ["other"], "“private” turn public"),
        ("chat.trusted_hosts", ["lab.invalid"], "lab.invalid count as local"),
        ("chat.openai_runs_locally", True, "can be sent private documents"),
        ("chat.provider", "anthropic", "send your messages"),
        ("chat.ollama_model", "big:120b-cloud", "send your messages"),
        ("sync.lookup_metadata", True, "Crossref"),
    ],
)
def test_what_loosens_privacy_is_saved_only_once_it_is_accepted(shelf, web, key, value, words):
    before = shelf.home.config.read_text()
    (consequence,) = change(web, accepted=["Something else."], **{key: value})["consequences"]
    assert words in consequence
    assert shelf.home.config.read_text() == before
    assert change(web, [consequence], **{key: value})["saved"]
    assert controls(web)[key]["value"] == value


def test_tightening_privacy_asks_nothing(web):
    assert change(web, chat__private_vault_dirs=["private", "HR"])["saved"]


def test_a_feed_says_that_a_cloud_chat_model_will_judge_the_digest(shelf, web):
    shelf.set("provider", "anthropic")
    (consequence,) = change(web, digest__arxiv_categories=["cs.LG"])["consequences"]
    assert "Each digest sends your interests" in consequence


def test_a_stored_key_does_not_follow_a_new_address_unasked(web, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    change(web, auth__openai_api_key=KEY)
    (consequence,) = change(web, services__openai_url="http://127.0.0.1:1/v1")["consequences"]
    assert "key for openai is sent to http://127.0.0.1:1" in consequence


def test_a_key_is_not_written_unasked_through_a_linked_config(shelf, web, tmp_path):
    dotfile = shelf.home.config.rename(tmp_path / "dotfile.toml")
    shelf.home.config.symlink_to(dotfile)
    assert "is a link" in change(web, auth__api_key=KEY)["consequences"][0]
    assert KEY not in dotfile.read_text()


def test_a_search_setting_applies_without_a_restart(bakery, web):
    workspace = web.app.state.workspace
    before = [hit.score for hit in workspace.library.search("rye flour")]
    change_and_accept(web, rag__hybrid=False)
    after = [hit.score for hit in workspace.library.search("rye flour")]
    assert after != before
    assert after == [hit.score for hit in bakery.search("rye flour")]
