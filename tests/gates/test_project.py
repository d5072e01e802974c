import re
import shlex
import shutil
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from jarvis_core.settings.loading import parse_config, validate
from scripts.references import commands, pages
from tests.gates.surface import declared, recorded
from tests.support.offline.sitecustomize import check_connection
from tests.support.processes import skip_outside_ci

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SECRET = re.compile(
    rb"sk-[\w-]{32,}|\bhf_[A-Za-z0-9]{30,}|\bgh[pousr]_\w{30,}"
    rb"|\bAKIA[A-Z0-9]{16}|-----BEGIN [A-Z ]*PRIVATE KEY|xox[bp]-\d"
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def test_nothing_has_been_taken_from_the_public_surface_and_nothing_added_unrecorded():
    now = set(declared())
    assert recorded(json=False) - now == set(), "a released name is gone"
    assert now - recorded(json=False) == set(), "run `make docs`"


def test_the_references_are_current():
    assert [path.name for path, text in pages().items() if path.read_text() != text] == [], "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve_and_examples_name_what_exists(page):
    outside_code = re.sub(r"`[^`\n]*`", "", page.read_text())
    for target, anchor in re.findall(r"\]\((?!<?\w+:)([^)#]*)#?([^)]*)\)", outside_code):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
    for example in blocks(page, "toml"):
        assert validate(parse_config(example, page.name), page.name)
        assert tomllib.loads(example)
    named = re.findall(r"\bjarvis(?:-query|-pipeline|-web)? [a-z][a-z-]+", page.read_text())
    assert set(named) <= set(dict(commands()))


def test_the_readmes_commands_and_program_run(newcomer, user_home, feeds, monkeypatch):
    shutil.copytree(ROOT / "data" / "sample" / "papers", user_home / "Papers")
    feeds.post("Yeast in warm dough")
    lines = [line for block in blocks(PAGES[0], "sh") for line in block.splitlines()]
    printed = {}
    for program, command, *arguments in (shlex.split(line, comments=True) for line in lines if line[:7] == "jarvis "):
        # These stand for the answers that a person gives at a terminal.
        answers = [user_home / "Papers", "--arxiv", "cs.LG"] if command == "setup" else []
        if command != "web":
            result = newcomer.installed(command, *arguments, *answers, program=program)
            assert result.code == 0, result.err
            printed[command] = result.out
    assert "Temperature and Time" in printed["search"]
    assert "Temperature and Time" in printed["ask"]
    assert "Yeast in warm dough" in printed["show-digest"]
    monkeypatch.setenv("JARVIS_HOME", str(newcomer.home.root))
    subprocess.run([sys.executable, "-c", *blocks(PAGES[0], "python")], check=True)


def test_no_tracked_file_holds_a_secret():
    if not (ROOT / ".git").exists():
        skip_outside_ci("this is not a git checkout")
    tracked = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    paths = [path for name in tracked.split("\0") if (path := ROOT / name).is_file()]
    assert len(paths) > 100
    assert SECRET.search(b"sk-" + b"a" * 40)
    assert [path for path in paths if SECRET.search(path.read_bytes())] == []


def test_tests_and_their_processes_are_held_to_loopback():
    with socket.socket() as unused:
        check_connection("socket.connect", (unused, ("127.0.0.1", 80)))
        with pytest.raises(RuntimeError, match="tried to connect"):
            check_connection("socket.connect", (unused, ("192.0.2.1", 80)))
    subprocess.run([sys.executable, "-c", "import sys; sys.modules['sitecustomize'].check_connection"], check=True)
