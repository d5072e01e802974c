"""The work of a check grows with the draft, and no faster. It is counted, and never timed."""

from unittest import mock

import pytest

from jarvis_query import Library
from jarvis_query.evidence import wording
from jarvis_query.evidence.keys import CITATION, prose_of
from jarvis_query.evidence.sentences import cited_sentences
from tests.support.counting import lines_run


def sentences_of(text, *, latex=False):
    return cited_sentences(prose_of(text, latex=latex), CITATION)


@pytest.mark.parametrize("sentence", ["It is so [@key]. ", 'They say "it is so". '])
def test_four_times_the_sentences_take_about_four_times_the_work(sentence):
    few = lines_run(lambda: sentences_of(sentence * 100))
    many = lines_run(lambda: sentences_of(sentence * 400))
    assert many < 5 * few


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("It takes\n```\n" + "x = 1\n" * 1000 + "```\n9 days [@key].", False),
        ("It takes `" + "x = 1 " * 1000 + "` 9 days [@key].", False),
        ("It takes\n" + "% a remark\n" * 1000 + r"9 days \cite{key}.", True),
    ],
    ids=["code", "inline code", "comments"],
)
def test_blanked_text_adds_nothing_to_the_sentence_that_is_checked(text, latex):
    (sentence,) = sentences_of(text, latex=latex)
    assert sentence.claim.endswith("9 days.")
    assert len(sentence.claim) < 20


@pytest.mark.parametrize(
    ("filler", "latex"),
    [
        (" ", False),
        ("<!--", False),
        ("«", False),
        (".[@the_rather_long_key_of_a_paper_2020]x", False),
        ("% a\n", True),
        ("~", True),
        (r"\begin{comment}", True),
        (r"\ref[", True),
    ],
)
def test_a_sentence_after_a_megabyte_of_repeats_is_found(filler, latex):
    """A regular expression's steps cannot be counted, but one that starts over at each repeat never gets here."""
    text = f"Before [@key]\n{filler * (2**20 // len(filler))} after.\n\nIt is so [@key]."
    assert sentences_of(text, latex=latex)[-1].claim == "It is so."


def test_a_sentence_beside_a_code_block_of_a_megabyte_is_found():
    (sentence,) = sentences_of("It is so [@key].\n```\n" + "x = 1\n" * (2**20 // 6) + "```\n")
    assert sentence.claim == "It is so."


def test_a_paper_is_split_into_words_once_for_all_its_quotations():
    paper = "Otters hold hands while they sleep."
    with mock.patch.object(wording, "fold_vowels", wraps=wording.fold_vowels) as fold:
        prepared = wording.Wording(paper)
        assert prepared.has("hold hands")
        assert prepared.has("they sleep")
    assert fold.call_args_list.count(mock.call(paper)) == 1


def test_a_sentence_with_endless_braces_does_not_stop_the_check(bakery):
    text = "{" * 2000 + r" It is so \cite{one}." + "\n\n" + r"And so \cite{two}."
    checked = Library(bakery.home).check(text, latex=True)
    assert [sentence.keys for sentence in checked] == [["one"], ["two"]]
