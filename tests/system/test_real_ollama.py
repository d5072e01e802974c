"""Opt-in: set JARVIS_TEST_OLLAMA to the address of an Ollama server of your own that has a chat model."""

import os
import shutil

import pytest

pytestmark = pytest.mark.skipif(not os.environ.get("JARVIS_TEST_OLLAMA"), reason="JARVIS_TEST_OLLAMA is not set")


@pytest.fixture(autouse=True)
def _real_server(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", os.environ["JARVIS_TEST_OLLAMA"])


def test_ask_answers_from_a_real_paper(shelf, corpus):
    shutil.copy(corpus / "papers" / "wiley-ece3-71422.pdf", shelf.folder)
    shelf.quick()
    said = shelf.installed("ask", "Which animal did the camera trap detect moving into Nevada?", "--json").json
    assert "wolf" in said["answer"].lower()
    assert said["local"]
    assert shelf.query("ledger", "--json").json == []


def test_a_digest_gets_a_valid_verdict_from_the_judge(shelf, feeds):
    for key, value in (("arxiv_categories", "cs.LG"), ("interests", "bread"), ("judge_model", "ollama")):
        shelf.set(key, value)
    feeds.post("Yeast in sourdough", "We measure how fast bread dough rises at five temperatures.")
    digest = shelf.digest(feeds.today)
    (paper,) = digest.papers
    assert paper.score is not None, digest.notices
    assert 1 <= paper.score <= 10
    assert paper.summary
