"""Tying each in-text citation to its entry, with its sentence."""

import pytest

from tests.support.pdfs import FILLER
from tests.support.typesetting import Typesetter, references

BY_AUTHOR = [
    "Abbott, A. (2010a). Moss on slate. Roof Ecology, 1, 1–9.",
    "Abbott, A. (2010b). Moss on tile. Roof Ecology, 2, 1–9.",
    "Baker, B. (2011). Lichen on slate. Roof Ecology, 3, 1–9.",
    "Baker, B. and Castro, C. (2011). Lichen on tile. Roof Ecology, 4, 1–9.",
    "Baker, B., Evans, E. and Huang, H. (2011). Ferns on slate. Roof Ecology, 5, 1–9.",
    "Baker, B. (2014). Ferns on tile. Roof Ecology, 6, 1–9.",
    "van der Müller, M. (2012). Algae on slate. Roof Ecology, 7, 1–9.",
    "World Health Organization (2013). Damp houses. Geneva: WHO Press.",
]


def read(body, unnumbered=None):
    setter = Typesetter()
    setter.paragraph(f"{FILLER}{body} {FILLER}")
    setter.heading("References")
    if unnumbered:
        setter.unnumbered(unnumbered)
    else:
        setter.numbered(references(14))
    return setter.read()


def cited(entries):
    return [entry.position for entry in entries if entry.mentions]


@pytest.mark.parametrize(
    ("mark", "positions"),
    [
        (" [3]", [3]),
        (" [1, 4–6]", [1, 4, 5, 6]),
        (" [2]–[4]", [2, 3, 4]),
        (" [2], [9]", [2, 9]),
        (" [11–3]", [11, 12, 13]),
        (" [3, p. 12]", [3]),
        (" (3)", [3]),
        (" (2, 5-7)", [2, 5, 6, 7]),
        ("^{3}", [3]),
        ("^{1,4–6}", [1, 4, 5, 6]),
        ("^{1},^{4}", [1, 4]),
        (" in 2010^{7}", [7]),
        (" (ref. 8)", [8]),
    ],
)
def test_numbers_ranges_and_lists_are_tied_to_their_entries(mark, positions):
    assert cited(read(f"Moss holds water{mark}.")) == positions


@pytest.mark.parametrize(
    "body",
    [
        "We counted 10^{6} spores.",
        "The roof measured 40 m^{2} in all.",
        "It grew by 3 mg l^{-1} a day.",
        "The fit had an R^{2} of one half.",
        "We traced ^{13}C in the moss.",
        "The share lies in [0, 1] always.",
        "It follows from Eq. (3) at once.",
        "The roofs were old (120).",
    ],
)
def test_exponents_units_and_other_numbers_are_not_citations(body):
    assert cited(read(body)) == []


def test_affiliation_marks_are_not_citations():
    setter = Typesetter()
    setter.paragraph("Edda Thorne^{1,2}, Jon Ebbe^{3} and Mara Quill^{1}")
    setter.paragraph("^{1}Institute of Roofs, Leeds. ^{2}School of Botany, York.", size=8)
    setter.paragraph("Moss holds water^{5}.")
    setter.heading("References")
    setter.numbered(references(6))

    assert cited(setter.read()) == [5]


def test_a_raised_citation_is_put_in_brackets_and_an_exponent_after_a_caret():
    entries = read("A roof holds 10^{6} spores.^{12} Few of them grow.")

    assert entries[11].mentions[0].text == "A roof holds 10^6 spores. [12]"


def test_in_a_paper_that_cites_in_brackets_other_styles_do_not_count():
    assert cited(read("Moss [1] and lichen [2, 3] grow on a few roofs (7), by our count^{9}.")) == [1, 2, 3]


def test_abbreviations_and_initials_do_not_end_the_sentence():
    sentence = "As Baker et al. [2] saw, e.g. in Fig. 3, B. argenteum grows 0.5 cm a year (cf. No. 4)."

    assert read(sentence)[1].mentions[0].text == sentence


def test_a_sentence_that_cites_an_entry_twice_is_one_mention():
    assert len(read("Moss [2] and lichen [2] hold water.")[1].mentions) == 1


def test_a_sentence_goes_on_past_a_footnote_and_a_caption_to_the_next_page():
    setter = Typesetter()
    setter.paragraph(FILLER + "\nMoss holds water through the winter [1], and in the spring it lets the")
    setter.place(60, 700, "Funded by the Guild of Slaters.", size=8)
    setter.new_page()
    setter.paragraph("Figure 1. A roof.", size=8, after=30)
    setter.paragraph("frost split the slates below it [2]. " + FILLER)
    setter.heading("References")
    setter.numbered(references(3))

    first, second, _ = setter.read()

    assert first.mentions[0].text == (
        "Moss holds water through the winter [1], and in the spring it lets the frost split the slates below it [2]."
    )
    assert first.mentions[0].page == 1
    assert second.mentions[0].page == 2


@pytest.mark.parametrize(
    ("body", "positions"),
    [
        ("Moss holds water (Baker, 2011).", [3]),
        ("Moss holds water (Baker & Castro 2011).", [4]),
        ("Moss holds water (see Baker et al., 2011, p. 4).", [5]),
        ("Recently, Baker and Castro (2011) weighed moss.", [4]),
        ("Baker et al.’s (2011) moss was wet.", [5]),
        ("Moss holds water (Abbott 2010b).", [2]),
        ("Moss holds water (Abbott, 2010a,b).", [1, 2]),
        ("Moss holds water (Baker 2011, 2014; Abbott 2010a).", [1, 3, 6]),
        ("Moss holds water [van der Muller, 2012].", [7]),
        ("Damp harms health (WHO, 2013).", [8]),
        ("Damp harms health (World Health Organization, 2013).", [8]),
        ("Baker left in 2011, and Young (2011) took over.", []),
    ],
)
def test_authors_and_years_are_tied_to_their_entries(body, positions):
    assert cited(read(body, BY_AUTHOR)) == positions


def test_alphabetic_keys_are_tied_to_their_entries():
    keys = ["[Abb50]", "[BMY^{+}51]", "[Cas52]", "[Die53]"]
    entries = read(
        "Moss holds water [Abb50, BMY^{+}51], as is known [Die53, Theorem 2].",
        [f"{key} {text}" for key, text in zip(keys, references(4), strict=True)],
    )

    assert [entry.text for entry in entries] == references(4)
    assert cited(entries) == [1, 2, 4]


def test_each_chapter_cites_its_own_list():
    setter = Typesetter()
    for sentence in ("Moss holds water [1].", "Lichen holds less [2]."):
        setter.paragraph(sentence)
        setter.heading("References")
        setter.numbered(references(3))
        setter.y += 20

    assert cited(setter.read()) == [1, 5]
