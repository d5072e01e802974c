import pytest

from tests.support.figure_pdfs import figures_in

PLOT = (72, 170, 400, 320)


def figure_with(label, *lines, size=8):
    def draw(sheet):
        sheet.paragraph(90)
        sheet.plot(PLOT)
        sheet.caption(335, label, *lines, size=size)
        sheet.paragraph(335 + 1.25 * size * len(lines) + 10)

    return draw


@pytest.mark.parametrize(
    ("printed", "label"),
    [
        ("Figure 2.", "Figure 2"),
        ("Fig. 2", "Figure 2"),
        ("Fig 2:", "Figure 2"),
        ("FIGURE 2", "Figure 2"),
        ("F I G U R E 1 2", "Figure 12"),
        ("Fig. 2 |", "Figure 2"),
        ("Figure-2:", "Figure 2"),
        ("Fig. (2).", "Figure 2"),
        ("Figure 2.3:", "Figure 2.3"),
        ("FIG. IV.", "Figure IV"),
        ("Figure S1.", "Figure S1"),
        ("S1 Fig.", "Figure S1"),
        ("Supplementary Figure 1:", "Figure S1"),
        ("Extended Data Fig. 3 |", "Extended Data Figure 3"),
        ("Appendix 2—figure 5.", "Appendix 2—figure 5"),
        ("Scheme 1.", "Scheme 1"),
    ],
)
def test_a_label_is_normalised_and_kept_out_of_the_caption(printed, label):
    (figure,) = figures_in(figure_with(printed, "Growth of the dough."))

    assert figure.label == label
    assert figure.kind == "figure"
    assert figure.caption == "Growth of the dough."


@pytest.mark.parametrize("size", [8, 10])
def test_a_caption_has_all_its_lines_and_no_body_text(size):
    (figure,) = figures_in(figure_with("Figure 1.", "Growth of the dough at three", "degrees of warmth.", size=size))

    assert figure.caption == "Growth of the dough at three degrees of warmth."


def test_a_label_may_stand_on_a_line_of_its_own():
    (figure,) = figures_in(figure_with("FIGURE 1", "", "Growth of the dough."))

    assert figure.caption == "Growth of the dough."


def test_a_caption_may_begin_with_a_panels_letter_and_mention_another_figure():
    (figure,) = figures_in(figure_with("Fig. 1", "a Growth of the dough that is shown in", "Fig. 2 as well"))

    assert figure.caption == "a Growth of the dough that is shown in Fig. 2 as well"


def test_a_hyphen_at_a_lines_end_is_kept_only_in_a_word_that_the_paper_hyphenates():
    lines = ("A stone-ground flour in fermen-", "tation, and another stone-", "ground flour with IL-", "6.")

    (figure,) = figures_in(figure_with("Figure 1.", *lines))

    assert figure.caption == "A stone-ground flour in fermentation, and another stone-ground flour with IL-6."


def test_the_doi_under_a_caption_is_left_out():
    (figure,) = figures_in(figure_with("Fig 1.", "Growth.", "https://doi.org/10.1371/journal.pone.0000001.g001"))

    assert figure.caption == "Growth."


def test_a_caption_set_in_two_columns_is_read_whole():
    def draw(sheet):
        sheet.paragraph(90)
        sheet.plot(PLOT)
        sheet.caption(
            335, "Fig. 1 |", "Growth of the dough at three degrees of", "warmth, as it was measured in the first"
        )
        sheet.text(250, 335, "week of the trial and again in the last.")

    (figure,) = figures_in(draw)

    assert figure.caption.endswith("in the first week of the trial and again in the last.")


def test_a_caption_goes_on_from_one_page_to_the_next():
    def next_page(sheet):
        sheet.caption(90, "Figure 1 (continued)", "Bars show the error.")

    (figure,) = figures_in(figure_with("Figure 1.", "Growth."), next_page)

    assert figure.caption == "Growth. Bars show the error."
    assert figure.page == 1


@pytest.mark.parametrize("opening", ["Table 2 shows that", "Figure 2a and", "Fig. 2).", "Figure 2 (left) shows"])
def test_a_sentence_that_begins_with_a_label_is_no_caption(opening):
    def draw(sheet):
        sheet.plot(PLOT)
        sheet.paragraph(340, opening=opening)

    assert figures_in(draw) == []


def test_a_label_that_ends_a_sentence_at_the_start_of_a_line_is_no_caption():
    def draw(sheet):
        sheet.paragraph(90, lines=2)
        sheet.paragraph(114, opening="Figure 2.")

    assert figures_in(draw) == []


@pytest.mark.parametrize(("heading", "leader"), [("List of Figures", " "), ("Contents", " . . . . . . . . ")])
def test_a_list_of_figures_holds_no_captions(heading, leader):
    def contents(sheet):
        sheet.text(72, 90, heading, size=14)
        sheet.caption(120, "Figure 1.", f"Growth{leader}2")
        sheet.caption(140, "Figure 2.", f"Decay{leader}9")

    figures = figures_in(contents, figure_with("Figure 1.", "Growth"))

    assert [figure.page for figure in figures] == [2]


def test_the_listed_caption_of_a_supplement_in_another_file_is_no_figure():
    def draw(sheet):
        sheet.paragraph(90)
        sheet.caption(180, "S1 Fig.", "Growth of the dough. (TIF)")

    assert figures_in(draw) == []


def test_a_manuscripts_legend_is_given_to_the_figure_on_a_later_page():
    def legends(sheet):
        sheet.paragraph(90)
        sheet.caption(180, "Figure 1.", "Growth of the dough.")

    def plate(sheet):
        sheet.plot(PLOT)
        sheet.caption(335, "Figure 1")

    (figure,) = figures_in(legends, plate)

    assert figure.caption == "Growth of the dough."
    assert figure.page == 2
