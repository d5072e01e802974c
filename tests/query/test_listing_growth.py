"""Listing and counting look at each note's times, and read none. The work is counted, and never timed."""

import io
import os
from unittest import mock

import pytest

from jarvis_core.llm.transcript import ToolCall
from jarvis_core.model.documents import Document
from jarvis_query import Library
from jarvis_query.mcp.server import answer_call
from tests.support.shelf import Shelf

NOTES = 1000
pytestmark = [
    pytest.mark.parametrize("tool", ["list_documents", "statistics"]),
    pytest.mark.parametrize("local", [False, True], ids=["cloud", "local"]),
]


@pytest.fixture(scope="module")
def library(tmp_path_factory, session):
    shelf = Shelf(tmp_path_factory.mktemp("many"), session)
    for number in range(NOTES):
        shelf.note(f"areas/otters/{number}.md", f"Otter number {number} sleeps. #otters")
    shelf.quick()
    return Library(shelf.home)


@pytest.fixture
def ask(library, tool, local):
    """Calls the tool as an MCP server does that has answered once before."""

    def call():
        assert "1,000" in answer_call(library, ToolCall("", tool, {}), local).text

    call()
    return call


def test_no_unchanged_note_is_opened(ask):
    with mock.patch("io.open", wraps=io.open) as opening, mock.patch("builtins.open", opening):
        ask()
    opened = [made.args[0] for made in opening.call_args_list if str(made.args[0]).endswith(".md")]
    assert len(opened) == 0


def test_the_disk_is_asked_about_once_for_each_note(ask):
    with mock.patch("os.stat", wraps=os.stat) as stat, mock.patch("os.lstat", wraps=os.lstat) as lstat:
        ask()
    assert stat.call_count + lstat.call_count < 2 * NOTES


def test_the_documents_are_not_decoded_again(ask):
    with mock.patch.object(Document, "__init__", autospec=True, side_effect=Document.__init__) as decoding:
        ask()
    assert decoding.call_count < NOTES / 10
