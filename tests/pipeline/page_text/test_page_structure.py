"""Headings, paragraphs, pictures and tables, and which pages need the layout model."""

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jarvis_pipeline.chunk.splitting import Chunker
from jarvis_pipeline.convert.layout import Region
from jarvis_pipeline.convert.page_text import conversion
from jarvis_pipeline.convert.printed.page import Box
from tests.support.page_text import after_first_page, converted
from tests.support.pdfs import FILLER, write_pdf
from tests.support.typesetting import references

PARAGRAPH = FILLER.strip()
CAPTION = "Figure 1. Moss cover rises with the age of the roof."
CELLS = [["Site", "Cells", "Cover"], ["North", "10^{6}", "0.25"], ["South", "10^{4}", "0.50"], ["West", "12", "0.75"]]


@pytest.fixture
def modelled(monkeypatch):
    """The numbers of the pages that go to the layout model, which finds nothing on them."""
    numbers = []
    monkeypatch.setattr(conversion, "layout_regions", lambda page: numbers.append(page.number + 1) or [])
    return numbers


def see_as(monkeypatch, *regions):
    monkeypatch.setattr(conversion, "layout_regions", lambda _: list(regions))


def set_table(setter, top=200):
    for row, cells in enumerate(CELLS):
        for column, cell in enumerate(cells):
            setter.place(70 + 150 * column, top + 16 * row, cell)


def chart(*, caption=CAPTION):
    setter = after_first_page()
    for step in range(5):
        setter.place(100, 400 - 40 * step, str(20 * step))
        setter.place(130 + 60 * step, 420, f"{0.5 * step:.1f}")
    setter.place(200, 440, "Age of roof (decades)")
    if caption:
        setter.place(60, 470, caption)
    return setter


def drawn(setter):
    document = setter.document()
    document[1].draw_rect((120, 230, 400, 405))
    document[1].draw_polyline([(120, 400), (200, 330), (300, 300), (400, 240)])
    return document


def test_a_plain_page_gets_its_headings_and_paragraphs_without_the_model(modelled):
    setter = after_first_page(columns=2)
    setter.heading("2 Methods")
    setter.paragraph(PARAGRAPH, after=0)
    setter.paragraph(PARAGRAPH, first=12)
    setter.paragraph("Sampling sites", bold=True, after=0)
    setter.paragraph(PARAGRAPH, after=0)
    setter.paragraph("• roofs of slate", after=0)

    text = converted(setter.document())[1]

    assert modelled == [1]
    assert text.split("\n\n") == [
        "# 2 Methods",
        PARAGRAPH,
        PARAGRAPH,
        "#### Sampling sites",
        PARAGRAPH,
        "- roofs of slate",
    ]


def test_each_reference_is_a_paragraph(modelled):
    setter = after_first_page(columns=2)
    setter.heading("References")
    setter.unnumbered(references(6))

    assert converted(setter.document())[1].split("\n\n") == ["# References", *references(6)]


def test_a_word_that_a_column_breaks_is_joined(modelled):
    setter = after_first_page(columns=2)
    setter.paragraph(f"{FILLER}Then came the second experi-")
    setter.new_column()
    setter.paragraph(f"ment. {FILLER}")

    assert "the second experiment." in converted(setter.document())[1]


def test_a_table_without_rules_goes_to_the_model(modelled):
    setter = after_first_page()
    setter.paragraph(FILLER)
    set_table(setter)

    converted(setter.document())

    assert modelled == [1, 2]


def with_bitmap(setter):
    setter.place(60, 430, CAPTION)
    document = setter.document()
    image = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 8, 8), False)
    document[1].insert_image((120, 230, 400, 405), pixmap=image, keep_proportion=False)
    return document


def test_a_bitmap_and_its_caption_are_read_without_the_model(modelled):
    setter = after_first_page()
    setter.paragraph(PARAGRAPH)

    text = converted(with_bitmap(setter))[1]

    assert modelled == [1]
    assert text.split("\n\n") == [PARAGRAPH, CAPTION]


@pytest.mark.parametrize(("x", "y", "label"), [(200, 300, "North side of the roof"), (105, 240, "(a)")])
def test_a_bitmap_with_a_label_on_or_beside_it_goes_to_the_model(modelled, x, y, label):
    setter = after_first_page()
    setter.paragraph(PARAGRAPH)
    setter.place(x, y, label)

    converted(with_bitmap(setter))

    assert modelled == [1, 2]


def test_a_caption_on_a_page_with_a_bold_line_goes_to_the_model(modelled):
    setter = after_first_page()
    setter.heading("Source data")
    setter.paragraph(PARAGRAPH)

    converted(with_bitmap(setter))

    assert modelled == [1, 2]


def test_a_table_stays_pipe_rows_with_its_exponents_and_a_caption_of_its_own():
    setter = after_first_page()
    setter.paragraph(FILLER * 2)
    setter.place(60, 178, "Table 1. Cells and cover at each site.")
    set_table(setter)
    document = setter.document()
    for y in (188, 204, 254):
        document[1].draw_line((60, y), (440, y))

    text = converted(document)[1]

    assert "|North|10^6|0.25|" in text.splitlines()
    assert "Table 1. Cells and cover at each site." in [part.lstrip("# ") for part in text.split("\n\n")]


def test_a_chart_leaves_only_its_caption():
    setter = chart()
    setter.paragraph(PARAGRAPH)

    assert converted(drawn(setter))[1].split("\n\n") == [PARAGRAPH, CAPTION]


def test_a_page_with_nothing_but_a_chart_makes_no_chunk(monkeypatch):
    see_as(monkeypatch, Region("picture", Box(50, 220, 500, 460), ""))

    text = converted(drawn(chart(caption=None)))[1]

    assert text == conversion.NO_TEXT
    assert Chunker(1000, 100).split([text], paged=True, title="Moss") == []


def test_prose_captions_and_cells_inside_a_picture_are_kept(monkeypatch):
    see_as(monkeypatch, Region("picture", Box(50, 50, 560, 700), ""))
    setter = chart()
    setter.paragraph(PARAGRAPH)
    set_table(setter, top=540)

    text = converted(drawn(setter))[1]

    assert PARAGRAPH in text
    assert CAPTION in text.split("\n\n")
    assert "Site Cells Cover North 10^6 0.25" in text
    assert "decades" not in text


def test_the_columns_overrule_the_model_where_the_pdf_agrees_with_them(monkeypatch):
    boxes = [Box(55, 80, 295, 160), Box(305, 80, 545, 160), Box(55, 190, 295, 270)]
    see_as(monkeypatch, *(Region("text", box, "") for box in boxes))
    monkeypatch.setattr(conversion, "has_graphics", lambda *_: True)
    setter = after_first_page(columns=2)
    setter.paragraph(f"First. {FILLER}")
    setter.y = 200
    setter.paragraph(f"Second. {FILLER}")
    setter.new_column()
    setter.paragraph(f"Third. {FILLER}")

    paragraphs = converted(setter.document())[1].split("\n\n")

    assert [paragraph.split()[0] for paragraph in paragraphs] == ["First.", "Second.", "Third."]


def test_a_rotated_page_is_read_and_left_as_it_was():
    setter = after_first_page()
    setter.paragraph(f"Sideways. {PARAGRAPH}")
    document = pymupdf.open(stream=setter.document().tobytes())
    document[1].set_rotation(90)

    text = conversion.page_markdown(document[1], f"Sideways. {PARAGRAPH}", "")

    assert text == f"Sideways. {PARAGRAPH}"
    assert document[1].rotation == 90


@settings(max_examples=25)
@given(
    lengths=st.lists(st.integers(8, 90), min_size=1, max_size=8),
    columns=st.integers(1, 2),
    indent=st.sampled_from([0, 12]),
    row_by_row=st.booleans(),
)
def test_a_plain_page_keeps_every_word_in_order(lengths, columns, indent, row_by_row):
    setter = after_first_page(columns=columns, bottom=600)
    words = []
    for length in lengths:
        paragraph = ["Plot", *(f"word{len(words) + index}" for index in range(length)), "ends."]
        setter.paragraph(" ".join(paragraph), first=indent, after=0 if indent else 6)
        words += paragraph
    document = setter.document(row_by_row=row_by_row)

    texts = [conversion.page_markdown(page, page.get_text(), "") for page in list(document)[1:]]

    assert " ".join(texts).replace("#", "").split() == words


def test_a_stamp_along_the_margin_comes_after_the_text(tmp_path):
    stamp = "arXiv:1706.03762v5 [cs.CL] 6 Dec 2017"
    path = write_pdf(tmp_path / "a.pdf", [FILLER], title="Attention to Margins", byline="Ann Lee", stamp=stamp)

    (text,) = converted(pymupdf.open(path))

    assert text.lstrip("# ").startswith("Attention to Margins")
    assert text.endswith(stamp)
