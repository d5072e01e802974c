from contextlib import closing

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from jarvis_core.home.locks import lock
from jarvis_core.model.requests import Request, Requests
from jarvis_query.requests import file_request
from jarvis_web.app import create_app
from jarvis_web.workspace import Workspace
from tests.support.browser import open_page, press, running_web
from tests.support.processes import eventually, processes_of


@pytest.fixture
def alone(shelf):
    """The API with no `up` beside it, so that it starts its own syncs."""
    with closing(Workspace(shelf.home)) as workspace:
        headers = {"Authorization": "Bearer token"}
        yield TestClient(create_app(workspace, "token"), "http://127.0.0.1:8080/api/", headers=headers)
        eventually(lambda: not processes_of(shelf.home))


def failures_once_idle(shelf, web):
    eventually(lambda: not processes_of(shelf.home))
    return web.get("status").json()["failures"]


def test_the_failed_sync_behind_a_request_is_reported_until_a_sync_succeeds(shelf, alone):
    choices = shelf.home.user / "library.json"
    sound = choices.read_bytes()
    choices.write_text("{")
    alone.post("ratings", json={"paper": "2401.00001", "rating": "up"})
    (failure,) = failures_once_idle(shelf, alone)
    assert "library.json is damaged" in failure["message"]
    assert not alone.get("status").json()["syncing"]
    choices.write_bytes(sound)
    assert shelf.pipeline("sync", "--quick").code == 0
    assert alone.get("status").json()["failures"] == []


def test_a_killed_sync_is_reported(shelf, alone):
    alone.post("sync")
    assert alone.get("status").json()["syncing"]
    assert alone.get("status").json()["failures"] == []
    pipelines = eventually(
        lambda: [process for process in processes_of(shelf.home) if "jarvis_pipeline" in process.cmdline()]
    )
    pipelines[0].kill()
    (failure,) = failures_once_idle(shelf, alone)
    assert "stopped before it finished" in failure["message"]


def test_a_request_that_up_never_saw_gets_its_sync(shelf, alone):
    note = shelf.note("a.md", "Otters.")
    with lock(shelf.home, "up"):
        request = file_request(shelf.home, Request(action="add", target=str(note), origin="person"))
    alone.get("status")
    assert failures_once_idle(shelf, alone) == []
    assert Requests(shelf.home).outcome(request).state == "done"


def test_the_status_holds_only_the_first_problems(shelf, web):
    for number in range(30):
        shelf.note(f"{number}\udcff.md", "A name that is not UTF-8.")
    shelf.quick()
    status = web.get("status").json()
    assert len(status["problems"]) == 20
    assert status["problems_total"] == 30


def test_a_failed_sync_shows_in_the_library(browser, bakery):
    (bakery.home.user / "library.json").write_text("{")
    with running_web(bakery) as link, open_page(browser, link, at="#/library") as page:
        press(page, "Sync now")
        failure = page.get_by_role("main").get_by_role("alert")
        expect(failure).to_contain_text("The sync failed")
        expect(failure).to_contain_text("is damaged")
