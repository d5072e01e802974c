"""A PDF's outline, its printed page numbers and its lost pages."""

import zlib

import pymupdf
import pytest

from jarvis_core.model.documents import Heading
from jarvis_pipeline.convert.formats import pdf
from tests.support.pdfs import FILLER, edit_pdf, write_pdf

TITLE = "Toll Roads and Market Towns in the Uplands"
PAGES = [f"Turnpikes came first. {FILLER}", f"Canals came next. {FILLER}", f"Railways came last. {FILLER}"]


def read(path):
    return pdf.read(path.read_bytes(), (), lambda step: None)


def declare_labels(path, first):
    return edit_pdf(path, lambda pdf: pdf.set_page_labels([{"startpage": 0, "style": "D", "firstpagenum": first}]))


def print_numbers(path, numbers):
    def stamp(document):
        for page, number in zip(document, numbers, strict=True):
            page.insert_text((290, 815), number, fontsize=8)

    return edit_pdf(path, stamp)


def write_with_second_page(path, spoil):
    """Three pages. `spoil` is given the second one's compressed content, and returns what is stored instead."""
    document = pymupdf.open()
    for word in ("turnpikes", "canals", "railways"):
        lines = [f"Line {number * 7919} tells of {word} and {number**5} tolls." for number in range(30)]
        document.new_page().insert_text((72, 120), lines)
    (xref,) = document[1].get_contents()
    document.update_stream(xref, spoil(zlib.compress(document.xref_stream(xref))), compress=False)
    document.xref_set_key(xref, "Filter", "/FlateDecode")
    document.save(path)
    return path


def test_a_lost_page_is_named_and_the_others_are_searchable(shelf):
    write_with_second_page(shelf.folder / "roads.pdf", lambda stream: stream[::-1])
    shelf.quick()
    shown = shelf.query("show", "roads.pdf")
    assert "1 page could not be read (2)." in shown.out + shown.err
    assert [hit.page for hit in shelf.search('"railways"', 1)] == [3]


def test_a_page_that_breaks_off_is_named(tmp_path):
    path = write_with_second_page(tmp_path / "a.pdf", lambda stream: stream[: len(stream) // 2])
    assert read(path).warnings == ["1 page could be read only in part (2)."]


@pytest.mark.parametrize(
    "spoil",
    [lambda stream: stream[:-4], lambda stream: stream[:-4] + b"0000", lambda stream: zlib.compress(b"")],
    ids=["no checksum", "wrong checksum", "blank"],
)
def test_a_page_that_has_lost_no_text_gives_no_warning(tmp_path, spoil):
    assert read(write_with_second_page(tmp_path / "a.pdf", spoil)).warnings == []


def test_a_document_has_the_page_labels_and_bookmarks_of_its_pdf(shelf):
    path = declare_labels(shelf.pdf("roads.pdf", PAGES, title=TITLE), 365)
    bookmarks = [[1, TITLE, 1], [2, "Turnpikes", 1], [3, "Gates", 2], [3, "Figure 1", 2], [2, "Railways", 3]]
    edit_pdf(path, lambda document: document.set_toc(bookmarks))
    shelf.quick()
    assert shelf.document().page_labels == ["365", "366", "367"]
    assert shelf.document().outline == [Heading(1, "Turnpikes", 1), Heading(2, "Gates", 2), Heading(1, "Railways", 3)]


@pytest.mark.parametrize("first_declared", [None, 1, 7])
def test_printed_numbers_win_over_labels_that_contradict_them(tmp_path, first_declared):
    path = print_numbers(write_pdf(tmp_path / "a.pdf", PAGES), ["", "366", "367"])
    if first_declared:
        declare_labels(path, first_declared)
    assert read(path).page_labels == ["365", "366", "367"]


def test_numbers_that_do_not_count_up_are_no_labels(tmp_path):
    path = print_numbers(write_pdf(tmp_path / "a.pdf", PAGES), ["2019", "2019", "12"])
    assert read(path).page_labels == []


def test_headings_are_found_by_their_type_where_the_bookmarks_are_a_machines(tmp_path):
    pages = [
        f"<p><b>1 Introduction</b></p><p>{FILLER * 3}</p><p><b>1.1 Early Gates</b></p><p>{FILLER * 3}</p>",
        f"<p><b>2 Canals and Rivers</b></p><p>{FILLER * 3}</p><p><b>Table 1 Tolls</b></p><p>{FILLER * 3}</p>",
    ]
    path = write_pdf(tmp_path / "a.pdf", pages, title=TITLE)
    edit_pdf(path, lambda document: document.set_toc([[1, "_Hlk1234", 1], [1, "OLE_LINK1", 2]]))
    expected = [Heading(1, "1 Introduction", 1), Heading(2, "1.1 Early Gates", 1), Heading(1, "2 Canals and Rivers", 2)]
    assert read(path).outline == expected
