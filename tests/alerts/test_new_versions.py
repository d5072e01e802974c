"""Getting a paper's new version, and what becomes of its highlights."""

import pymupdf
import pytest

from jarvis_core.text.passages import find_passage, find_rewording, unnumbered_letters
from tests.support.api import client_of
from tests.support.marks import mark_in_app, words_under
from tests.support.pdfs import FILLER, edit_pdf, highlight, write_pdf

TITLE = "Temperature and the Rising of Dough"
KEPT = "Cold dough rises slowly, and tastes more strongly of acid"
ALSO_KEPT = "Salt tightens the gluten and slows the yeast considerably"
CHANGED = "Yeast activity doubles for every 8.5 degrees of warmth"
GONE = "Moonlight was found to improve the crust of every loaf"
FIRST = [f"{KEPT}. {CHANGED}. {GONE}. {ALSO_KEPT}. {FILLER}"]
SECOND = [f"A new opening. {FILLER}", f"{CHANGED.replace('8.5', '9.5')}. {KEPT}. {FILLER}", f"{ALSO_KEPT}. {FILLER}"]
PREPRINT = "10.1101/2024.01.05.570001"


def on_arxiv(path, version, pages, title=TITLE):
    return write_pdf(path, pages, title=title, byline="Ada Baker", stamp=f"arXiv:2401.00001v{version}  1 Jan 2024")


def on_biorxiv(path, day, pages):
    head = f"bioRxiv preprint doi: https://doi.org/{PREPRINT}; this version posted {day}."
    return write_pdf(path, pages, title=TITLE, byline="Ada Baker", head=head)


def places(shelf):
    found = shelf.query("highlights", "--json").json
    return sorted((item["text"] or item["comment"], item["page"], item["source"]) for item in found)


def messages(shelf):
    return sorted(alert["message"] for alert in shelf.query("alerts", "--json").json)


def test_a_fetched_version_takes_over_the_highlights_of_the_file_that_stays(shelf, publishers, tmp_path):
    path = on_biorxiv(shelf.folder / "dough.pdf", "January 6, 2024", FIRST)
    for phrase in (KEPT, CHANGED):
        highlight(path, phrase)
    shelf.quick()
    doc_id, content = shelf.document().doc_id, path.read_bytes()
    mark_in_app(shelf, path, ALSO_KEPT)
    publishers.post_on_biorxiv(PREPRINT, TITLE, "2024-01-06")
    publishers.post_on_biorxiv(PREPRINT, TITLE, "2024-05-02")
    refused = shelf.request("fetch-latest", doc_id)
    assert refused.state == "failed"
    assert "403" in refused.message
    shelf.request("add", PREPRINT)
    assert messages(shelf) == ["A new version, v2, was posted on 2024-05-02. You have the version of 2024-01-06."]

    publishers.pdfs[f"/content/{PREPRINT}v2.full.pdf"] = on_biorxiv(
        tmp_path / "2.pdf", "May 2, 2024", SECOND
    ).read_bytes()
    with client_of(shelf.home) as web:
        web.post(f"alerts/{web.get('alerts').json()['alerts'][0]['id']}/fetch")
    shelf.quick()
    fetched = shelf.document().source
    assert shelf.document().doc_id == doc_id
    assert places(shelf) == [(KEPT, 2, fetched), (ALSO_KEPT, 3, fetched), (CHANGED, 1, str(path))]
    (message,) = messages(shelf)
    assert f"“{CHANGED}” PDF page 2 now reads: “{CHANGED.replace('8.5', '9.5')}.”" in message
    assert path.read_bytes() == content

    path.unlink()
    shelf.quick()
    assert places(shelf) == [(KEPT, 2, fetched), (ALSO_KEPT, 3, fetched), (CHANGED, None, fetched)]
    assert messages(shelf) == [message]


def test_highlights_outlast_the_pdf_that_a_retitled_version_replaces_after_a_sync(shelf):
    path = on_arxiv(shelf.folder / "dough.pdf", 1, FIRST)
    highlight(path, KEPT, comment="Try it")
    highlight(path, GONE)
    highlight(path, "Yeast activity")
    edit_pdf(path, lambda document: document[0].add_text_annot((300, 300), "Ask Ada"))
    shelf.quick()
    doc_id, original = shelf.document().doc_id, path.read_bytes()
    path.unlink()
    shelf.quick()
    on_arxiv(
        path,
        2,
        ["A preface, in which yeast activity is defined at some length.", f"{KEPT}. {ALSO_KEPT}. {FILLER}"],
        title="How Warmth Makes Dough Rise",
    )
    shelf.quick()
    assert shelf.document().doc_id == doc_id
    assert [place[:2] for place in places(shelf)] == [("Ask Ada", 2), (KEPT, 2), (GONE, None), ("Yeast activity", 1)]
    assert messages(shelf) == [f"A passage that you highlighted is gone from the new version, or changed: “{GONE}”"]
    with client_of(shelf.home) as web:
        marks = {mark["comment"]: mark for mark in web.get(f"documents/{doc_id}/marks").json()["marks"]}
    assert words_under(path, marks["Try it"]["boxes"]) == f"{KEPT}."
    assert marks["Ask Ada"]["page"] == 2

    (shelf.folder / "first.pdf").write_bytes(original)
    shelf.quick()
    assert len(places(shelf)) == 4


def test_the_highlights_of_a_real_preprint_move_with_their_pages(shelf, corpus):
    path = shelf.folder / "preprint.pdf"
    with pymupdf.open(corpus / "papers" / "biorxiv-172627.pdf") as document:
        document.select(range(4))
        first = document.tobytes()
        lines = [page.get_text().splitlines()[10].strip() for page in document.pages(1, 4)]
        document.select([0, 3, 1])
        second = document.tobytes()
    path.write_bytes(first)
    for page, line in enumerate(lines, 2):
        highlight(path, line, page=page, comment=f"From page {page}")
    shelf.quick()
    path.write_bytes(second)
    shelf.quick()
    pages = {item["comment"]: item["page"] for item in shelf.query("highlights", "--json").json}
    assert pages == {"From page 2": 3, "From page 3": None, "From page 4": 2}
    assert len(messages(shelf)) == 1


@pytest.mark.parametrize(
    ("quote", "pages", "expected"),
    [
        (KEPT, ["Cold dough rises slowly, and\n41\ntastes more strongly of acid\n42"], [1]),
        (KEPT.replace("and", "and 17"), ["Cold dough rises slowly, and\n41\ntastes more strongly of acid"], [1]),
        (KEPT, ["So. Cold dough rises slow-\nThe Journal 4", "Baker\nly, and tastes more strongly of acid."], [1, 2]),
        (KEPT, [KEPT, KEPT], []),
        (KEPT, [KEPT.replace("tastes", "never tastes")], []),
        (CHANGED.replace("8.5", "8"), [CHANGED.replace("8.5", "80")], []),
    ],
)
def test_a_passage_is_found_across_line_numbers_and_page_breaks_but_not_across_a_change(quote, pages, expected):
    parts = find_passage(quote, [unnumbered_letters(page) for page in pages])
    assert [part.page for part in parts] == expected


def test_a_rewording_is_quoted_whole_and_another_sentence_is_none():
    reworded = KEPT.replace("more strongly", "no more")
    assert find_rewording(KEPT, [FILLER, f"{FILLER} {reworded} {FILLER}"]).text == reworded
    assert find_rewording(GONE, SECOND) is None
