import pytest

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import load_settings


def test_the_environment_outranks_the_file_and_config_names_each_origin(shelf, monkeypatch):
    shelf.home.config.write_text('[chat]\nollama_model = "from-file"\n[rag]\nchunk_size = 500\n')
    monkeypatch.setenv("OLLAMA_MODEL", "from-environment")
    shown = {row["key"]: row for row in shelf.pipeline("config", "--json").json}
    assert shown["chat.ollama_model"]["value"] == "from-environment"
    assert shown["chat.ollama_model"]["origin"] == "OLLAMA_MODEL"
    assert shown["rag.chunk_size"]["value"] == 500
    assert shown["rag.chunk_size"]["origin"] == "config.toml"
    assert shown["rag.hybrid"]["value"] is True
    assert shown["rag.hybrid"]["origin"] == "default"


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_secrets_are_hidden_even_when_pasted_into_another_key(shelf, monkeypatch, flags):
    shelf.home.config.write_text('[auth]\napi_key = "canary-one"\n[chat]\nresponse_style = "use canary-two"\n')
    monkeypatch.setenv("OPENROUTER_API_KEY", "canary-two")
    result = shelf.pipeline("config", *flags)
    assert "canary" not in result.out + result.err
    assert result.out.count("(hidden)") == 3


def test_setting_a_key_keeps_comments_and_other_keys(shelf):
    shelf.home.config.write_text("# mine\n[rag]\nchunk_size = 500  # short\nhybrid = false\n")
    assert shelf.pipeline("config", "set", "rag.chunk_size", "800").code == 0
    assert shelf.pipeline("config", "set", "private_vault_dirs", "private, Work/HR").code == 0
    assert shelf.home.config.read_text() == (
        "# mine\n[rag]\nchunk_size = 800  # short\nhybrid = false\n\n"
        '[chat]\nprivate_vault_dirs = ["private", "Work/HR"]\n'
    )


def test_a_wrong_value_is_refused_and_the_file_is_left_alone(shelf):
    before = shelf.home.config.read_text()
    result = shelf.pipeline("config", "set", "rag.chunk_overlap", "5000")
    assert result.code == 1
    assert shelf.home.config.read_text() == before
    assert "less than chunk_size" in result.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[rag]\nchunk_sise = 1", "`rag.chunk_sise`. Did you mean `rag.chunk_size`"),
        ("[rag]\nprivate_vault_dirs = []", "Did you mean `chat.private_vault_dirs`"),
        ("vault_path = '/v'", "Did you mean `chat.vault_path`"),
        ("[rag]\nchunk_size = true", "rag.chunk_size: give a number"),
        ("[chat]\nvault_path = 'vault'", "give the full path"),
        ("[rag\n", "not valid TOML.*line 1"),
    ],
)
def test_a_fault_in_the_file_is_named(shelf, text, message):
    shelf.home.config.write_text(text)
    with pytest.raises(JarvisError, match=message):
        load_settings(shelf.home)


def test_a_file_saved_by_notepad_reads_the_same(shelf):
    shelf.home.config.write_bytes(b"\xef\xbb\xbf[rag]\r\nchunk_size = 500\r\n")
    assert load_settings(shelf.home).rag.chunk_size == 500


@pytest.mark.parametrize("half", ["user", "derived"])
@pytest.mark.parametrize("command", [("sync",), ("doctor", "--repair"), ("config", "set", "hybrid", "false")])
def test_a_newer_format_is_refused_untouched(shelf, half, command):
    (shelf.home.root / half / "format").write_text("99")
    before = {path: path.stat().st_mtime_ns for path in shelf.home.root.rglob("*")}
    for result in (shelf.pipeline(*command), shelf.query("search", "x")):
        assert result.code == 1
        assert "newer format" in result.err
    assert {path: path.stat().st_mtime_ns for path in shelf.home.root.rglob("*")} == before


def test_a_home_whose_path_dagster_would_misread_is_refused(tmp_path):
    with pytest.raises(JarvisError, match="Set JARVIS_HOME"):
        Home(tmp_path / "library [old]").create()
    assert list(tmp_path.iterdir()) == []


def test_the_home_is_closed_to_other_users(shelf):
    assert shelf.home.root.stat().st_mode & 0o777 == 0o700


def test_a_home_that_the_person_made_is_closed_too(tmp_path):
    tmp_path.chmod(0o755)
    Home(tmp_path).create()
    assert tmp_path.stat().st_mode & 0o777 == 0o700
