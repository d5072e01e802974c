"""Finding a reference list and splitting it into entries."""

import pytest

from tests.support.pdfs import FILLER
from tests.support.typesetting import Typesetter, reference, references, texts_of


def paper(heading="References", **layout):
    setter = Typesetter(**layout)
    setter.paragraph(FILLER * 2)
    if heading:
        setter.heading(heading)
    return setter


@pytest.mark.parametrize("form", ["[{}]", "{}.", "{}", "({})", "{})", "^{{{}}}"])
def test_a_numbered_list_is_split_at_its_numbers(form):
    setter = paper()
    setter.numbered(references(12), form)

    assert texts_of(setter.read()) == references(12)


def test_an_entry_has_its_place_its_page_and_its_parts():
    setter = paper()
    setter.numbered(references(2))
    setter.new_page()
    setter.numbered([reference(2)], start=3)

    entry = setter.read()[2]

    assert entry.position == 3
    assert entry.page == 2
    assert entry.first_family_name == "Castro"
    assert entry.year == 1952


def test_a_line_that_begins_with_the_next_number_opens_no_entry():
    first = "Abbott, A. (1950). Moss on slate. Roof Ecology, part\n2. Leeds University Press."
    setter = paper()
    setter.numbered([first, reference(1), reference(2)], "{}.")

    assert texts_of(setter.read()) == [first.replace("\n", " "), reference(1), reference(2)]


def test_a_list_goes_on_after_a_missing_number():
    setter = paper()
    setter.numbered(references(3))
    setter.numbered(references(6)[4:], start=5)

    assert texts_of(setter.read()) == references(3) + references(6)[4:]


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize(
    "layout",
    [{"rest": 12}, {"rest": 0, "after": 5}, {"first": 12, "rest": 0}, {"rest": 0}],
    ids=["hanging", "spaced", "first line indented", "plain"],
)
def test_an_unnumbered_list_is_split_across_columns_and_pages(layout, columns):
    setter = paper(columns=columns, bottom=400)
    setter.unnumbered(references(30), **layout)

    assert texts_of(setter.read()) == references(30)


@pytest.mark.parametrize("columns", [2, 3])
def test_columns_are_read_downwards_though_drawn_across(columns):
    setter = paper(columns=columns, bottom=400)
    setter.numbered(references(20))

    assert texts_of(setter.read(row_by_row=True)) == references(20)


@pytest.mark.parametrize("columns", [2, 3])
def test_a_list_below_both_columns_of_the_text_is_read_after_them(columns):
    setter = Typesetter(columns=2, bottom=200)
    setter.paragraph(FILLER * 5)
    setter.new_section(columns=columns, top=250)
    setter.bottom = 400
    setter.heading("References")
    setter.unnumbered(references(6))

    assert texts_of(setter.read()) == references(6)


def test_a_centred_ornament_close_below_the_columns_does_not_join_them():
    setter = paper(columns=2, bottom=300)
    setter.numbered(references(7))
    setter.place(270, 318, "**********", size=18)

    assert texts_of(setter.read()) == references(7)


def test_a_url_that_runs_into_the_next_column_does_not_join_them():
    texts = [reference(0) + " https://example.org/" + "long/" * 10 + "page.html", *references(7)[1:]]
    setter = paper(columns=2, bottom=320)
    setter.numbered(texts)

    assert texts_of(setter.read()) == texts


@pytest.mark.parametrize("style", ["numbered", "unnumbered"])
def test_running_heads_and_footers_stay_out_of_entries(style):
    setter = paper(bottom=260)
    getattr(setter, style)(references(25))
    for number, placed in enumerate(setter.pages, 1):
        placed.append((60, 50, "Thorne, E. (2020). Moss on Roofs", 9, False))
        placed.append((290, 800, str(number + 364), 9, False))

    assert texts_of(setter.read()) == references(25)


@pytest.mark.parametrize("style", ["numbered", "unnumbered"])
@pytest.mark.parametrize("aside", ["Figure 3. Moss cover in 2019, by roof.", "© 2020 The Authors. Open to all."])
def test_an_entry_goes_on_after_a_caption_or_a_notice(style, aside):
    setter = paper(bottom=200)
    getattr(setter, style)(references(8))
    setter.pages[0].append((60, 500, aside, 9, False))

    assert texts_of(setter.read()) == references(8)


@pytest.mark.parametrize(
    "heading",
    ["Literature Cited", "Notes and references", "7. BIBLIOGRAPHY", "R E F E R E N C E S", "Références", "Works Cited"],
)
def test_other_headings_open_a_list(heading):
    setter = paper(heading)
    setter.unnumbered(references(3))

    assert texts_of(setter.read()) == references(3)


@pytest.mark.parametrize("style", ["numbered", "unnumbered"])
def test_a_list_needs_no_heading(style):
    setter = paper(None)
    getattr(setter, style)(references(8))

    assert texts_of(setter.read()) == references(8)


@pytest.mark.parametrize("style", ["numbered", "unnumbered"])
@pytest.mark.parametrize("heading", ["Appendix A", "A Proof of the Theorem"])
def test_a_list_ends_before_an_appendix(style, heading):
    setter = paper()
    getattr(setter, style)(references(5))
    setter.heading(heading)
    setter.paragraph("The roofs were visited in 2019. " + FILLER * 2, size=9)

    assert texts_of(setter.read()) == references(5)


@pytest.mark.parametrize("heading", ["Methods references", None])
def test_a_second_list_counts_on_from_the_first(heading):
    setter = paper()
    setter.numbered(references(4), "{}.")
    setter.heading("Methods")
    setter.paragraph("Slates were weighed^{5}. " + FILLER * 4)
    if heading:
        setter.heading(heading)
    setter.numbered(references(7)[4:], "{}.", start=5)

    entries = setter.read()

    assert texts_of(entries) == references(7)
    assert entries[4].mentions[0].text == "Slates were weighed [5]."


@pytest.mark.parametrize("rule", ["———", ""], ids=["typed", "drawn"])
def test_a_rule_stands_for_the_authors_before(rule):
    setter = paper()
    setter.unnumbered(references(3))
    setter.unnumbered([f"{rule}. 1999. Moss again. Roof Ecology 4: 1–9."], first=0 if rule else 27)
    setter.unnumbered(references(6)[3:])

    entry = setter.read()[3]

    assert entry.first_family_name == "Castro"
    assert entry.year == 1999


def test_a_paper_without_a_list_has_no_entries():
    setter = paper("Procedure")
    setter.numbered(["Weigh the slate.", "Dry it, as was usual in 1990.", "Weigh it again."], "{}.")

    assert setter.read() == []


def test_a_tables_column_of_citations_is_no_list():
    setter = paper("References")
    setter.unnumbered(["Abbott et al. (1950)", "Baker and Young (1951)", "Castro (1952)", "Evans et al. (1954)"])

    assert setter.read() == []
