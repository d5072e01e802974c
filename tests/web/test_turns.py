"""How a turn ends when it gives no answer, and what the page is told of one that does."""

import threading
from multiprocessing.connection import wait

import pytest

from tests.support.loopback import Loopback
from tests.support.processes import eventually
from tests.support.providers import Say, call


class SilentOllama(Loopback):
    """Accepts each call and never replies."""

    methods = ("GET", "POST")

    def __init__(self):
        self.reached, self.closed = threading.Event(), threading.Event()
        super().__init__()

    def serve(self, handler):
        handler.rfile.read(int(handler.headers.get("Content-Length") or 0))
        self.reached.set()
        wait([handler.connection])
        self.closed.set()

    def faults_left(self):
        return []


@pytest.fixture
def silent(monkeypatch):
    running = SilentOllama()
    monkeypatch.setenv("OLLAMA_HOST", running.url)
    yield running
    running.close()


def ask(web, question, model=None):
    return "conversations/" + web.post("turns", json={"question": question, "model": model}).json()["id"]


def ended(web, path):
    eventually(lambda: web.get(f"{path}/live").json() is None)
    return web.get(path).json()


@pytest.mark.parametrize("model", ["ollama", "ollama:local"])
def test_stop_ends_the_look_up_of_a_model_that_never_replies(web, silent, model):
    path = ask(web, "Ovens?", model)
    assert silent.reached.wait(60)
    web.post(f"{path}/stop")
    assert web.get(path).json()["setback"]["kind"] == "stopped"
    assert silent.closed.wait(60)


@pytest.mark.parametrize("model", ["ollama", "ollama:local"])
def test_a_silent_look_up_names_the_time_that_it_was_given(shelf, web, silent, model):
    shelf.set("timeout_seconds", 1)
    setback = ended(web, ask(web, "Ovens?", model))["setback"]
    assert setback["kind"] == "unreachable"
    assert "within 1 s" in setback["message"]


def test_a_refused_question_is_handed_back(bakery, web, providers):
    providers.expect(Say("No such parameter", status=400))
    conversation = ended(web, ask(web, "Ovens?", "anthropic"))
    assert conversation["setback"]["question"] == "Ovens?"
    assert conversation["setback"]["kept"]
    assert "No such parameter" in conversation["turns"][0]["error"]


def test_a_missing_key_points_to_settings(web):
    assert "Settings, under Models" in ended(web, ask(web, "Ovens?", "anthropic"))["setback"]["message"]


def test_a_step_names_a_document_by_its_title(bakery, web, providers):
    (paper,) = [document for document in bakery.documents() if document.kind == "paper"]
    providers.expect(call("read_document", document=paper.doc_id), "It is about dough [P1].")
    (turn,) = ended(web, ask(web, "What is it about?", "ollama:local"))["turns"]
    assert turn["activity"] == ["Read document: Temperature and Dough"]
