"""A new version of the PDF reader reads each file once more, and the library loses nothing meanwhile."""

import shutil
from dataclasses import replace

import pytest

from jarvis_core.model import formats
from tests.support.pdfs import FILLER, highlight
from tests.support.privacy import set_private


@pytest.fixture
def before(shelf, monkeypatch):
    """The documents of a library that has yet to be read by a newer reader. The first is private and edited."""
    for animal in ("quokka", "wombat", "numbat"):
        path = shelf.pdf(f"{animal}.pdf", [f"The {animal} sleeps by day. {FILLER}"], title=f"The Life of the {animal}")
        highlight(path, "sleeps by day")
    shelf.sync()
    first = min(shelf.documents(), key=lambda document: document.source)
    shelf.request("set-meta", first.doc_id, year=["1999"])
    set_private(shelf, first, True)
    pdf = formats.format_of("a.pdf")
    monkeypatch.setitem(formats._BY_SUFFIX, ".pdf", replace(pdf, version=pdf.version + 1))
    (shelf.home.derived / "scan.json").unlink()
    return lasting_facts(shelf)


def lasting_facts(shelf):
    documents = [(found.doc_id, found.citation_key, found.year, found.visibility) for found in shelf.documents()]
    highlights = [hit.doc_id for hit in shelf.search("sleeps", kind="highlight")]
    return {"documents": sorted(documents), "highlights": sorted(highlights), "wombat": shelf.found('"wombat sleeps"')}


def test_each_file_is_read_once_more_and_nothing_else_is_redone(shelf, before):
    assert +shelf.sync() == {"read": 3}
    assert lasting_facts(shelf) == before
    assert +shelf.sync() == {}


def test_files_that_wait_for_their_turn_stay_as_they_were(shelf, before):
    assert +shelf.quick(seconds=0) == {"read": 1}
    assert lasting_facts(shelf) == before
    assert [len(document.stamps) for document in shelf.documents()] == [1, 1, 1]


def test_files_that_cannot_be_reached_stay_as_they_were_and_are_read_when_they_return(shelf, before, tmp_path):
    shutil.move(shelf.folder, tmp_path / "unplugged")
    assert +shelf.sync() == {}
    assert lasting_facts(shelf) == before
    shutil.move(tmp_path / "unplugged", shelf.folder)
    assert +shelf.sync() == {"read": 3}
    assert lasting_facts(shelf) == before


def test_a_file_that_is_gone_during_the_reading_returns_as_it_was(shelf, before, tmp_path):
    away = (shelf.folder / "numbat.pdf").rename(tmp_path / "numbat.pdf")
    shelf.sync()
    away.rename(shelf.folder / "numbat.pdf")
    shelf.sync()
    assert lasting_facts(shelf) == before
