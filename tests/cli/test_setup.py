import asyncio
import json
from unittest import mock

import pytest
from mcp import Client, StdioServerParameters

from jarvis_cli.setup import steps
from jarvis_core.settings.loading import load_settings
from tests.support.zotero import Zotero


def vault_at(folder):
    (folder / ".obsidian").mkdir(parents=True)
    (folder / "Quokkas.md").write_text("Quokkas live on Rottnest Island.")
    return folder


def list_in_obsidian(folder, *vaults):
    folder.mkdir(parents=True, exist_ok=True)
    listed = {f"{number:016x}": {"path": str(vault), "ts": 1, "open": True} for number, vault in enumerate(vaults)}
    (folder / "obsidian.json").write_text(json.dumps({"vaults": listed, "frame": "hidden"}))


@pytest.fixture
def researcher(newcomer, user_home, providers):
    """Someone with Zotero, a vault and Ollama."""
    zotero = Zotero(user_home / "Zotero")
    zotero.article("Wombat Burrows")
    list_in_obsidian(user_home / ".config/obsidian", vault_at(user_home / "work" / "deep" / "Notizen für 2026"))
    return newcomer


def sources(shelf):
    return [source["path"].rpartition("/")[2] for source in shelf.jarvis("sources", "--json").json]


def answer(shelf, *answers, flags=("--no-sync",)):
    """Run `setup` as at a terminal."""
    with mock.patch.object(steps, "_has_terminal", return_value=True):
        return shelf.jarvis("setup", *flags, typed="".join(f"{line}\n" for line in answers))


def test_yes_takes_what_is_found_syncs_and_prints_an_entry_that_a_client_can_use(researcher):
    result = researcher.installed("setup", "--yes", program="jarvis")
    assert result.code == 0, result.err
    assert {(paper.title, paper.state) for paper in researcher.documents()} == {
        ("Wombat Burrows", "complete"),
        ("Quokkas", "complete"),
    }
    settings = load_settings(researcher.home)
    assert settings.chat.ollama_model == "local"
    assert not settings.digest.enabled
    assert not settings.sync.lookup_metadata
    entry = json.loads(result.out[result.out.index("{") : result.out.rindex("}") + 1])["mcpServers"]["jarvis"]

    async def search():
        async with Client(StdioServerParameters(**entry)) as client:
            return await client.call_tool("search", {"query": "quokkas"})

    assert "Rottnest" in str(asyncio.run(search()))


def test_without_a_terminal_only_the_flags_count(researcher):
    researcher.note("hr/review.md", "A review.")
    flags = ("--private", "hr", "--arxiv", "cs.LG, q-bio.*", "--interest", "how cells, and tissues, heal", "--quick")
    assert researcher.jarvis("setup", researcher.folder, *flags).code == 0
    settings = load_settings(researcher.home)
    assert sources(researcher) == ["shelf"]
    assert researcher.document().visibility == "private"
    assert settings.chat.private_vault_dirs == ("private", "hr")
    assert settings.digest.enabled
    assert settings.digest.arxiv_categories == ("cs.LG", "q-bio.*")
    assert settings.digest.interests == ("how cells, and tissues, heal",)
    assert settings.chat.ollama_model == ""


def test_with_nothing_to_read_it_names_what_it_found_and_the_flags(researcher):
    result = researcher.jarvis("setup")
    assert result.code == 2
    assert "zotero.sqlite" in result.err
    assert "--yes" in result.err


def test_running_it_again_adds_and_takes_nothing_away(researcher):
    with researcher.home.config.open("a") as config:
        config.write('[chat]\nprovider = "anthropic" # my choice\n')
    researcher.jarvis("setup", "--yes", "--no-sync", "--arxiv", "cs.LG")
    before = researcher.home.config.read_text()
    assert researcher.jarvis("setup", "--yes", "--no-sync").code == 0
    assert researcher.home.config.read_text() == before
    researcher.jarvis("setup", researcher.folder, "--no-sync", "--arxiv", "hep-th", "--arxiv", "cs.LG")
    assert sources(researcher) == ["zotero.sqlite", "shelf", "Notizen für 2026"]
    assert load_settings(researcher.home).digest.arxiv_categories == ("cs.LG", "hep-th")
    assert 'provider = "anthropic" # my choice' in researcher.home.config.read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("/no/such/folder",), "There is nothing at /no/such/folder"),
        (("",), "The path is empty"),
        (("--arxiv", "machine learning"), "arXiv's own names"),
        (("--model", "gpt-5"), "is not a provider"),
    ],
)
def test_a_wrong_flag_is_named_and_nothing_is_set(researcher, flags, cause):
    before = researcher.home.config.read_text()
    result = researcher.jarvis("setup", researcher.folder, "--lookups", *flags)
    assert result.code == 2
    assert cause in result.err
    assert researcher.home.config.read_text() == before
    assert sources(researcher) == []


def test_the_questions_take_pasted_paths_and_ask_again_after_a_wrong_answer(researcher, manager):
    pasted = f"'{researcher.folder}' "
    to_sources = ("n", "", "/no/such/folder", pasted, "")
    to_digest = ("", "machine learning", "cs.LG", "malaria AND vaccine", "")
    result = answer(researcher, *to_sources, "Reviews", "", "ollama:plain", *to_digest, "y", "")
    assert result.code == 0, result.err
    settings = load_settings(researcher.home)
    assert sources(researcher) == ["shelf", "Notizen für 2026"]
    assert settings.chat.private_vault_dirs == ("private", "Reviews")
    assert settings.chat.ollama_model == "plain"
    assert settings.digest.arxiv_categories == ("cs.LG",)
    assert settings.digest.pubmed_queries == ("malaria AND vaccine",)
    assert settings.sync.lookup_metadata
    assert manager.state["running"] == ["jarvis.service"]


def test_enter_to_every_question_sends_nothing_anywhere(researcher, manager):
    assert answer(researcher, *[""] * 12).code == 0
    settings = load_settings(researcher.home)
    assert not settings.digest.enabled
    assert not settings.sync.lookup_metadata


def test_leaving_in_the_middle_of_the_questions_sets_nothing(researcher):
    assert answer(researcher, "y", "y").code != 0
    assert sources(researcher) == []


@pytest.mark.parametrize(
    "settings_folder", ["Library/Application Support/obsidian", ".var/app/md.obsidian.Obsidian/config/obsidian"]
)
def test_vaults_are_found_once_without_lost_ones_and_obsidians_own(newcomer, user_home, settings_folder):
    folder = user_home / settings_folder
    near, far = vault_at(user_home / "Documents" / "near"), vault_at(user_home / "a" / "b" / "far")
    list_in_obsidian(folder, far, near, vault_at(folder / "Obsidian Sandbox"), user_home / "deleted")
    vault_at(user_home / "unlisted")
    newcomer.jarvis("setup", "--yes", "--no-sync")
    assert sorted(sources(newcomer)) == ["far", "near", "unlisted"]


def test_damaged_settings_of_other_programs_do_not_stop_it(newcomer, user_home):
    list_in_obsidian(user_home / ".config/obsidian")
    (user_home / ".config/obsidian/obsidian.json").write_text('{"vaults": [')
    (user_home / "Zotero").mkdir()
    (user_home / "Zotero" / "zotero.sqlite").write_text("not a database")
    result = newcomer.jarvis("setup", newcomer.folder, "--yes", "--no-sync")
    assert result.code == 0
    assert "Going on without it" in result.err
    assert "Ollama:   not running" in result.err
    assert sources(newcomer) == ["shelf"]


def test_a_cloud_model_is_said_to_be_one(newcomer):
    result = newcomer.jarvis("setup", newcomer.folder, "--model", "anthropic", "--no-sync")
    assert "passages of public documents, are sent to" in result.out
    assert "ANTHROPIC_API_KEY" in result.err
