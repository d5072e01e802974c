from unittest import mock

import pymupdf
import pytest

from jarvis_pipeline.convert.annotations import annotations_of
from jarvis_pipeline.store import plan
from tests.support.pdfs import FILLER, highlight

SENTENCE = "Hello moss kept 15 roofs green in our trial."
LEFT, BASELINE = 72, 100


@pytest.fixture
def page():
    return pymupdf.open().new_page()


def width(text, size=11):
    return pymupdf.get_text_length(text, fontsize=size)


def mark_line(page, left=0, right=590, baseline=BASELINE):
    page.add_highlight_annot(pymupdf.Rect(left, baseline - 11, right, baseline + 3))


def marked_texts(page):
    return [annotation.text for annotation in annotations_of(page.parent)]


def turned(point, degrees):
    return pymupdf.Point(point), pymupdf.Matrix(degrees)


WATERMARKS = {
    "slanted": {"point": (150, 112), "fontsize": 40, "morph": turned((150, 112), 40)},
    "small and slanted": {"point": (150, 104), "fontsize": 11, "morph": turned((150, 104), 30)},
    "upright": {"point": (150, 101), "fontsize": 11, "rotate": 90},
    "large": {"point": (80, 114), "fontsize": 60},
    "pale": {"point": (150, 101), "fontsize": 11, "color": (0.85, 0.85, 0.85)},
    "translucent": {"point": (150, 101), "fontsize": 11, "fill_opacity": 0.2},
}


@pytest.mark.parametrize("name", WATERMARKS)
def test_a_watermark_stays_out_of_a_highlight(page, name):
    page.insert_text((LEFT, BASELINE), SENTENCE)
    page.insert_text(text="SUBMITTED", **WATERMARKS[name])
    mark_line(page)
    assert marked_texts(page) == [SENTENCE]


def test_a_mark_on_a_scan_does_not_quote_its_watermark(page):
    page.insert_text(text="SUBMITTED", **WATERMARKS["slanted"])
    mark_line(page)
    assert marked_texts(page) == [None]


@pytest.mark.parametrize("name", WATERMARKS)
def test_unusual_text_that_is_marked_on_purpose_is_quoted(page, name):
    page.insert_text(text="DRAFT", **WATERMARKS[name])
    page.add_highlight_annot(page.search_for("DRAFT", quads=True))
    assert marked_texts(page) == ["DRAFT"]


@pytest.mark.parametrize(
    ("left", "right", "text"),
    [
        (0.7 * width("H"), width("Hello"), "Hello"),
        (0, width("Hell") + 0.3 * width("o"), "Hello"),
        (width("Hello moss kept ") + 0.8 * width("1"), width("Hello moss kept 15 roofs"), "15 roofs"),
        (width("Hell") + 0.7 * width("o"), width("Hello moss ") + 0.3 * width("k"), "moss"),
        (width("H"), width("Hell"), "ell"),
    ],
)
def test_a_word_keeps_a_first_or_last_letter_that_is_partly_marked(page, left, right, text):
    page.insert_text((LEFT, BASELINE), SENTENCE)
    mark_line(page, LEFT + left, LEFT + right)
    assert marked_texts(page) == [text]


@pytest.mark.parametrize(
    ("before", "small", "rise", "text"),
    [
        ("2 x 10", "6", 4, "2 x 10^6 here"),
        ("10", "-12", 4, "10^-12 here"),
        ("amphotericin", "12,13", 4, "amphotericin^12,13 here"),
        ("the 1", "st", 4, "the 1st here"),
        ("CO", "2", -2, "CO2 here"),
    ],
)
def test_raised_digits_are_set_apart(page, before, small, rise, text):
    page.insert_text((LEFT, BASELINE), before)
    page.insert_text((LEFT + width(before), BASELINE - rise), small, fontsize=7)
    page.insert_text((LEFT + width(before) + width(small, 7), BASELINE), " here")
    mark_line(page)
    assert marked_texts(page) == [text]


@pytest.mark.parametrize(("margin", "step"), [(30, 1), (56, 1), (540, 1), (30, 5)])
def test_line_numbers_stay_out_of_a_highlight(page, margin, step):
    for number in range(1, 21):
        if number % step == 0:
            page.insert_text((margin, 14 * number + 30), str(number), fontsize=8)
        page.insert_text((LEFT, 14 * number + 30), SENTENCE)
    page.add_highlight_annot(pymupdf.Rect(0, BASELINE - 11, 590, BASELINE + 17))
    assert marked_texts(page) == [f"{SENTENCE} {SENTENCE}"]


def test_the_numbers_of_a_tables_rows_stay_in(page):
    page.insert_text((LEFT, 50), f"{SENTENCE}\n{SENTENCE}")
    for number in range(1, 9):
        page.insert_text((LEFT, 14 * number + 86), str(number))
        page.insert_text((LEFT + 40, 14 * number + 86), SENTENCE)
    mark_line(page)
    assert marked_texts(page) == [f"1 {SENTENCE}"]


def test_the_numbers_of_a_reference_list_stay_in(page):
    for number in range(1, 9):
        page.insert_text((LEFT - 20, 42 * number + 58), str(number))
        page.insert_text((LEFT, 42 * number + 58), f"{SENTENCE}\n{SENTENCE}")
    mark_line(page)
    assert marked_texts(page) == [f"1 {SENTENCE}"]


def test_a_library_extracts_its_highlights_again_and_keeps_those_of_a_file_that_is_away(shelf, tmp_path):
    highlight(shelf.pdf("a.pdf", [f"Moss keeps roofs green. {FILLER}"]), "roofs green")
    with mock.patch.object(plan, "_PLAN", plan._PLAN.replace(plan.EXTRACTED_BY, "")):
        shelf.sync()
    shelf.session.plan = None
    shelf.folder.rename(tmp_path / "away")
    shelf.sync()
    assert [mark["text"] for mark in shelf.query("highlights", "--json").json] == ["roofs green"]
    (tmp_path / "away").rename(shelf.folder)
    assert +shelf.sync() == {"annotations": 1}
    assert [mark["text"] for mark in shelf.query("highlights", "--json").json] == ["roofs green"]
