"""The installed `jarvis-web` in Chromium, with every console error and foreign request recorded."""

import shutil
import signal
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support.processes import free_port, require

AXE = Path(__file__).parents[2] / "build" / "axe" / "node_modules" / "axe-core" / "axe.min.js"
expect.set_options(timeout=90_000)


@contextmanager
def running_web(shelf):
    """Gives the link that it prints."""
    server = shelf.start("--port", free_port(), program="jarvis-web")
    try:
        yield server.stdout.readline().split()[-1]
    finally:
        server.send_signal(signal.SIGINT)
        said = server.communicate(timeout=60)[1]
    assert server.returncode == 0, said
    assert "Traceback" not in said, said


@contextmanager
def open_page(link, refusals=(), **options):
    """`refusals` are the error statuses that the test provokes, each of which Chromium logs."""
    require("chromium", AXE)
    origin, faults = link.partition("#")[0], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(**{"viewport": {"width": 1440, "height": 900}} | options)
        page.set_default_timeout(90_000)
        page.route(
            lambda url: not url.startswith(origin), lambda route: (faults.append(route.request.url), route.abort())
        )
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(link)
        yield page
        assert len(faults) == len(refusals), faults
        for fault, status in zip(faults, refusals, strict=True):
            assert f"status of {status}" in fault


def serious_findings(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({preload: false})")["violations"]
    return [
        (violation["id"], violation["nodes"][0]["html"])
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]
