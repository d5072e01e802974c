import shutil
from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from jarvis_core.home.locks import lock
from jarvis_web.app import create_app
from jarvis_web.workspace import Workspace
from tests.support.browser import open_page, running_chromium, running_web
from tests.support.shelf import Shelf


@pytest.fixture
def web(shelf):
    """The API of `shelf`. The lock stands for a running `up`, so requests wait for the test's own sync."""
    with closing(Workspace(shelf.home)) as workspace, lock(shelf.home, "up"):
        headers = {"Authorization": "Bearer token"}
        yield TestClient(create_app(workspace, "token"), "http://127.0.0.1:8080/api/", headers=headers)


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running in this thread, so it must end before tests that call `asyncio.run`."""
    with running_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def bakery_link(_bakery, tmp_path_factory, session):
    """A server on a copy of the bakery, shared by every test. Change nothing in its library."""
    shelf = Shelf(tmp_path_factory.mktemp("served"), session)
    shutil.copytree(_bakery.home.root, shelf.home.root, dirs_exist_ok=True)
    with running_web(shelf) as link:
        yield link


@pytest.fixture
def page(browser, bakery_link):
    with open_page(browser, bakery_link) as opened:
        yield opened
