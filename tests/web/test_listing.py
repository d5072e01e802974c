"""The routes behind the Library view."""

from contextlib import closing
from unittest import mock

import pytest
from fastapi.testclient import TestClient

from jarvis_core.errors import UnreadableError
from jarvis_core.model.requests import Request, Requests
from jarvis_pipeline.convert.formats import notes
from jarvis_web.app import create_app
from jarvis_web.workspace import Workspace
from tests.support.pdfs import FILLER
from tests.support.processes import eventually
from tests.support.shelf import Shelf

PAPERS = {
    "Ants": {"authors": ["Søren Zahl", "Ada Baker"], "year": ["2021"], "venue": ["Myrmecology"]},
    "Bees’ Dances": {"authors": ["Ada Baker"], "year": ["1999"], "doi": ["10.1234/bee.7"]},
    "Crows": {"clear": ["authors", "year"]},
}


@pytest.fixture(scope="module")
def api(tmp_path_factory, session):
    shelf = Shelf(tmp_path_factory.mktemp("listing"), session)
    for number, title in enumerate(PAPERS):
        shelf.pdf(f"zqfolder/{number}.pdf", [f"{title} {FILLER}"], title=f"{title} and how they live")
    shelf.note("Rye.md", "---\nstatus: open\n---\nDark. #baking #grain")
    shelf.note("Oven.md", "Hot. #baking")
    shelf.quick()
    papers = [document for document in shelf.documents() if document.kind == "paper"]
    for paper, (title, fields) in zip(papers, PAPERS.items(), strict=True):
        edit = Request(action="set-meta", target=paper.doc_id, origin="person", fields={"title": [title], **fields})
        Requests(shelf.home).submit(edit)
    shelf.quick()
    with closing(Workspace(shelf.home)) as workspace:
        headers = {"Authorization": "Bearer token"}
        yield TestClient(create_app(workspace, "token"), "http://127.0.0.1:8080/api/", headers=headers)


def titles(api, **given):
    return [document["title"] for document in api.get("documents", params=given).json()["documents"]]


def counts(api, name, **given):
    return [(row["value"], row["count"]) for row in api.get(f"facets/{name}", params=given).json()]


@pytest.mark.parametrize(
    ("sort", "descending", "expected"),
    [
        ("title", True, ["Crows", "Bees’ Dances", "Ants"]),
        ("year", False, ["Bees’ Dances", "Ants", "Crows"]),
        ("year", True, ["Ants", "Bees’ Dances", "Crows"]),
        ("author", False, ["Bees’ Dances", "Ants", "Crows"]),
        ("venue", True, ["Ants", "Bees’ Dances", "Crows"]),
    ],
)
def test_the_list_sorts_either_way_with_unknown_values_last(api, sort, descending, expected):
    assert titles(api, kind="paper", sort=sort, descending=descending) == expected


@pytest.mark.parametrize("typed", ["pdf", "zqfolder"])
def test_no_word_of_a_path_matches_in_the_list_or_in_key_completion(api, typed):
    assert titles(api, q=typed) == []
    assert api.get("keys", params={"q": typed}).json() == []


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("Søren", "Ants"),
        ("zahl, soren", "Ants"),
        ("bees' dan", "Bees’ Dances"),
        ("https://doi.org/10.1234/BEE.7", "Bees’ Dances"),
    ],
)
def test_names_match_as_people_type_and_paste_them(api, typed, title):
    assert titles(api, q=typed) == [title]


def test_key_completion_puts_the_beginning_of_a_word_before_its_middle(api):
    found = api.get("keys", params={"q": "da"}).json()
    assert [paper["title"] for paper in found] == ["Bees’ Dances", "Ants"]


def test_tags_and_authors_are_listed_with_their_counts_within_the_filters(api):
    assert counts(api, "tag") == [("baking", 2), ("grain", 1)]
    assert counts(api, "author") == [("Ada Baker", 2), ("Søren Zahl", 1)]
    assert counts(api, "author", typed="soren") == [("Søren Zahl", 1)]
    assert counts(api, "author", year="1999") == [("Ada Baker", 1)]
    assert counts(api, "status") == [("unread", 3), ("open", 1)]


def test_several_tags_must_all_be_there(api):
    assert titles(api, tag=["baking", "grain"]) == ["Rye"]


@pytest.mark.parametrize(
    ("path", "advice"),
    [("documents?year=2020-21", "Write 2021"), ("documents?sort=size", "Choose from"), ("facets/size", "Choose from")],
)
def test_a_bad_filter_is_refused_with_advice(api, path, advice):
    refusal = api.get(path)
    assert refusal.status_code == 400
    assert advice in refusal.json()["error"]


def failed_requests(web):
    return [request for request in web.get("status").json()["requests"] if request["state"] == "failed"]


def test_a_bad_upload_is_reported_by_its_name_however_many_follow_it(shelf, web):
    web.put("uploads", params={"name": "bad.pdf"}, content=b"%PDF-1.7 cut short")
    for number in range(9):
        web.put("uploads", params={"name": f"{number}.md"}, content=f"Note number {number}.".encode())
    shelf.quick()
    (failed,) = failed_requests(web)
    assert failed["label"] == "bad.pdf"
    assert failed["message"].startswith("Could not add bad.pdf: ")
    assert str(shelf.home.root) not in failed["message"]


def test_a_failed_upload_can_be_tried_again_and_dismissed_with_its_copy(shelf, web):
    web.put("uploads", params={"name": "bad.md", "private": True}, content=b"%PDF-1.7")
    shelf.quick()
    retried = web.post(f"requests/{failed_requests(web)[0]['id']}/retry").json()
    assert retried["fields"] == {"private": ["true"]}
    assert failed_requests(web) == []
    shelf.quick()
    web.delete(f"requests/{retried['id']}")
    assert failed_requests(web) == []
    assert list((shelf.home.user / "uploads").iterdir()) == []
    assert web.delete(f"requests/{retried['id']}").status_code == 400


def test_dismissing_a_failure_never_deletes_the_persons_own_file(shelf, web, tmp_path):
    (own := tmp_path / "own.md").write_bytes(b"%PDF-1.7")
    failed = shelf.request("add", str(own))
    assert web.delete(f"requests/{failed.id}").status_code == 200
    assert own.exists()


def test_the_outcome_of_an_edit_names_no_id(shelf, web):
    shelf.note("Rye.md", "Dark.")
    shelf.quick()
    doc_id = shelf.document().doc_id
    for target in (doc_id, "c7f7e4b4ff2b"):
        web.patch(f"documents/{target}", json={"year": "2020"})
    shelf.quick()
    said = [(request["label"], request["message"]) for request in web.get("status").json()["requests"]]
    assert said == [("a document", "There is no such document in the library."), ("Rye", "Updated Rye.")]


def test_a_retry_reads_a_file_whose_failure_was_passing(shelf, web):
    shelf.note("Rye.md", "Dark.")
    with mock.patch.object(notes, "read", side_effect=UnreadableError("memory ran out.")):
        shelf.quick()
    shelf.quick()
    assert web.get("status").json()["failed"] == 1
    web.post("sync/retry")
    eventually(lambda: not web.get("status").json()["syncing"])
    status = web.get("status").json()
    assert status["failed"] == 0
    assert status["failures"] == []
