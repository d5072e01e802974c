import pytest

from tests.support.figure_pdfs import figures_in


@pytest.mark.parametrize("art", ["plot", "photograph"])
@pytest.mark.parametrize("caption_at", [(200, 345), (200, 170), (72, 190)], ids=["below", "above", "beside"])
def test_a_figures_box_is_its_graphics_wherever_the_caption_is(art, caption_at):
    def draw(sheet):
        sheet.paragraph(90)
        getattr(sheet, art)((200, 180, 500, 330))
        sheet.caption(caption_at[1], "Figure 1.", "Growth.", x=caption_at[0])
        sheet.paragraph(380)

    (figure,) = figures_in(draw)

    assert figure.box == pytest.approx([200, 180, 500, 330], abs=2)


def test_the_box_takes_in_every_panel_and_the_axis_labels():
    def draw(sheet):
        sheet.paragraph(90)
        sheet.plot((72, 180, 250, 300))
        sheet.plot((280, 180, 500, 300))
        sheet.text(150, 312, "Hours")
        sheet.caption(335, "Figure 1.", "Growth.")

    (figure,) = figures_in(draw)

    assert figure.box == pytest.approx([72, 180, 500, 314], abs=2)


def test_figures_in_two_columns_each_get_their_own_graphics():
    def draw(sheet):
        sheet.plot((72, 90, 280, 200))
        sheet.caption(215, "Figure 1.", "Growth.")
        sheet.paragraph(240, width=215, lines=12)
        sheet.plot((310, 90, 520, 300))
        sheet.caption(315, "Figure 2.", "Decay.", x=310)
        sheet.paragraph(340, x=310, width=215)

    first, second = figures_in(draw)

    assert first.box == pytest.approx([72, 90, 280, 200], abs=2)
    assert second.box == pytest.approx([310, 90, 520, 300], abs=2)


@pytest.mark.parametrize("baselines", [(215, 375), (82, 242)], ids=["below", "above"])
def test_figures_over_each_other_each_get_their_own_graphics(baselines):
    def draw(sheet):
        sheet.plot((72, 90, 400, 200))
        sheet.caption(baselines[0], "Figure 1.", "Growth.")
        sheet.plot((72, 250, 400, 360))
        sheet.caption(baselines[1], "Figure 2.", "Decay.")

    first, second = figures_in(draw)

    assert first.box == pytest.approx([72, 90, 400, 200], abs=2)
    assert second.box == pytest.approx([72, 250, 400, 360], abs=2)


def test_a_table_that_is_a_picture_has_a_box_and_no_cells():
    def draw(sheet):
        sheet.caption(170, "Table 1.", "Yields.")
        sheet.photograph((72, 180, 400, 330))

    (table,) = figures_in(draw)

    assert table.box == pytest.approx([72, 180, 400, 330], abs=2)
    assert table.rows == []


def test_a_plot_of_a_hundred_thousand_paths_has_its_box():
    def draw(sheet):
        sheet.plot((72, 180, 472, 430))
        dots = (f"{72 + number % 400} {412 + number // 400} 1 1 re f" for number in range(100_000))
        sheet.page.parent.update_stream(sheet.page.get_contents()[0], "\n".join(dots).encode())
        sheet.caption(450, "Figure 1.", "Every grain.")
        sheet.caption(600, "Table 1.", "Yields.")

    figure, _ = figures_in(draw)

    assert figure.box == pytest.approx([72, 180, 472, 430], abs=2)
