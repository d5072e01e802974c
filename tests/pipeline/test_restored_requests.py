"""A request that was still waiting when `derived/` was lost, as it is in a restored backup."""

import shutil

import pytest

from jarvis_core.model.digests import Digests
from jarvis_core.model.requests import Request, Requests
from tests.support.pdfs import FILLER


@pytest.fixture(params=[20, 0], ids=["one slice", "a slice per file"])
def restore_with(request, shelf):
    """A function that leaves a request about the last paper waiting, loses `derived/`, syncs, and gives its id."""
    for name in ("a", "b", "c", "d"):
        shelf.pdf(f"{name}.pdf", [f"Paper {name}. {FILLER}"], title=f"On Topic {name * 5}")
    shelf.quick()
    (doc_id,) = [document.doc_id for document in shelf.documents() if document.source.endswith("d.pdf")]

    def restore(action, **fields):
        requests = Requests(shelf.home)
        waiting = requests.submit(Request(action=action, target=doc_id, origin="person", fields=fields))
        shutil.rmtree(shelf.home.derived)
        shelf.home.create()
        shelf.quick(seconds=request.param)
        shelf.quick()
        outcome = requests.outcome(waiting)
        assert outcome.state == "done", outcome.message
        return doc_id

    return restore


def test_it_still_makes_its_document_private(shelf, restore_with):
    doc_id = restore_with("set-meta", private=["true"])
    assert [document.doc_id for document in shelf.documents() if document.visibility == "private"] == [doc_id]


def test_it_still_removes_its_document(shelf, restore_with):
    doc_id = restore_with("remove")
    assert len(shelf.documents()) == 3
    assert doc_id not in [document.doc_id for document in shelf.documents()]


def test_it_still_rates_its_document(shelf, restore_with):
    doc_id = restore_with("rate", rating=["up"])
    assert list(Digests(shelf.home).ratings()) == [doc_id]
