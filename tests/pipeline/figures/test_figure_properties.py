from hypothesis import given, settings
from hypothesis import strategies as st

from jarvis_pipeline.figures.labels import read_label
from tests.support.figure_pdfs import YIELDS, figures_in

LABEL_PARTS = ["Figure", "Fig.", "TABLE", "Supplementary", "Appendix 1—", "S1", "2", "IV", "(continued)", *" .:|—(a"]
WORDS = st.sampled_from(["growth", "of", "dough", "at", "37", "degrees,", "Rye", "(left)", "0.05", "warmth."])
ACROSS, DOWN = st.integers(0, 560), st.integers(10, 830)
LABELS = st.sampled_from(["Figure 1.", "Fig. 2", "Table 1.", "Table 2", "Table 1 (continued)"])
BOXES = st.tuples(ACROSS, DOWN, st.integers(1, 400), st.integers(1, 400))
MARKS = st.one_of(
    st.builds(lambda x, y, label: lambda sheet: sheet.caption(y, label, "Yields.", x=x), ACROSS, DOWN, LABELS),
    st.builds(lambda x, y: lambda sheet: sheet.table(y, YIELDS, x=x), ACROSS, DOWN),
    st.builds(lambda x, y: lambda sheet: sheet.paragraph(y, x=x, width=215), ACROSS, DOWN),
    st.builds(lambda x, y, word: lambda sheet: sheet.text(x, y, word), ACROSS, DOWN, WORDS),
    BOXES.map(lambda box: lambda sheet: sheet.plot((box[0], box[1], box[0] + box[2], box[1] + box[3]))),
)


@given(st.lists(st.sampled_from(LABEL_PARTS) | st.text(max_size=3), max_size=8).map("".join))
def test_a_labels_name_is_read_as_itself(text):
    label = read_label(text)

    assert label is None or read_label(f"{label.name}: Growth").name == label.name


@settings(max_examples=40)
@given(st.lists(st.lists(WORDS, min_size=4, max_size=9).map(" ".join), min_size=1, max_size=6), st.integers(7, 9))
def test_a_generated_caption_comes_back_word_for_word(lines, size):
    def draw(sheet):
        sheet.paragraph(90)
        sheet.plot((72, 170, 400, 320))
        sheet.caption(335, "Figure 1.", *lines, size=size)
        sheet.paragraph(345 + 1.25 * size * len(lines))

    (figure,) = figures_in(draw)

    assert figure.caption == " ".join(lines)


@settings(max_examples=40)
@given(st.lists(MARKS, max_size=12))
def test_a_jumbled_page_gives_boxes_with_an_area_and_tables_with_even_rows(marks):
    def draw(sheet):
        for mark in marks:
            mark(sheet)

    for figure in figures_in(draw):
        assert figure.box is None or figure.box[0] < figure.box[2]
        assert figure.box is None or figure.box[1] < figure.box[3]
        assert len({len(row) for row in figure.rows}) <= 1
        assert figure.header_rows <= len(figure.rows)
