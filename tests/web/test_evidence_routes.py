import shutil

import pytest

from tests.support.compared_papers import DOUBLING, PRIVATE_TITLE, RYE, WHEAT
from tests.support.providers import SPECS


@pytest.fixture
def papers(compared_papers, shelf, web):
    """The listed papers, by title."""
    shutil.copytree(compared_papers.home.root, shelf.home.root, dirs_exist_ok=True)
    return {paper["title"]: paper for paper in web.get("evidence/papers").json()["papers"]}


def test_before_the_first_sync_there_are_no_papers(web):
    assert web.get("evidence/papers").json() == {"total": 0, "papers": []}


def test_papers_are_chosen_by_filters_or_by_ids_of_which_some_may_have_gone(web, papers):
    def titles(**given):
        return [paper["title"] for paper in web.get("evidence/papers", params=given).json()["papers"]]

    assert list(papers) == [PRIVATE_TITLE, RYE, WHEAT]
    assert titles(q="rye") == [RYE]
    assert titles(author="Baker") == [WHEAT]
    assert titles(paper=[papers[WHEAT]["doc_id"], "0123456789ab"]) == [WHEAT]


def test_the_server_itself_keeps_a_private_paper_from_a_cloud_model(web, papers, providers):
    asked = {"doc_id": papers[PRIVATE_TITLE]["doc_id"], "question": DOUBLING, "model": SPECS[1]}
    cell = web.post("evidence/answer", json=asked).json()
    assert cell["answer"] is None
    assert "private" in cell["note"]
    assert providers.bytes == b""


def test_an_export_is_what_the_command_prints(web, papers, shelf):
    wheat = papers[WHEAT]
    cells = web.post("evidence/cells", json={"doc_id": wheat["doc_id"], "questions": [DOUBLING]}).json()
    assert {"Yeast", "doubles"} <= set(cells[0]["marked"])
    for form in ("csv", "markdown", "json"):
        table = {"form": form, "questions": [DOUBLING], "rows": [wheat | {"cells": cells}]}
        printed = shelf.query("table", DOUBLING, "--doc", WHEAT, f"--{form}").out
        assert web.post("evidence/export", json=table).text.strip() == printed.strip()


def test_bad_requests_say_what_is_wrong(web, papers):
    gone = web.post("evidence/cells", json={"doc_id": "0123456789ab", "questions": [DOUBLING]})
    assert "no longer in the library" in gone.json()["error"]
    empty = web.post("evidence/cells", json={"doc_id": papers[RYE]["doc_id"], "questions": ["?"]})
    assert "has no words" in empty.json()["error"]
    ragged = web.post("evidence/export", json={"form": "csv", "questions": [DOUBLING], "rows": [papers[RYE]]})
    assert "one cell for each question" in ragged.json()["error"]
