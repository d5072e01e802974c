"""The web app's routes, without a server."""

from contextlib import closing, contextmanager

from fastapi.testclient import TestClient

from jarvis_core.home.locks import lock
from jarvis_web.app import create_app
from jarvis_web.workspace import Workspace


@contextmanager
def client_of(home):
    """The lock stands for a running `up`, so requests wait for the test's own sync."""
    with closing(Workspace(home)) as workspace, lock(home, "up"):
        headers = {"Authorization": "Bearer token"}
        yield TestClient(create_app(workspace, "token"), "http://127.0.0.1:8080/api/", headers=headers)
