import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jarvis_pipeline.convert.printed.page import Box, Span
from jarvis_pipeline.figures.symbols import with_guessed_signs, with_true_signs
from tests.support.figure_pdfs import YIELDS, figures_in, table_between_paragraphs

ALL_RULES = pytest.mark.parametrize("rules", ["three", "all", "none"])


@ALL_RULES
@pytest.mark.parametrize("size", [8, 10])
def test_a_table_has_its_cells_and_no_body_text(rules, size):
    table = table_between_paragraphs(YIELDS, rules=rules, size=size, step=15)

    assert table.kind == "table"
    assert table.caption == "Yields."
    assert table.rows == YIELDS
    assert table.header_rows == 1


def test_a_tables_box_runs_from_rule_to_rule():
    assert table_between_paragraphs(YIELDS).box == pytest.approx([72, 188, 402, 240], abs=1)


@ALL_RULES
def test_a_cell_that_wraps_stays_one_cell(rules):
    rows = [YIELDS[0], ["Winter wheat from\nthe north", "3.25", "Lost to fermen-\ntation"], *YIELDS[2:]]

    table = table_between_paragraphs(rows, rules=rules)

    assert table.rows[1] == ["Winter wheat from the north", "3.25", "Lost to fermentation"]
    assert len(table.rows) == 4


def test_a_wrapped_cell_is_told_by_its_words_where_all_lines_are_evenly_spaced():
    rows = [YIELDS[0], ["Winter wheat from\nthe north", "3.25", "0.4"], ["Spring crops", "", ""], *YIELDS[2:]]

    table = table_between_paragraphs(rows, step=9.2)

    assert [row[0] for row in table.rows] == ["Crop", "Winter wheat from the north", "Spring crops", "Barley", "Rye"]


def test_values_centred_beside_a_name_of_two_lines_are_in_its_row():
    def draw(sheet):
        sheet.caption(180, "Table 1.", "Yields.")
        sheet.table(188, [YIELDS[0], ["Winter\nWheat", "", ""], ["Spring\nBarley", "", ""]])
        for y, value in ((214.7, "3.25"), (236.9, "2.75")):
            sheet.text(184, y, value)

    (table,) = figures_in(draw)

    assert table.rows[1:] == [["Winter Wheat", "3.25", ""], ["Spring Barley", "2.75", ""]]


def test_a_heading_over_several_columns_is_in_the_first_of_them():
    rows = [["", "", ""], ["Crop", "Spring", "Autumn"], *YIELDS[1:]]

    def draw(sheet):
        sheet.caption(180, "Table 1.", "Yields.")
        sheet.text(215, 197, "Yield in tonnes for each hectare")
        sheet.rule(201, 184, 400)
        sheet.table(188, rows, header_rows=2)

    (table,) = figures_in(draw)

    assert table.rows[0] == ["", "Yield in tonnes for each hectare", ""]
    assert table.rows[1:] == rows[1:]
    assert table.header_rows == 2


@ALL_RULES
def test_footnotes_are_left_out(rules):
    def draw(sheet):
        sheet.caption(180, "Table 1.", "Yields.")
        bottom = sheet.table(188, YIELDS, rules=rules)
        sheet.text(74, bottom + 9, "* Measured once.", size=7)
        sheet.text(74, bottom + 18, "Values are the means of three harvests on the same field.", size=7)
        sheet.paragraph(bottom + 45)

    (table,) = figures_in(draw)

    assert table.rows == YIELDS


def test_a_caption_under_its_table_is_read_without_the_notes_that_are_run_into_it():
    def draw(sheet):
        sheet.paragraph(90)
        bottom = sheet.table(165, YIELDS)
        sheet.caption(bottom + 14, "Table 1. Yields of three crops.", "Loss is given in tonnes.")
        sheet.paragraph(bottom + 40)

    (table,) = figures_in(draw)

    assert table.rows == YIELDS
    assert table.caption == "Yields of three crops."


def test_a_caption_may_stand_beside_its_table():
    def draw(sheet):
        sheet.paragraph(90)
        sheet.caption(195, "Table IV", "Yields of three crops", "in one year")
        sheet.table(188, YIELDS, x=200)

    (table,) = figures_in(draw)

    assert table.label == "Table IV"
    assert table.caption == "Yields of three crops in one year"
    assert table.rows == YIELDS


@ALL_RULES
@pytest.mark.parametrize(("table_at", "text_at"), [(72, 310), (310, 72)])
def test_a_table_in_one_column_takes_nothing_from_the_other(rules, table_at, text_at):
    def draw(sheet):
        sheet.paragraph(90, x=text_at, width=215, lines=25)
        sheet.caption(180, "Table 1.", "Yields.", x=table_at)
        sheet.paragraph(sheet.table(188, YIELDS, x=table_at, column=70, rules=rules) + 26, x=table_at, width=215)

    (table,) = figures_in(draw)

    assert table.rows == YIELDS


@ALL_RULES
def test_tables_over_each_other_are_kept_apart(rules):
    def draw(sheet):
        sheet.caption(180, "Table 1.", "Yields.")
        sheet.table(188, YIELDS, rules=rules)
        sheet.caption(260, "Table 2.", "Fewer yields.")
        sheet.table(268, YIELDS[:3], rules=rules)

    first, second = figures_in(draw)

    assert first.rows == YIELDS
    assert second.rows == YIELDS[:3]


def test_a_table_set_sideways_is_read_and_its_box_is_on_the_upright_page():
    def draw(sheet):
        sheet.caption(180, "Table 1.", "Yields.")
        sheet.table(188, YIELDS)

    (table,) = figures_in(draw, turned=True)

    assert table.rows == YIELDS
    assert table.box == pytest.approx([188, 440, 240, 770], abs=1)


@pytest.mark.parametrize("heading", ["Table 1. Cont.", "Table 1 (continued)", "Continued Table 1", None])
@pytest.mark.parametrize("header", [YIELDS[:1], []], ids=["header repeated", "no header"])
def test_a_table_continued_on_the_next_page_is_one_table(heading, header):
    more = [["Oats", "1.5", "0.1"], ["Millet", "0.75", "0.2"]]

    def first_page(sheet):
        sheet.paragraph(600)
        sheet.caption(700, "Table 1.", "Yields.")
        sheet.table(708, YIELDS)

    def second_page(sheet):
        if heading:
            sheet.caption(90, heading)
        sheet.paragraph(sheet.table(98, header + more, header_rows=len(header)) + 26)

    (table,) = figures_in(first_page, second_page)

    assert table.rows == YIELDS + more
    assert table.page == 1
    assert table.caption == "Yields."


def test_a_caption_that_ends_its_page_has_the_table_that_begins_the_next():
    def first_page(sheet):
        sheet.paragraph(660)
        sheet.caption(750, "Table 1.", "Yields.")

    def second_page(sheet):
        sheet.paragraph(sheet.table(98, YIELDS) + 26)

    (table,) = figures_in(first_page, second_page)

    assert table.rows == YIELDS
    assert table.page == 1
    assert table.box is None


@pytest.mark.parametrize("value", ["2.5 × 10^6", "10^−3", "−0.75", "1,204.5", "12.3 ± 0.4", "<0.001", "4 (2.5–7.1)"])
def test_a_value_comes_out_whole(value):
    table = table_between_paragraphs([*YIELDS, ["Oats", value, "0.1"]])

    assert table.rows[-1] == ["Oats", value, "0.1"]


def test_a_raised_letter_is_no_exponent():
    assert table_between_paragraphs([*YIELDS, ["Oats", "2.5^a", "0.1"]]).rows[-1][1] == "2.5a"


@pytest.mark.parametrize(("font", "stored", "sign"), [("AdvTir_symb", "9", "×"), ("AbcdefAdvPS586B", "6", "±")])
def test_a_sign_that_a_symbol_font_stores_as_a_digit_is_mended(font, stored, sign):
    span = Span(stored, Box(0, 0, 6, 8), baseline=7, size=8, font=font, is_bold=False, is_italic=False)

    assert with_true_signs(span).text == sign


@pytest.mark.parametrize(
    ("stored", "value"),
    [("�0.39", "−0.39"), ("2 � 10^�3", "2 × 10^−3"), ("1.2 � 0.3", "1.2 ± 0.3"), ("�0.05", "�0.05"), ("�65", "�65")],
)
def test_a_sign_with_no_character_is_guessed_only_where_its_place_leaves_little_doubt(stored, value):
    assert with_guessed_signs(stored) == value


NAMES = st.sampled_from(["Wheat", "Rye", "Winter barley", "Oats (hulled)", "Plot 12", "Total"])
VALUES = st.from_regex(r"[−<]?[0-9]{1,3}(\.[0-9]{1,2})?( ± [0-9]\.[0-9]| \([0-9]{2}\))?", fullmatch=True)


@st.composite
def tables(draw):
    columns = draw(st.integers(1, 5))
    header = draw(st.lists(NAMES, min_size=columns + 1, max_size=columns + 1))
    others = st.lists(VALUES | st.just(""), min_size=columns - 1, max_size=columns - 1)
    body = draw(st.lists(st.tuples(NAMES, VALUES, others), min_size=1, max_size=8))
    return [header, *([name, value, *rest] for name, value, rest in body)]


@settings(max_examples=40)
@given(tables(), st.sampled_from(["three", "all", "none"]), st.sampled_from([0, 0.5, 1]), st.integers(10, 18))
def test_a_generated_table_comes_back_cell_for_cell(rows, rules, align, step):
    table = table_between_paragraphs(rows, column=75, rules=rules, align=align, step=step)

    assert table.rows == rows
    assert table.header_rows == 1
