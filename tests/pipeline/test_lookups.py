import json
from pathlib import Path

import pytest

from jarvis_core.errors import JarvisError
from tests.support.pdfs import FILLER
from tests.support.server import Answer, arxiv_feed

TITLE = "Lichens as Clocks in Old Churchyards"


def crossref(title, **more):
    work = {"title": [title], "author": [{"given": "Beatrix", "family": "Potter"}], "issued": {"date-parts": [[1897]]}}
    return Answer(json.dumps({"message": work | more}), content_type="application/json")


def paper(shelf, name, number):
    return shelf.pdf(name, [FILLER], title=TITLE, byline="B. Potter", front=f"doi:10.1234/lichen.{number}")


def test_nothing_is_looked_up_unless_asked_nor_ever_for_a_private_paper(shelf, server):
    moved = paper(shelf, "a.pdf", 1)
    paper(shelf, "private/b.pdf", 2)
    paper(shelf, "c.pdf", 3)
    shelf.sync()
    assert server.unscripted == []
    moved.rename(shelf.folder / "private" / "a.pdf")
    shelf.set("lookup_metadata", "true")
    server.expect("/works/10.1234/lichen.3", crossref(TITLE))
    shelf.sync()
    assert server.unscripted == []
    years = {Path(document.source).name: document.year for document in shelf.documents()}
    assert years == {"a.pdf": None, "b.pdf": None, "c.pdf": 1897}


def test_a_look_up_outranks_the_page_flags_a_retraction_and_is_made_once(shelf, server):
    paper(shelf, "a.pdf", 1)
    shelf.set("lookup_metadata", "true")
    server.expect(
        "/works/10.1234/lichen.1", crossref(f"RETRACTED: <i>{TITLE}</i>", **{"updated-by": [{"type": "retraction"}]})
    )
    shelf.sync()
    shelf.request("set-meta", shelf.document().doc_id, year=["1900"])
    shelf.sync()
    found = shelf.query("list", "--json").json[0]
    assert found["authors"] == ["Beatrix Potter"]
    assert found["year"] == 1900
    assert found["retracted"] is True
    assert found["origins"]["authors"] == "crossref"
    assert found["origins"]["year"] == "user"
    assert "RETRACTED" in shelf.query("search", "calibrated").out.splitlines()[1]


def test_another_works_record_is_ignored_and_a_correction_is_no_retraction(shelf, server):
    paper(shelf, "a.pdf", 1)
    paper(shelf, "b.pdf", 2)
    shelf.set("lookup_metadata", "true")
    server.expect("/works/10.1234/lichen.1", crossref("Something Else", **{"updated-by": [{"type": "retraction"}]}))
    server.expect("/works/10.1234/lichen.2", crossref(TITLE, **{"updated-by": [{"type": "correction"}]}))
    shelf.sync()
    assert [(document.year, document.retracted) for document in shelf.documents()] == [(None, False), (1897, False)]


def test_a_service_that_is_down_stops_nothing_and_is_asked_again_by_the_next_sync(shelf, server):
    shelf.pdf("a.pdf", [FILLER], title=TITLE, stamp="arXiv:1706.03762v1  12 Jun 2017")
    shelf.set("lookup_metadata", "true")
    server.expect("/api/query?id_list=1706.03762", *[Answer(status=503)] * 4, arxiv_feed("1706.03762v5", TITLE))
    shelf.sync()
    assert shelf.document().state == "complete"
    assert "answered 503" in shelf.manifest.problems[0]
    shelf.sync()
    assert shelf.document().authors == ["Ashish Vaswani"]
    assert shelf.document().arxiv_id == "1706.03762v1"
    assert shelf.manifest.problems == []


def test_damaged_lookups_stop_the_sync_rather_than_drop_retractions(shelf):
    (shelf.home.user / "lookups.json").write_text("{")
    with pytest.raises(JarvisError, match=r"lookups\.json is damaged"):
        shelf.quick()
