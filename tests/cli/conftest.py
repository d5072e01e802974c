import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import pytest

from jarvis_core.home.paths import Home
from jarvis_core.settings.editing import set_setting
from tests.support.shelf import SMALL_MODEL

FAKE_MANAGER = Path(__file__).parents[1] / "support" / "service_manager.py"


@pytest.fixture
def user_home(tmp_path, monkeypatch):
    """An empty home folder, so that no test finds the developer's Zotero, vaults or services. The models stay."""
    monkeypatch.setenv("HF_HOME", os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface")))
    monkeypatch.setenv("XDG_CACHE_HOME", str(platformdirs.user_cache_path()))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "me"))
    (tmp_path / "me").mkdir()
    return tmp_path / "me"


@pytest.fixture
def newcomer(shelf, user_home):
    """A shelf whose library has no source yet."""
    shelf.home = Home(user_home / ".jarvis")
    set_setting(shelf.home, "embed_model", SMALL_MODEL)
    return shelf


@dataclass
class Manager:
    programs: Path

    @property
    def state(self):
        return json.loads((self.programs / "state.json").read_text())


@pytest.fixture
def manager(tmp_path, user_home, monkeypatch):
    """Strict stand-ins for `systemctl` and `launchctl`, and nothing else, on the PATH."""
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("systemctl", "launchctl"):
        (programs / name).write_text(f"#!{sys.executable}\n{FAKE_MANAGER.read_text()}")
        (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setattr("platform.system", lambda: "Linux")
    return Manager(programs)
