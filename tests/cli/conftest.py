import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

FAKE_MANAGER = Path(__file__).parents[1] / "support" / "service_manager.py"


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
