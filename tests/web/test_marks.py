"""Marks made in the app: their routes, their place in the index, and what they outlast."""

import shutil

import pytest

from jarvis_core.model.marks import Marks
from jarvis_pipeline.convert.pages import begin_backfill
from tests.support.api import client_of
from tests.support.marks import mark_in_app, selection, words_under
from tests.support.pdfs import FILLER, highlight
from tests.support.shelf import Shelf

CLAIM = "Yeast activity doubles for every 8.5 degrees of warmth."
FRONT = {"title": "Temperature and Dough", "byline": "Ada Baker", "front": "doi:10.1234/dough.1"}


def marks_route(shelf, title=FRONT["title"]):
    (document,) = [document for document in shelf.documents() if document.title == title]
    return f"documents/{document.doc_id}/marks"


def paper_of(shelf):
    (paper,) = [document for document in shelf.documents() if document.kind == "paper"]
    return paper


def indexed(shelf):
    return [row for row in shelf.query("highlights", "--json").json if row["mark_id"]]


def test_a_mark_shows_at_once_is_indexed_by_the_next_sync_and_leaves_the_pdf_alone(bakery, web):
    path = paper_of(bakery).source
    with open(path, "rb") as file:
        before = file.read()
    route = marks_route(bakery)
    typed = {"comment": "Try zqkefir\r\nnext", "color": "#5FB236"}
    made = web.post(route, json=selection(path, CLAIM, 2) | typed).json()
    assert made["comment"] == "Try zqkefir\nnext"
    assert made["state"] == "placed"
    assert web.get(route).json() == {"marks": [made]}

    work = bakery.sync()
    assert work["converted"] == 0
    assert work["embedded"] == 1
    assert web.get(route).json() == {"marks": [made]}
    hit = bakery.search("zqkefir")[0]
    assert hit.kind == "highlight"
    assert hit.page == 2
    rows = bakery.query("highlights", "--json").json
    assert [row["text"] for row in rows] == [CLAIM, "Cold dough"]
    assert [row["mark_id"] for row in rows] == [made["id"], None]
    assert rows[0]["color"] == "#5fb236"
    assert bakery.query("status", "--json").json["stale"] == {}

    edited = web.patch(f"{route}/{made['id']}", json={"comment": "Try zqrye"}).json()
    assert edited == made | {"comment": "Try zqrye"}
    bakery.quick()
    assert [row["comment"] for row in indexed(bakery)] == ["Try zqrye"]

    web.delete(f"{route}/{made['id']}")
    assert web.get(route).json() == {"marks": []}
    assert "has been deleted" in web.patch(f"{route}/{made['id']}", json={}).json()["error"]
    bakery.quick()
    assert indexed(bakery) == []
    assert [file for file in bakery.home.user.rglob("*.json") if b"zqrye" in file.read_bytes()] == []
    with open(path, "rb") as file:
        assert file.read() == before


def test_a_mark_that_cannot_be_right_is_refused(bakery, web):
    route = marks_route(bakery)
    selected = selection(paper_of(bakery).source, CLAIM, 2)
    assert "Only a PDF" in web.post(marks_route(bakery, "Flour"), json=selected).json()["error"]
    assert web.post(route, json=selected | {"boxes": []}).status_code == 422
    assert web.post(route, json=selected | {"color": "red;x"}).status_code == 422
    assert web.post(route, json=selected | {"boxes": [selected["boxes"][0] | {"page": 3}]}).status_code == 409
    replaced = web.post(route, json=selected | {"text": "Words that an earlier version had in this place"})
    assert "The PDF has changed since it was opened" in replaced.json()["error"]
    assert web.get(route).json() == {"marks": []}


def test_a_damaged_file_of_marks_is_named_and_not_overwritten(bakery, web):
    damaged = bakery.home.user / "marks" / f"{paper_of(bakery).doc_id}.json"
    damaged.parent.mkdir()
    damaged.write_text('[{"id": 1}]')
    refused = web.post(marks_route(bakery), json=selection(paper_of(bakery).source, CLAIM, 2))
    assert "is damaged" in refused.json()["error"]
    assert f"{damaged} is damaged" in bakery.pipeline("doctor").out
    assert damaged.read_text() == '[{"id": 1}]'


def test_a_mark_outlasts_a_move_a_new_conversion_and_a_restore(shelf, session, tmp_path):
    path = shelf.pdf("inbox/dough.pdf", [f"{FILLER} {CLAIM}"], **FRONT)
    shelf.sync()
    applied = mark_in_app(shelf, path, "Yeast activity", comment="applied")
    moved = shelf.folder / "read" / "baker.pdf"
    path.parent.rename(moved.parent)
    (moved.parent / path.name).rename(moved)
    begin_backfill(shelf.home)
    shelf.sync()
    assert [row["source"] for row in indexed(shelf)] == [str(moved)]

    waiting = mark_in_app(shelf, moved, "of warmth", comment="waiting")
    restored = Shelf(tmp_path / "new machine", session, shelf.folder)
    shutil.copytree(shelf.home.user, restored.home.user, dirs_exist_ok=True)
    restored.quick()
    assert [row["comment"] for row in indexed(restored)] == ["applied", "waiting"]
    with client_of(restored.home) as web:
        assert web.get(marks_route(restored)).json() == {"marks": [applied, waiting]}


def test_in_a_changed_pdf_a_mark_follows_its_words_or_says_that_it_is_lost(shelf, web):
    gone = "Salt slows the yeast by a third."
    path = shelf.pdf("dough.pdf", [f"<p>{CLAIM}</p><p>{gone}</p><p>{FILLER}</p>"], **FRONT)
    shelf.quick()
    route = marks_route(shelf)
    for phrase in (CLAIM, gone):
        web.post(route, json=selection(path, phrase))
    highlight(path, "instrument")
    assert [mark["state"] for mark in web.get(route).json()["marks"]] == ["placed", "placed"]

    shelf.pdf("dough.pdf", [FILLER * 3, f"<p>{FILLER}</p><p>{CLAIM}</p>"], **FRONT)
    lost, moved = web.get(route).json()["marks"]
    assert moved["state"] == "moved"
    assert words_under(path, moved["boxes"]) == CLAIM
    assert lost["state"] == "lost"
    assert lost["boxes"] == []
    shelf.quick()
    assert {row["text"]: row["page"] for row in indexed(shelf)} == {CLAIM: 2, gone: None}


@pytest.mark.parametrize("marked", ["first", "second"])
def test_when_a_version_turns_private_its_marks_go_with_it(shelf, web, marked):
    paths = {
        "first": shelf.pdf("first.pdf", [f"{CLAIM} {FILLER}"], **FRONT),
        "second": shelf.pdf("second.pdf", [f"{CLAIM} A referee doubts it. {FILLER}"], **FRONT),
    }
    shelf.quick()
    body = selection(paths[marked], CLAIM) | {"comment": "zqdoubt"}
    web.post(marks_route(shelf), params={"source": str(paths[marked])}, json=body)
    (shelf.folder / "private").mkdir()
    paths["second"].rename(shelf.folder / "private" / "second.pdf")
    shelf.quick()
    visibility = {document.doc_id: document.visibility for document in shelf.documents()}
    (row,) = indexed(shelf)
    assert len(visibility) == 2
    assert visibility[row["doc_id"]] == ("private" if marked == "second" else "public")
    assert [doc_id for doc_id in visibility if Marks(shelf.home).stored(doc_id)] == [row["doc_id"]]
