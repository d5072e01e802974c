import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from jarvis_cli.app import PANELS
from scripts.references import commands
from tests.support.processes import imported_by

JARVIS = Path(sys.executable).with_name("jarvis")


def test_it_has_every_command_and_option_of_the_three_programs():
    options = {name: {flag for param in command.params for flag in param.opts} for name, command in commands()}
    for name in options.keys() - {"jarvis-pipeline", "jarvis-query"}:
        unified = name.replace("jarvis-query digest", "jarvis show-digest").replace("jarvis-web", "jarvis web")
        assert options[unified.replace("jarvis-query", "jarvis").replace("jarvis-pipeline", "jarvis")] == options[name]


def test_the_help_lists_each_command_under_its_heading(shelf):
    text = shelf.jarvis("--help").out
    rows = []
    for panel, names in PANELS.items():
        rows += [f"─ {panel} ", *(f"│ {name} " for name in names)]
    places = [text.index(row) for row in rows]
    assert places == sorted(places)


def test_version(shelf):
    assert shelf.installed("--version", program="jarvis").out == f"jarvis {version('jarvis-library')}\n"


def test_it_gives_what_the_released_programs_give(bakery):
    for arguments in (("search", "warm dough", "--json"), ("list", "--json")):
        assert bakery.installed(*arguments, program="jarvis").json == bakery.query(*arguments).json
    assert bakery.jarvis("sources", "--json").json == bakery.pipeline("sources", "--json").json
    assert "Pruning is off" in bakery.jarvis("web", "prune").err


def test_digest_writes_one_and_show_digest_shows_it(bakery):
    assert "The digest is off" in bakery.jarvis("digest").err
    assert "There is no digest yet" in bakery.jarvis("show-digest").err


def test_a_mistyped_command_is_a_usage_error_with_a_suggestion(shelf):
    result = shelf.jarvis("serach", "dough")
    assert result.code == 2
    assert "'search'" in result.err


def test_a_search_imports_no_more_than_the_released_programs(bakery):
    added = imported_by(bakery, "jarvis", "search", "dough") - imported_by(bakery, "jarvis-query", "search", "dough")
    assert added == {"jarvis_cli", "jarvis_cli.entry"}


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("jarvis se", {"setup", "search", "set-meta", "set-status", "service"}), ("jarvis search --rer", {"--rerank"})],
)
def test_the_shell_completes_commands_and_options(typed, offered):
    asked = {"_JARVIS_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    done = subprocess.run([JARVIS], env=os.environ | asked, capture_output=True, text=True)
    assert set(done.stdout.split()) == offered
