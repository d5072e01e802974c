"""Each kind of fault is mended however the page is read: by rules, by the layout model, or as plain text."""

import re

import pymupdf
import pytest

from jarvis_pipeline.convert.formats import pdf
from jarvis_pipeline.convert.page_text import conversion
from tests.support.bitmap_font import in_bitmap_font
from tests.support.page_text import after_first_page, converted
from tests.support.pdfs import FILLER
from tests.support.typesetting import FONTS, Typesetter

HERONS = (
    "Grey herons on the lower estuary fed mostly after dusk when the tide was falling, and they took more eels under "
    "a full moon than on overcast nights in every month of the study, while younger birds kept to the ditches behind "
    "the sea wall and rarely joined the adults on the open mud, where the wind was strongest and the water ran fast "
    "between the banks of the old channel that leads from the sluice to the harbour and on towards the open sea."
)


@pytest.fixture(params=["rules", "model", "rejected", "quick"])
def last_page(request, monkeypatch):
    """Converts a document's last page in one of the three ways, or reads it as a quick sync does."""
    if request.param == "model":
        monkeypatch.setattr(conversion, "prose_passages", lambda *_: None)
    if request.param == "rejected":
        monkeypatch.setattr(conversion, "assemble", lambda *_: None)

    def convert(document):
        if len(document) == 1:
            document.new_page(0)
        if request.param == "quick":
            return pdf.read(document.tobytes(), (), lambda step: None).searchable_texts[-1]
        return converted(document)[-1]

    return convert


def set_in_type(text):
    setter = Typesetter()
    setter.paragraph(text)
    return setter


@pytest.mark.parametrize(
    ("printed", "typed"),
    [
        ("seeded with 10^{6} cells", "seeded with 10^6 cells"),
        ("a dose of 2 × 10^{–3}.", "a dose of 2 × 10^-3."),
        ("used amphotericin^{12} against moulds", "used amphotericin^12 against moulds"),
        ("as others found.^{3,5–7} We", "as others found.^3,5–7 We"),
        ("an area of 4 m² each", "an area of 4 m^2 each"),
        ("on the 2^{nd} day with ^{13}C", "on the 2nd day with 13C"),
        ("the mean dose^{a} was low", "the mean dose^a was low"),
    ],
)
def test_raised_text_is_kept_apart_from_what_it_follows(last_page, printed, typed):
    assert typed in last_page(set_in_type(f"Each flask had {printed} {FILLER}").document())


@pytest.mark.parametrize(("x", "every"), [(30, 1), (46, 1), (560, 1), (30, 5)])
def test_line_numbers_stay_out_of_sentences(last_page, x, every):
    setter = set_in_type(" ".join([HERONS] * 4))
    for number, (_, y, *_) in enumerate(list(setter.pages[0]), 1):
        if number % every == 0:
            setter.place(x, y, str(number), size=7)

    text = last_page(setter.document(row_by_row=True))

    assert text.split() == HERONS.split() * 4


def test_the_numbers_of_a_list_are_no_line_numbers(last_page):
    setter = set_in_type(FILLER)
    steps = [
        f"Rinse the {thing} in clean water and leave it to dry overnight." for thing in ("jar", "lid", "net", "tray")
    ]
    setter.numbered(steps, "{}")

    assert re.findall(r"\d", last_page(setter.document())) == ["1", "2", "3", "4"]


def test_the_ligatures_of_a_bitmap_font_are_restored(last_page):
    lines = ["The friction coefficient of the hull had a significant effect", "on the flow behind the baffle."]

    assert " ".join(lines) in last_page(in_bitmap_font(lines))


def test_a_short_right_column_is_read_after_the_left(last_page):
    setter = after_first_page(columns=2)
    for first in range(0, 36, 6):
        plots = [
            f"Plot {number} was mown in early summer and counted a month later." for number in range(first, first + 6)
        ]
        setter.paragraph(" ".join(plots), first=10, after=0)
        if first == 24:
            setter.new_column()

    assert re.findall(r"\d+", last_page(setter.document())) == [str(number) for number in range(36)]


@pytest.mark.parametrize(
    "style",
    [
        {"morph": (pymupdf.Point(150, 130), pymupdf.Matrix(30))},
        {"color": (0.8, 0.8, 0.8)},
        {"fill_opacity": 0.2},
        {"color": (1, 1, 1), "fontsize": 10},
    ],
    ids=["slanted", "pale", "transparent", "hidden"],
)
def test_a_watermark_stays_out_of_the_text(last_page, style):
    document = set_in_type(HERONS).document()
    document[0].insert_text((150, 126), "UNCORRECTED PROOF", **({"fontsize": 30} | style))

    assert last_page(document).split() == HERONS.split()


def test_pale_prose_is_no_watermark(last_page):
    document = set_in_type(HERONS).document()
    document[0].insert_text((60, 200), "The tide tables came from the harbour office.", color=(0.75, 0.75, 0.75))

    assert "The tide tables came from the harbour office." in last_page(document)


def test_a_decimal_point_in_another_font_does_not_split_its_number(last_page):
    document = set_in_type(FILLER).document()
    writer = pymupdf.TextWriter(document[0].rect)
    place = (60, 150)
    for text, font in [("The effect held at p < 0", FONTS[False]), (".", pymupdf.Font("tiit")), ("05.", FONTS[False])]:
        _, place = writer.append(place, text, font=font, fontsize=10)
    writer.write_text(document[0])

    assert "p < 0.05." in last_page(document)


@pytest.mark.parametrize("y", [40, 85])
def test_running_heads_and_page_numbers_are_left_out(last_page, y):
    setter = Typesetter()
    for number, bird in enumerate(["Herons", "Egrets", "Bitterns"], 365):
        setter.y = 150
        setter.paragraph(f"{bird} were counted. {FILLER}")
        setter.place(60, y, "Bulletin of Slow Things")
        setter.place(290, 730, str(number))
        setter.new_page()
    setter.pages.pop()

    assert last_page(setter.document()).split() == f"Bitterns were counted. {FILLER}".split()


def test_a_word_is_found_beside_its_citation_mark_after_a_sync(shelf):
    set_in_type(f"Earlier workers used amphotericin^{{12}} against moulds. {FILLER}").document().save(
        shelf.folder / "a.pdf"
    )

    shelf.sync()

    assert [hit.page for hit in shelf.search('"amphotericin"')] == [1]
