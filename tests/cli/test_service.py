import plistlib
import shlex
import signal
import subprocess

import pytest

from jarvis_core.home.locks import is_held
from jarvis_core.home.paths import Home
from tests.support.processes import eventually


@pytest.mark.parametrize("system", ["Linux", "Darwin"])
def test_it_is_installed_shown_installed_again_and_removed(newcomer, manager, monkeypatch, system):
    monkeypatch.setattr("platform.system", lambda: system)
    assert "No service is installed" in newcomer.jarvis("service").out
    for _ in range(2):
        assert newcomer.jarvis("service", "install").code == 0
    assert len(manager.state["running"]) == 1
    shown = newcomer.jarvis("service", "show", "--json").json
    assert shown["installed"]
    assert shown["running"]
    assert newcomer.jarvis("service", "remove").code == 0
    assert manager.state["running"] == []
    assert manager.state["enabled"] == []
    assert not newcomer.jarvis("service", "--json").json["installed"]
    assert "No service is installed" in newcomer.jarvis("service", "remove").out


def test_the_units_command_watches_the_library_and_ends_well(newcomer, manager, user_home):
    newcomer.jarvis("service", "install")
    unit = (user_home / ".config/systemd/user/jarvis.service").read_text()
    assert manager.state["enabled"] == ["jarvis.service"]
    (command,) = (line.removeprefix("ExecStart=") for line in unit.splitlines() if line.startswith("ExecStart="))
    pairs = [shlex.split(line)[0] for line in unit.splitlines() if line.startswith("Environment=")]
    environment = dict(pair.removeprefix("Environment=").split("=", 1) for pair in pairs)
    watch = subprocess.Popen(shlex.split(command), env=environment | {"HOME": str(user_home)}, stderr=subprocess.PIPE)
    assert b"Watching" in watch.stderr.readline()
    assert is_held(newcomer.home, "watch")
    watch.send_signal(signal.SIGTERM)
    assert watch.wait(90) == 0
    eventually(lambda: not is_held(newcomer.home, "watch"))


def test_each_library_has_a_service_of_its_own(newcomer, manager, user_home):
    newcomer.jarvis("service", "install")
    newcomer.home = Home(user_home / "other")
    newcomer.jarvis("service", "install")
    assert len(manager.state["running"]) == 2
    newcomer.jarvis("service", "remove")
    assert manager.state["running"] == ["jarvis.service"]


def test_a_path_stays_text_in_the_unit(newcomer, manager, user_home, monkeypatch):
    monkeypatch.setenv("VAULT_PATH", '/notes/100% "mine"\nExecStartPre=/bin/false')
    newcomer.jarvis("service", "install")
    lines = (user_home / ".config/systemd/user/jarvis.service").read_text().splitlines()
    assert r'Environment="VAULT_PATH=/notes/100%% \"mine\"\nExecStartPre=/bin/false"' in lines


@pytest.mark.parametrize("system", ["Linux", "Darwin"])
def test_no_secret_is_written_and_the_person_is_told(newcomer, manager, monkeypatch, system):
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "canary-key-0123")
    monkeypatch.setenv("OLLAMA_HOST", "http://me:canary-password@127.0.0.1:1")
    result = newcomer.jarvis("service", "install")
    assert "will not have ANTHROPIC_API_KEY, OLLAMA_HOST" in result.err
    with open(newcomer.jarvis("service", "--json").json["file"]) as file:
        assert "canary" not in file.read() + result.out + result.err


def test_the_agent_runs_watch_on_this_library_at_login(newcomer, manager, user_home, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    newcomer.jarvis("service", "install")
    agent = plistlib.loads((user_home / "Library/LaunchAgents/local.jarvis.watch.plist").read_bytes())
    assert agent["ProgramArguments"][-1] == "watch"
    assert agent["EnvironmentVariables"]["JARVIS_HOME"] == str(newcomer.home.root)
    assert agent["RunAtLoad"]


def test_without_systemd_it_says_so_and_can_still_be_removed(newcomer, manager):
    (manager.programs / "systemctl").unlink()
    result = newcomer.jarvis("service", "install")
    assert result.code == 1
    assert "was not started. This system has no `systemctl`" in result.err
    assert "not running" in newcomer.jarvis("service").out
    assert newcomer.jarvis("service", "remove").code == 0
    assert not newcomer.jarvis("service", "--json").json["installed"]
