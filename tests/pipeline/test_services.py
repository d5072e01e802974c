"""How Jarvis copes with what arXiv, bioRxiv, Crossref and other web servers send."""

import codecs
import json
import re
from contextlib import closing
from dataclasses import replace

import pytest

from jarvis_core.settings.model import Services
from jarvis_pipeline.fetch.services import arxiv, http
from tests.support.loopback import RetryAfter
from tests.support.pdfs import FILLER, write_pdf
from tests.support.server import Answer, arxiv_feed, expect_no_open_pdf
from tests.support.socks import SocksProxy

TITLE = "Attention Is All You Need"
QUERY = "/api/query?id_list=1706.03762"
PDF = "/pdf/1706.03762v5"
SERIES, BOOK = "Lecture Notes in Lichenology", "Life on Stone"


@pytest.fixture
def pdf(tmp_path):
    path = write_pdf(tmp_path / "download.pdf", [FILLER, f"Sinusoids. {FILLER}"], title=TITLE)
    return Answer(path.read_bytes(), content_type="application/pdf")


def cited(shelf, server, kind, containers):
    work = {"type": kind, "title": ["Lichens as Clocks"], "container-title": containers}
    server.expect("/works/10.1234/lichen", Answer(json.dumps({"message": work})))
    expect_no_open_pdf(server, "10.1234/lichen")
    shelf.request("add", "10.1234/lichen")
    return shelf.query("cite", "10.1234/lichen").out


@pytest.mark.parametrize("kind", ["book-chapter", "proceedings-article"])
def test_a_chapter_is_cited_in_its_book_and_the_book_in_its_series(shelf, server, kind):
    entry = cited(shelf, server, kind, [SERIES, BOOK])
    assert f"booktitle = {{{BOOK}}}" in entry
    assert f"series = {{{SERIES}}}" in entry


def test_a_chapter_of_a_book_outside_any_series_names_none(shelf, server):
    entry = cited(shelf, server, "book-chapter", [BOOK])
    assert f"booktitle = {{{BOOK}}}" in entry
    assert "series" not in entry


def test_what_contains_a_whole_book_is_its_series(shelf, server):
    entry = cited(shelf, server, "book", [SERIES])
    assert f"series = {{{SERIES}}}" in entry
    assert "booktitle" not in entry


@pytest.mark.parametrize("as_date", [False, True])
def test_a_busy_service_is_left_alone_for_as_long_as_it_asks(shelf, server, as_date):
    server.expect(QUERY, Answer(status=429, retry_after=RetryAfter(1, as_date)), arxiv_feed())
    shelf.request("add", "1706.03762")
    assert server.too_early == []


@pytest.mark.parametrize("as_date", [False, True])
def test_a_service_that_asks_for_a_long_wait_is_not_tried_again(shelf, server, as_date):
    server.expect(QUERY, Answer(status=503, retry_after=RetryAfter(3600, as_date)))
    outcome = shelf.request("add", "1706.03762")
    assert outcome.state == "failed"
    assert re.search("Try again in 6[01] minutes", outcome.message)


def test_a_retry_after_that_makes_no_sense_leaves_the_usual_retries(shelf, server):
    server.expect(QUERY, Answer(status=429, headers={"Retry-After": "soon"}), arxiv_feed())
    assert "no paper has that identifier" in shelf.request("add", "1706.03762").message


def test_any_site_that_names_a_short_wait_is_tried_again_after_it(shelf, server, pdf):
    shelf.request("add", server.expect("/a.pdf", Answer(status=429, retry_after=RetryAfter(1)), pdf))
    assert shelf.document().title == TITLE


@pytest.mark.parametrize(
    ("services", "expected"),
    [
        (Services(), "https://arxiv.org"),
        (Services(arxiv_url="http://export.arxiv.org/"), "https://arxiv.org"),
        (Services(arxiv_url="https://mirror.example/arxiv/"), "https://mirror.example/arxiv"),
    ],
)
def test_pdfs_come_from_arxivs_main_site_unless_the_service_is_pointed_elsewhere(services, expected):
    assert arxiv.pdf_url(services, "1706.03762v5") == expected + PDF


def test_a_download_goes_through_a_socks_proxy(server, monkeypatch):
    server.expect("/a", Answer("Hello."))
    with closing(SocksProxy(server.url)) as proxy:
        proxy.make_the_only_proxy(monkeypatch, "socks5h")
        assert http.download("http://site.invalid/a").body == b"Hello."


def broken(pdf, how):
    most = len(pdf.body) * 9 // 10
    return {
        "the connection closes early": replace(pdf, breaks_at=most),
        "no length was announced": replace(pdf, stream=[pdf.body[:most]]),
        "the server holds only a part": replace(pdf, body=pdf.body[:most]),
    }[how]


every_break = pytest.mark.parametrize(
    "how", ["the connection closes early", "no length was announced", "the server holds only a part"]
)


@every_break
def test_an_arxiv_pdf_that_is_cut_short_is_fetched_again(shelf, server, pdf, how):
    server.expect(QUERY, arxiv_feed("1706.03762v5", TITLE))
    server.expect(PDF, broken(pdf, how), pdf)
    shelf.request("add", "1706.03762")
    (kept,) = (shelf.home.user / "downloads").iterdir()
    assert kept.read_bytes() == pdf.body


@every_break
def test_a_download_that_stays_cut_short_is_reported_and_not_kept(shelf, server, pdf, how):
    outcome = shelf.request("add", server.expect("/a.pdf", *[broken(pdf, how)] * 4))
    assert "broke off" in outcome.message
    assert shelf.documents() == []


def test_a_pdf_cut_after_an_earlier_end_mark_is_fetched_again(server, pdf):
    cut = replace(pdf, body=pdf.body + b"\n99 0 obj\n<< /Length 900 >>\nstream\nhalf of")
    assert http.download(server.expect("/a.pdf", cut, pdf)).body == pdf.body


def test_a_pdf_with_padding_after_its_end_is_whole(server, pdf):
    padded = replace(pdf, body=pdf.body + b"\0" * 5000)
    assert http.download(server.expect("/a.pdf", padded)).body == padded.body


@pytest.mark.parametrize("charset", ["undefined", "no-such-charset", "idna", "punycode", "unicode_escape", "hex"])
def test_a_page_in_an_unknown_charset_is_read_like_one_that_names_none(shelf, server, charset):
    page = f"<html><title>Café quokkas</title><article><p>Quokkas eat crème. {FILLER * 3}</p></article></html>"
    shelf.request("add", server.expect("/a", Answer(page, content_type=f"text/html; charset={charset}")))
    assert shelf.document().title == "Café quokkas"


@pytest.mark.parametrize(
    ("charset", "body", "text"),
    [
        ("iso-8859-1", "“crème”".encode("cp1252"), "“crème”"),
        ("'koi8-r'", "лишайник".encode("koi8-r"), "лишайник"),
        ("gb2312", "地衣—鎔".encode("gb18030"), "地衣—鎔"),
        ("iso-8859-1", "crème".encode("utf-8-sig"), "crème"),
    ],
)
def test_a_charset_means_what_it_means_to_a_browser(server, charset, body, text):
    reply = http.download(server.expect("/a", Answer(body, content_type=f"text/plain; charset={charset}")))
    assert reply.as_utf8() == codecs.BOM_UTF8 + text.encode()
