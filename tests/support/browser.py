"""The installed `jarvis-web` in Chromium, with every console error and foreign request recorded."""

import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from tests.support.processes import free_port, require

ROOT = Path(__file__).parents[2]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
VIEWS = ("Search", "Library", "Evidence", "Digest", "Alerts", "Chat", "Drafts", "Settings")
WIDE = {"width": 1440, "height": 900}
HALF_SCREEN = {"width": 720, "height": 900}
_PATIENCE_MS = 90_000
expect.set_options(timeout=_PATIENCE_MS)


@cache
def build_bundle():
    """Bundle the front end, unless the bundle is newer than all that it is made from."""
    frontend = ROOT / "jarvis_web" / "frontend"
    sources = [*frontend.rglob("*"), ROOT / "package-lock.json", ROOT / "scripts" / "bundle.mjs"]
    written_last = ROOT / "jarvis_web" / "static" / "bundle" / "licences.txt"
    require("node", ROOT / "node_modules" / "esbuild" / "package.json")
    (ROOT / "build").mkdir(exist_ok=True)
    with FileLock(ROOT / "build" / "bundle.lock"):
        if not written_last.exists() or written_last.stat().st_mtime < max(path.stat().st_mtime for path in sources):
            subprocess.run(["node", ROOT / "scripts" / "bundle.mjs"], check=True)


@contextmanager
def running_web(shelf, port=None):
    """Gives the link that it prints."""
    build_bundle()
    with serving(shelf.start("--port", port or free_port(), program="jarvis-web")) as link:
        yield link


@contextmanager
def serving(server):
    """Gives the link that a started `jarvis-web` prints, and checks that it ends well."""
    try:
        yield server.stdout.readline().split()[-1]
    finally:
        server.send_signal(signal.SIGINT)
        said = server.communicate(timeout=60)[1]
    assert server.returncode == 0, said
    assert "Traceback" not in said, said


@contextmanager
def running_chromium():
    require("chromium", AXE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def open_page(browser, link, at="", refusals=(), **options):
    """A signed-in page with storage of its own, at a fragment such as `#/library`.

    `refusals` are the error statuses that the test provokes, in order, each of which Chromium logs.
    With None, any request may fail, as when the test stops the server.
    """
    origin = link.partition("#")[0]
    faults = []
    defaults = {"viewport": WIDE, "permissions": ["clipboard-read", "clipboard-write"]}
    with browser.new_context(**defaults | options) as context:
        context.set_default_timeout(_PATIENCE_MS)
        _record_faults(context, origin, faults)
        page = context.new_page()
        page.goto(link)
        if at:
            page.goto(origin + at)
        yield page
    if refusals is None:
        assert [fault for fault in faults if not fault.startswith("Failed to load resource")] == []
        return
    assert len(faults) == len(refusals), faults
    for fault, status in zip(faults, refusals, strict=True):
        assert f"status of {status}" in fault


def _record_faults(context, origin, faults):
    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    # A pattern is matched outside Python, so the page's own requests go on while a test waits for something else.
    context.route(re.compile(f"^(?!(blob:)?{re.escape(origin)})"), refuse)
    context.on("console", lambda said: said.type == "error" and faults.append(said.text))
    context.on("weberror", lambda raised: faults.append(raised.error.stack))


def go(page, view):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=view).click()


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def serious_findings(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
    return [
        (violation["id"], violation["nodes"][0]["html"])
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]
