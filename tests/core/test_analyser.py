import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_core.text.analyser import ANALYSER, Analyser, terms
from jarvis_core.text.markdown import heading_text
from jarvis_core.text.strings import squash
from jarvis_query.search.snippets import snippet

FIRST = Analyser(version=1)
LETTERS = "ابتكلمنهويאבגדשת"
MARKS = "\u064e\u064f\u0650\u0651\u0652\u0670\u0640\ufe76\u05b0\u05b8\u05bc\u05c1\u0596"
NAMES = st.sampled_from(["C", "C++", "C#", "F#", "g++", "UNet++", "Ca2+", "CD4+", "a+b", "#tag", "كَتَبَ", "काम", "猫"])
SEPARATORS = st.sampled_from([" ", ", ", "/", "\n", " (", ". "])


@given(st.lists(st.tuples(st.sampled_from(LETTERS + " "), st.text(MARKS, max_size=3))))
def test_vowel_marks_never_change_a_term(letters):
    bare = "".join(letter for letter, _ in letters)
    marked = "".join(letter + marks for letter, marks in letters)
    assert terms(marked) == terms(bare)
    assert ANALYSER.squash(marked) == ANALYSER.squash(bare)


@given(st.text(st.characters(min_codepoint=0x900, max_codepoint=0xEFF) | st.sampled_from("abé 12.-猫")))
def test_other_scripts_are_analysed_as_they_were(text):
    assert terms(text) == FIRST.terms(text)


@given(st.text() | st.text("cC+#\\♯ 1\u0640\ud800"))
def test_any_text_gives_terms_without_signs_and_the_first_version_squashes_as_stored_keys_do(text):
    assert set("".join(terms(text))).isdisjoint("+# ")
    assert FIRST.squash(text) == squash(text)


@given(NAMES, SEPARATORS, NAMES)
def test_a_word_has_the_same_terms_wherever_it_stands_and_its_snippet_marks_it(first, separator, second):
    text = first + separator + second
    assert terms(text) == terms(first) + terms(second)
    assert "**" in snippet(text, terms(second))


@pytest.mark.parametrize(
    ("line", "text"),
    [("In C#", "In C#"), ("In C# ##", "In C#"), ("Plan B #", "Plan B"), ("Plan B##", "Plan B"), ("Ovens#", "Ovens")],
)
def test_a_heading_loses_only_its_closing_signs(line, text):
    assert heading_text(line) == text


@pytest.mark.parametrize(("printed", "typed"), [("Ca^2+ influx", "Ca2+ influx"), ("4 cm^3", "4 cm3"), ("R^2", "R²")])
def test_a_raised_digit_of_a_unit_or_an_ion_is_found_as_it_is_typed(printed, typed):
    assert terms(printed) == terms(typed)


@pytest.mark.parametrize(("printed", "words"), [("10^2", "10 2"), ("moulds^2", "moulds 2"), ("UK^12", "UK 12")])
def test_any_other_raised_number_is_a_word_of_its_own(printed, words):
    assert terms(printed) == terms(words)
