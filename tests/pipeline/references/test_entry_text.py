"""The text of an entry is clean, whatever the page did to it."""

import pymupdf
import pytest

from tests.support.bitmap_font import in_bitmap_font
from tests.support.pdfs import FILLER
from tests.support.typesetting import LEFT, Typesetter, entries_of, references, texts_of


def paper(texts, body=FILLER):
    setter = Typesetter()
    setter.paragraph(body)
    setter.heading("References")
    setter.numbered(texts)
    return setter


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("An experi-\nment on moss.", "An experiment on moss."),
        ("A well-\nknown moss.", "A well-known moss."),
        ("Moss of the Anglo-\nSaxon church.", "Moss of the Anglo-Saxon church."),
        ("Short-\nand long-term growth.", "Short- and long-term growth."),
        ("Moss. Roofs 4, 101–\n119.", "Moss. Roofs 4, 101–119."),
        ("Moss. doi:10.\n1000/roof.12", "Moss. doi:10.1000/roof.12"),
        ("Moss. doi:10.1000/j.\nroof.2010.\n04.002", "Moss. doi:10.1000/j.roof.2010.04.002"),
        ("Moss. https://\nexample.org/slate-\nroofs", "Moss. https://example.org/slate-roofs"),
        ("Moss. https://example.org/a.\nAccessed in May.", "Moss. https://example.org/a. Accessed in May."),
        ("Moss. doi:10.1000/12\nPMID: 123456", "Moss. doi:10.1000/12 PMID: 123456"),
        ("Moss of K¨onigsberg and Be´nin.", "Moss of Königsberg and Bénin."),
        ("Counting 10^{6} spores, 2^{nd} edition.", "Counting 10^6 spores, 2nd edition."),
    ],
)
def test_broken_words_and_addresses_are_mended(printed, expected):
    setter = paper([f"Abbott, A. (1950). {printed}"], body="It is well-known that moss grows.")

    assert setter.read()[0].text == f"Abbott, A. (1950). {expected}"


def with_codes(document, codes):
    """Make the PDF's text layer give other characters for some letters, as a font's own table does."""
    page = document[0]
    page.insert_text((LEFT, 100), "References", fontsize=12)
    page.insert_text((LEFT, 120), "[1] Abbott, A. (1950). The design of an experi%", fontsize=9)
    page.insert_text((LEFT + 14, 131), "ment. Roofs 4, 1.", fontsize=9)
    pairs = " ".join(f"<{ord(letter):02x}> <{ord(code):04x}>" for letter, code in codes.items())
    table = document.get_new_xref()
    document.update_object(table, "<<>>")
    ranges = "1 begincodespacerange <00> <ff> endcodespacerange"
    document.update_stream(table, f"begincmap {ranges} {len(codes)} beginbfchar {pairs} endbfchar endcmap".encode())
    document.xref_set_key(page.get_fonts()[0][0], "ToUnicode", f"{table} 0 R")
    return pymupdf.open(stream=document.tobytes())


def test_a_soft_hyphen_joins_its_word():
    document = pymupdf.open()
    document.new_page()

    entries = entries_of(with_codes(document, {"%": "\u00ad"}))

    assert entries[0].text == "Abbott, A. (1950). The design of an experiment. Roofs 4, 1."


def test_the_ligatures_of_a_bitmap_font_are_restored():
    text = "Abbott, A. (1950). The coefficient of a significant effect. Roofs 4, 1."

    entries = entries_of(in_bitmap_font(["References", f"[1] {text}"]))

    assert texts_of(entries) == [text]


@pytest.mark.parametrize("every", [1, 5])
@pytest.mark.parametrize("x", [30, 560], ids=["left", "right"])
def test_margin_line_numbers_are_left_out(every, x):
    setter = paper(references(9), body=FILLER * 2 + "Moss holds water\nthrough the winter [2].")
    baselines = sorted({y for _, y, *_ in setter.pages[0]})
    for number, y in enumerate(baselines, 1):
        if number % every == 0:
            setter.place(x, y, str(number))

    entries = setter.read()

    assert texts_of(entries) == references(9)
    assert entries[1].mentions[0].text == "Moss holds water through the winter [2]."


@pytest.mark.parametrize(
    "style",
    [
        {"morph": (pymupdf.Point(200, 200), pymupdf.Matrix(40))},
        {"color": (0.85, 0.85, 0.85)},
        {"fill_opacity": 0.15},
        {"rotate": 90},
    ],
    ids=["slanted", "pale", "transparent", "upright"],
)
def test_watermarks_are_left_out(style):
    document = paper(references(9)).document()
    document[0].insert_text((200, 200), "ACCEPTED MANUSCRIPT", fontsize=9, **style)

    assert texts_of(entries_of(document)) == references(9)


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_page_that_is_drawn_turned_is_read(angle):
    turned = pymupdf.open()
    page = turned.new_page(width=842, height=842)
    page.show_pdf_page(page.rect, paper(references(5)).document(), 0, rotate=angle)

    assert texts_of(entries_of(turned)) == references(5)
