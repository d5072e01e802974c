import shutil
import time

from playwright.sync_api import expect, sync_playwright

from tests.support.pdfs import FILLER
from tests.support.processes import eventually, graphql, processes_of, require, running_up

RUNS = "{ runsOrError { ... on Runs { results { id status jobName } } } }"
STALE = "{ assetNodes { assetKey { path } staleStatus } }"
WIDE = {"width": 1900, "height": 2000}
BROWSER_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


def runs(url):
    return graphql(url, RUNS)["runsOrError"]["results"]


def is_idle(url, shelf):
    return not shelf.manifest.backlog and all(run["status"] == "SUCCESS" for run in runs(url))


def rerun_in_a_browser(url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER_FLAGS)
        page = browser.new_page(viewport=WIDE)
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.set_default_timeout(90_000)
        page.goto(f"{url}/asset-groups?expanded=global@global:text,global@global:search")
        for asset in ("documents", "pages", "chunks", "embeddings", "index"):
            expect(page.get_by_text(asset, exact=True).first).to_be_visible(timeout=90_000)
        before = len(runs(url))
        page.goto(f"{url}/assets/chunks")
        page.get_by_role("button", name="Materialize").click()
        eventually(lambda: page.wait_for_timeout(200) or len(runs(url)) > before)


def test_up_shows_reruns_watches_and_marks_what_is_stale(shelf):
    require("chromium")
    shelf.note("a.md", "Bread needs yeast.")
    assert shelf.start("sync").wait() == 0
    with running_up(shelf) as url:
        second = shelf.start("up")
        assert url in second.communicate()[1]
        assert second.returncode == 1
        assert runs(url)[0]["jobName"] == "sync"
        assert runs(url)[0]["status"] == "SUCCESS"
        rerun_in_a_browser(url)
        eventually(lambda: is_idle(url, shelf))

        shelf.pdf("dropped.pdf", [f"Quokkas. {FILLER}"])
        eventually(lambda: "dropped.pdf" in shelf.found("quokkas"))
        eventually(lambda: is_idle(url, shelf) and {document.state for document in shelf.documents()} == {"complete"})

        shelf.note("beside.md", "Wombats.")
        assert shelf.start("sync").wait() == 0
        assert shelf.found("wombats")[0] == "beside.md"
        eventually(lambda: is_idle(url, shelf))

        def stale():
            return [
                node["assetKey"]["path"][0]
                for node in graphql(url, STALE)["assetNodes"]
                if node["staleStatus"] == "STALE"
            ]

        before = runs(url)
        assert stale() == []
        shelf.set("chunk_size", 500)
        assert eventually(stale) == ["chunks"]
        time.sleep(12)
        assert runs(url) == before
    eventually(lambda: not processes_of(shelf.home), 30)
