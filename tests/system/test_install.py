import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from tests.support.browser import VIEWS, go, open_page, running_chromium, serving
from tests.support.offline import sitecustomize
from tests.support.processes import free_port, require, skip_outside_ci

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


class Installation:
    """Jarvis in an environment of its own, run from outside the checkout with nothing else on PATH."""

    def __init__(self, folder, origin):
        # The front end's packages come from npm's cache, which `make test` has filled.
        offline = os.environ | {"npm_config_offline": "true"}
        pip = (sys.executable, "-m", "pip")
        run(*pip, "wheel", "--no-index", "--no-build-isolation", "--no-deps", "-w", folder, origin, env=offline)
        (wheel,) = folder.glob("*.whl")
        run(sys.executable, "-m", "venv", "--without-pip", folder / "env")
        self.programs = folder / "env" / "bin"
        environment = os.environ | {
            "JARVIS_HOME": str(folder / "home"),
            "PATH": str(self.programs),
            "PYTHONPATH": str(Path(sitecustomize.__file__).parent),
        }
        self.outside = {"cwd": folder, "env": environment}
        run(*pip, "--python", self.programs / "python", "install", "--no-index", "--no-deps", wheel, **self.outside)
        # The dependencies are borrowed. A path added this way does not bring our editable install with it.
        (self.site,) = (folder / "env").glob("lib/*/site-packages")
        (self.site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def run(self, program, *arguments):
        return run(self.programs / program, *arguments, **self.outside)

    def start_web(self):
        return subprocess.Popen(
            [self.programs / "jarvis-web", "--port", str(free_port())],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **self.outside,
        )


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_syncs_searches_and_serves_the_app_without_node(tmp_path, route):
    require("npm", ROOT / "node_modules" / ".package-lock.json")
    if not (ROOT / ".git").exists():
        skip_outside_ci("this is not a git checkout")
    installed = Installation(tmp_path, f"git+{ROOT.as_uri()}" if route == "git" else ROOT)
    assert installed.run("python", "-c", "import jarvis_web as web; print(web.__file__)").startswith(str(tmp_path))
    for packed in ("pipeline/runtime/workspace.yaml", "core/llm/prompts/system.md"):
        assert (installed.site / f"jarvis_{packed}").is_file()

    installed.run("jarvis-pipeline", "sync", "--quick", shutil.copytree(ROOT / "data/sample", tmp_path / "sample"))
    hit = json.loads(installed.run("jarvis", "search", "calibrated on gravestones", "--json"))[0]
    assert hit["title"] == "Dating Stone Surfaces by the Growth of Lichens"
    assert hit["page"] == 2
    assert hit["section"] == "2 Methods"

    with serving(installed.start_web()) as link:
        assert_files_fetched_on_demand_are_served(link)
        if route == "wheel":
            assert_every_view_and_a_pdf_open(link)


def assert_files_fetched_on_demand_are_served(link):
    bundle = link.partition("#")[0] + "bundle"
    for name in (
        "main.js",
        "main.css",
        "pdfjs/pdf.worker.js",
        "pdfjs/cmaps/UniJIS-UTF16-H.bcmap",
        "pdfjs/standard_fonts/FoxitSymbol.pfb",
        "pdfjs/wasm/openjpeg.wasm",
    ):
        assert requests.get(f"{bundle}/{name}", timeout=60).ok, name
    licences = requests.get(f"{bundle}/licences.txt", timeout=60).text
    for package in ("pdfjs-dist", "preact", "@codemirror/view"):
        assert f"{package} " in licences


def assert_every_view_and_a_pdf_open(link):
    """`open_page` fails on any request that fails, or that goes to another host."""
    with running_chromium() as browser, open_page(browser, link, at="#/search?q=calibrated on gravestones") as page:
        page.get_by_role("link", name="Dating Stone Surfaces").first.click()
        expect(page.locator(".textLayer").get_by_text("gravestones").first).to_be_visible()
        for view in VIEWS:
            go(page, view)
            expect(page.get_by_role("heading", level=1)).to_have_count(1)
