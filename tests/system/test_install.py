import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.processes import skip_outside_ci

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_syncs_and_searches_from_outside_the_checkout(tmp_path, route):
    if not (ROOT / ".git").exists():
        skip_outside_ci("this is not a git checkout")
    origin = f"git+{ROOT.as_uri()}" if route == "git" else ROOT
    run(sys.executable, "-m", "pip", "wheel", "--no-index", "--no-build-isolation", "--no-deps", "-w", tmp_path, origin)
    (source,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    programs = tmp_path / "env" / "bin"
    run(sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-index", "--no-deps", source)
    # The dependencies are borrowed. A path added this way does not bring our editable install with it.
    (site,) = (tmp_path / "env").glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    outside = {"cwd": tmp_path, "env": os.environ | {"JARVIS_HOME": str(tmp_path / "home")}}
    assert run(programs / "python", "-c", "import jarvis_pipeline as p; print(p.__file__)", **outside).startswith(
        str(site)
    )
    for packed in ("pipeline/runtime/workspace.yaml", "core/llm/prompts/system.md", "web/static/js/chat/view.js"):
        assert (site / f"jarvis_{packed}").is_file()
    run(
        programs / "jarvis-pipeline",
        "sync",
        "--quick",
        shutil.copytree(ROOT / "data/sample", tmp_path / "sample"),
        **outside,
    )
    hit = json.loads(run(programs / "jarvis-query", "search", "calibrated on gravestones", "--json", **outside))[0]
    assert hit["title"] == "Dating Stone Surfaces by the Growth of Lichens"
    assert hit["page"] == 2
    assert hit["section"] == "2 Methods"
