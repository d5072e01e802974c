import shutil
from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from jarvis_web.app import create_app
from jarvis_web.workspace import Workspace
from tests.support.citing_papers import COUNTS, DIET, HOLTS, citing_library
from tests.support.pdfs import highlight
from tests.support.shelf import Shelf


@pytest.fixture(scope="module")
def otters(tmp_path_factory, session):
    return citing_library(Shelf(tmp_path_factory.mktemp("otters"), session))


@pytest.fixture(scope="module")
def api(otters):
    with closing(Workspace(otters.home)) as workspace:
        headers = {"Authorization": "Bearer token"}
        yield TestClient(create_app(workspace, "token"), "http://127.0.0.1:8080/api/", headers=headers)


@pytest.fixture(scope="module")
def address(otters):
    return {document.title: f"reader/{document.doc_id}" for document in otters.documents()}


@pytest.fixture
def diet_file(otters, tmp_path):
    """The test may change or delete it."""
    path = otters.folder / "diet.pdf"
    kept = shutil.copy2(path, tmp_path)
    yield path
    shutil.copy2(kept, path)


def test_a_paper_opens_with_its_file(api, address, diet_file):
    opening = api.get(address[DIET]).json()
    assert opening["pdf"]["size"] == diet_file.stat().st_size
    assert opening["why_no_pdf"] is None


def test_a_range_of_the_file_is_served(api, address, diet_file):
    part = api.get(f"{address[DIET]}/file", headers={"Range": "bytes=10-109"})
    assert part.status_code == 206
    assert part.content == diet_file.read_bytes()[10:110]


def test_parts_of_a_changed_file_are_refused(api, address, diet_file):
    version = api.get(address[DIET]).json()["pdf"]["version"]
    assert api.get(f"{address[DIET]}/file", params={"version": version}).status_code == 200
    highlight(diet_file, "measurements")
    assert api.get(f"{address[DIET]}/file", params={"version": version}).status_code == 409


def test_only_the_documents_own_files_are_served(api, address, otters, diet_file):
    served = api.get(f"{address[DIET]}/file", params={"source": str(otters.folder / "holts.pdf")})
    assert served.content == diet_file.read_bytes()


def test_a_deleted_file_is_named_and_its_text_is_still_there(api, address, diet_file):
    diet_file.unlink()
    opening = api.get(address[DIET]).json()
    assert opening["pdf"] is None
    assert opening["why_no_pdf"].startswith("diet.pdf has been moved or deleted")
    assert api.get(f"{address[DIET]}/file").json() == {"error": opening["why_no_pdf"]}
    [page] = api.get(f"{address[DIET]}/text", params={"page": 99}).json()["pages"]
    assert "calibrated" in page["html"]


def test_references_come_with_their_numbers_and_markers(api, address):
    found = api.get(f"{address[HOLTS]}/references").json()
    assert [entry["number"] for entry in found["references"]] == [1, 2, 3]
    assert f"reader/{found['references'][0]['doc_id']}" == address[DIET]
    assert found["references"][1]["doi"] == "10.1000/mustelid.7"
    assert [marker["positions"] for marker in found["markers"]] == [[1], [2], [3]]


def test_citing_papers_come_with_their_sentences(api, address):
    papers = api.get(f"{address[DIET]}/cited-by").json()["papers"]
    assert [paper["title"] for paper in papers] == [COUNTS, HOLTS]
    assert papers[0]["mentions"][0]["text"] == "The earlier study number 3 agrees [3]."


def test_a_quotation_is_copied_whole_with_its_citation(api, address):
    selection = {"text": "the instru-\nment was ﬁne *and*\ncalibrated", "first_page": 1, "last_page": 2}
    copied = api.post(f"{address[HOLTS]}/quotation", json=selection).json()
    key = api.get(address[HOLTS]).json()["citation_key"]
    assert copied["plain"] == "“the instrument was fine *and* calibrated” (Okafor and Reid, pp. 1–2)"
    assert copied["markdown"] == f"“the instrument was fine \\*and\\* calibrated” [@{key}, pp. 1–2]"


def test_the_closest_papers_leave_out_the_paper_itself(api, address):
    similar = api.get(f"{address[DIET]}/similar").json()
    assert {paper["title"] for paper in similar["papers"]} == {COUNTS, HOLTS}
    assert similar["notes"] == []


def test_a_document_that_has_left_is_said_to_be_gone(api):
    assert api.get("reader/000000000000").json() == {"error": "That document is no longer in the library."}


def test_only_the_pdf_worker_may_run_webassembly(api):
    page, worker = (api.get(f"http://127.0.0.1:8080/{path}") for path in ("", "bundle/pdfjs/pdf.worker.js"))
    assert "unsafe" not in page.headers["content-security-policy"]
    assert worker.headers["content-security-policy"].count("unsafe") == 1
    assert "'wasm-unsafe-eval'" in worker.headers["content-security-policy"]
