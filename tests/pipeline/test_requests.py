import itertools
import json
import time
import zipfile

import pytest

from jarvis_core.model.requests import Request, Requests
from jarvis_pipeline.fetch.services import guard, http
from tests.support.pdfs import FILLER, edit_pdf, highlight, write_pdf
from tests.support.server import Answer, arxiv_feed

TITLE = "Attention Is All You Need"
QUERY = "/api/query?id_list=1706.03762"
ARTICLE = (
    f"<html><title>Café quokkas</title><nav>Menu</nav><article><p>Quokkas eat crème. {FILLER * 3}</p></article></html>"
)


@pytest.fixture
def pdf(tmp_path):
    path = write_pdf(
        tmp_path / "download.pdf", [f"Sinusoids. {FILLER}"], title=TITLE, stamp="arXiv:1706.03762v5  6 Dec 2017"
    )
    return Answer(path.read_bytes(), content_type="application/pdf")


def test_a_refused_pdf_leaves_the_abstract_and_a_later_pdf_joins_it(shelf, server, pdf):
    server.expect(QUERY, Answer(status=429), arxiv_feed("1706.03762v5", TITLE))
    server.expect("/pdf/1706.03762v5", Answer(status=403))
    result = shelf.pipeline("add", "https://arxiv.org/abs/1706.03762")
    record = shelf.document()
    assert result.code == 0
    assert "Only its abstract" in result.out
    assert record.holds == "abstract only"
    assert "abstract only" in shelf.query("search", "study").out
    assert "not the full text" in shelf.query("show", "1706.03762").out
    shelf.note("mine.pdf", pdf.body)
    shelf.quick()
    assert shelf.document().doc_id == record.doc_id
    assert shelf.document().holds == "full text"
    assert shelf.found("sinusoids") == ["mine.pdf"]


def test_a_failed_re_add_leaves_the_old_entry_whole(shelf, server, pdf):
    server.expect(QUERY, arxiv_feed("1706.03762v5", TITLE), arxiv_feed("1706.03762v6", TITLE), Answer("<html>busy"))
    server.expect("/pdf/1706.03762v5", pdf)
    server.expect("/pdf/1706.03762v6", *[Answer(pdf.body[:800])] * 4)
    shelf.request("add", "1706.03762")
    before = shelf.document()
    assert before.holds == "full text"
    assert before.authors == ["Ashish Vaswani"]
    assert "already had is kept" in shelf.request("add", "1706.03762").message
    assert shelf.request("add", "1706.03762").state == "failed"
    assert shelf.document() == before


def test_an_unknown_arxiv_id_fails(shelf, server):
    server.expect(QUERY, arxiv_feed())
    result = shelf.pipeline("add", "1706.03762")
    assert result.code == 1
    assert "no paper has that identifier" in result.err
    assert shelf.documents() == []


def test_a_medrxiv_doi_gets_its_latest_version(shelf, server, corpus):
    reply = json.loads((corpus / "feeds/biorxiv/biorxiv-details-by-doi.json").read_text())
    doi = reply["collection"][0]["doi"]
    reply["collection"].append(reply["collection"][0] | {"version": "2"})
    server.expect(
        f"/details/biorxiv/{doi}/na/json", Answer((corpus / "feeds/biorxiv/biorxiv-no-posts-found.json").read_bytes())
    )
    server.expect(f"/details/medrxiv/{doi}/na/json", Answer(json.dumps(reply)))
    server.expect(f"/content/{doi}v2.full.pdf", Answer("<html>Just a moment...</html>"))
    shelf.request("add", doi)
    assert shelf.document().doi == doi
    assert shelf.document().authors[0] == "M. I. Ozkaraca"
    assert shelf.document().holds == "abstract only"


def test_a_web_page_is_added_under_its_url_in_its_declared_encoding(shelf, server):
    url = server.expect("/old", Answer(status=302, headers={"Location": "/new"}))
    server.expect("/new", Answer(ARTICLE.encode("cp1252"), content_type="text/html; charset=windows-1252"))
    shelf.request("add", url)
    (hit,) = shelf.search("creme")
    assert hit.source == url
    assert hit.link == url
    assert hit.title == "Café quokkas"
    assert hit.text[:18] == "Quokkas eat crème."


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("/a", Answer("<html><title>Journal</title><form><input type=password></form></html>")),
        ("/a", Answer("<html><p>Purchase this article for $39 to keep on reading it.</p></html>")),
        ("/a", Answer(status=403)),
        ("/a.pdf", Answer(ARTICLE)),
    ],
)
def test_a_login_or_paywall_page_is_reported_and_not_indexed(shelf, server, path, answer):
    outcome = shelf.request("add", server.expect(path, answer))
    assert outcome.state == "failed"
    assert "paywall" in outcome.message
    assert shelf.documents() == []


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Answer(headers={"Content-Length": 10**12}), "larger than 1 MB"),
        (Answer(stream=itertools.repeat(b"x" * 65536, 100)), "larger than 1 MB"),
        (Answer(stream=(time.sleep(0.05) or b"x" for _ in range(100))), "took more than 1 s"),
    ],
)
def test_downloads_have_limits(shelf, server, monkeypatch, answer, message):
    monkeypatch.setattr(http, "MAX_MB", 1)
    monkeypatch.setattr(http, "MAX_SECONDS", 1)
    assert message in shelf.request("add", server.expect("/big", answer)).message


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.1",
        "169.254.0.7",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fd00::1",
        "fe80::1%lo",
        "::ffff:10.0.0.1",
        "64:ff9b::7f00:1",
    ],
)
def test_addresses_that_are_not_public(address):
    assert not guard.is_public(address)
    assert guard.is_public("93.184.216.34")


def test_a_models_url_is_refused_before_any_request_also_when_the_name_changes_its_address(shelf, server, monkeypatch):
    assert "private or loopback" in shelf.request("add", f"{server.url}/a", origin="model").message
    monkeypatch.setattr(http, "require_public", lambda url: None)
    assert "private or loopback" in shelf.request("add", f"{server.url}/a", origin="model").message


def test_a_models_url_is_checked_again_at_each_redirect(shelf, server, monkeypatch):
    url = server.expect("/a", Answer(status=302, headers={"Location": "/b"}))
    # Our server counts as public for the first hop's two checks only.
    verdicts = iter([True, True, False])
    monkeypatch.setattr(guard, "is_public", lambda address: next(verdicts))
    assert "private or loopback" in shelf.request("add", url, origin="model").message


def package(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)


def test_add_reads_text_html_word_and_epub(shelf, tmp_path):
    (tmp_path / "a.txt").write_text("Wombats dig.", encoding="utf-16")
    (tmp_path / "b.html").write_text(ARTICLE)
    word = '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>'
    package(
        tmp_path / "c.docx",
        {"word/document.xml": f"{word}<w:p><w:r><w:t>Numbats dart.</w:t></w:r></w:p></w:body></w:document>"},
    )
    contents = """<package xmlns:dc="dc"><dc:title>A Bestiary</dc:title><dc:creator>Charles Darwin</dc:creator>
        <item id="one" href="one.xhtml"/><itemref idref="one"/></package>"""
    container = '<container><rootfile full-path="book.opf"/></container>'
    package(
        tmp_path / "d.epub",
        {"META-INF/container.xml": container, "book.opf": contents, "one.xhtml": "<h2>One</h2><p>Bilbies hop.</p>"},
    )
    (tmp_path / "e.docx").write_text("not a zip")
    result = shelf.pipeline("add", *sorted(tmp_path.glob("?.*")))
    assert result.code == 1
    assert result.out.count("Added") == 4
    assert "e.docx: it is not a .docx file" in result.err
    assert [shelf.found(word) for word in ("wombats", "creme", "numbats", "bilbies")] == [
        ["a.txt"],
        ["b.html"],
        ["c.docx"],
        ["d.epub"],
    ]
    book = shelf.search("bilbies")[0]
    assert book.title == "A Bestiary"
    assert book.authors == ["Charles Darwin"]
    assert book.section == "One"


def test_remove_asks_touches_no_file_and_lasts_until_the_file_is_added_again(shelf):
    path = shelf.pdf("a.pdf", [FILLER], title=TITLE)
    shelf.quick()
    declined = shelf.pipeline("remove", "attention", typed="n\n")
    assert declined.code == 1
    assert str(path) in declined.err
    assert len(shelf.documents()) == 1
    content, doc_id = path.read_bytes(), shelf.document().doc_id
    assert shelf.pipeline("remove", "attention", typed="y\n").code == 0
    assert path.read_bytes() == content
    assert shelf.documents() == []
    path = highlight(path.rename(shelf.folder / "b.pdf"), "mean")
    shelf.quick()
    assert shelf.documents() == []
    assert "you removed it" in shelf.query("why", path).out
    shelf.request("add", path)
    assert shelf.document().doc_id == doc_id


def test_edits_re_embed_nothing_survive_re_saving_and_can_be_taken_back(shelf):
    path = shelf.pdf("a.pdf", [FILLER], title=TITLE)
    shelf.sync()
    shelf.pipeline(
        "set-meta", "a.pdf", "--title", "Quokkas", "--authors", "Curie, Marie; Niels Bohr", "--doi", "doi:10.1234/q"
    )
    assert +shelf.sync() == {}
    assert shelf.found("papers by Bohr") == ["a.pdf"]
    edit_pdf(highlight(path, "mean"), lambda document: document.new_page().insert_text((72, 200), "My own notes page"))
    shelf.quick()
    assert shelf.document().title == "Quokkas"
    assert shelf.document().authors == ["Marie Curie", "Niels Bohr"]
    assert shelf.document().doi == "10.1234/q"
    assert shelf.pipeline("set-meta", "a.pdf", "--year", "soon").code == 2
    shelf.pipeline("set-meta", "a.pdf", "--title", "")
    assert shelf.document().title == TITLE
    assert shelf.document().doi == "10.1234/q"


def test_a_request_applied_twice_changes_nothing_and_a_torn_one_fails_alone(shelf):
    request = Request(action="add", target=str(shelf.note("../a.txt", "Wombats.")), origin="person")
    (shelf.home.user / "requests/pending").mkdir(parents=True)
    (shelf.home.user / "requests/pending/0.json").write_text("{")
    for _ in range(2):
        Requests(shelf.home).submit(request)
        shelf.quick()
    assert shelf.document().title == "a"
    assert Requests(shelf.home).pending_files() == []
