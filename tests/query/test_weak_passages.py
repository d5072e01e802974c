"""A model is not handed passages that have nothing to do with its search."""

from pathlib import Path

import pytest

from tests.support.providers import SPECS, call
from tests.support.shelf import Shelf

SAMPLE = Path(__file__).parents[2] / "data" / "sample"
LOCAL, CLOUD = SPECS[:2]


@pytest.fixture(scope="module")
def demo(tmp_path_factory, session):
    shelf = Shelf(tmp_path_factory.mktemp("demo"), session, SAMPLE)
    shelf.sync()
    return shelf


def test_an_unrelated_private_note_does_not_close_a_conversation_to_cloud_models(demo, providers):
    providers.expect(call("search", query="lichens"), "They grow slowly [P1].", "Gladly.")
    demo.query("chat", "--model", LOCAL, typed="What of lichens?\n")
    found = providers.received[-1].text
    assert "Lichen" in found
    assert "Plans" not in found
    assert not demo.query("conversations", "--json").json[0]["private"]
    assert "Gladly." in demo.query("chat", "--resume", "last", "--model", CLOUD, typed="Go on\n").out


def test_a_model_is_told_when_nothing_answers(demo, providers):
    providers.expect(call("search", query="redshift of a quasar seen by a radio telescope"), "I found nothing.")
    demo.query("ask", "How far is the quasar?", "--model", LOCAL)
    assert "Nothing in the library seems to answer that." in providers.received[-1].text
    assert "<passage id" not in providers.received[-1].text
