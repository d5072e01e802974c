"""How a turn ends when it gives no answer, and what the page is told of one that does."""

import socket
import threading
from multiprocessing.connection import wait

import pytest

from jarvis_query.library import Library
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


def test_stop_does_not_wait_for_a_hosts_name_to_be_looked_up(web, monkeypatch):
    reached, release = threading.Event(), threading.Event()

    def silent_resolver(*arguments, **options):
        reached.set()
        release.wait(90)
        return []

    monkeypatch.setenv("OLLAMA_HOST", "http://localhost:1")
    monkeypatch.setattr(socket, "getaddrinfo", silent_resolver)
    path = ask(web, "Ovens?", "ollama:local")
    assert reached.wait(60)
    web.post(f"{path}/stop")
    setback = web.get(path).json()["setback"]
    release.set()
    assert setback["kind"] == "stopped"


def test_stop_ends_a_tool_between_two_papers(bakery, web, providers, monkeypatch):
    turns = web.app.state.workspace.turns
    read = []

    def stop_while_reading(library, document, question):
        read.append(document)
        for conversation in turns.busy():
            turns.latest(conversation).stop.set()

    monkeypatch.setattr(Library, "answering_excerpt", stop_while_reading)
    providers.expect(call("table", questions=["How hot?"], documents=["Ovens", "Flour"]))
    assert ended(web, ask(web, "Compare them", "ollama:local"))["setback"]["kind"] == "stopped"
    assert len(read) == 1


@pytest.mark.parametrize("model", ["ollama", "ollama:local"])
def test_a_silent_look_up_names_the_time_that_it_was_given(shelf, web, silent, model):
    shelf.set("timeout_seconds", 1)
    setback = ended(web, ask(web, "Ovens?", model))["setback"]
    assert setback["kind"] == "unreachable"
    assert "within 1 s" in setback["message"]


def test_a_refused_question_is_handed_back(web, providers):
    providers.expect(Say("No such parameter", status=400))
    conversation = ended(web, ask(web, "Ovens?", "ollama:local"))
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
