import pytest

from jarvis_core.model.references import Mention
from jarvis_core.snapshot.structure import Reference
from jarvis_web.reader.markers import find_markers, printed_numbers


def reference(position, *sentences, author="Marie Curie", year=1903, text=None):
    text = text or f"{author.split()[-1]} A. ({year}) A title."
    mentions = [Mention(1, sentence) for sentence in sentences]
    return Reference(position, 9, text, [author], year, "A title", None, None, None, mentions)


def marked(references):
    return {marker.text: marker.positions for marker in find_markers(references)}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Moss [1] and lichen [2–4] hold water.", {"1": [1], "2–4": [2, 3, 4]}),
        ("Moss holds water [1]–[4].", {"1]–[4": [1, 2, 3, 4]}),
        ("Moss (1, 2) holds 3 litres (see 3 and 4).", {"1, 2": [1, 2], "3 and 4": [3, 4]}),
        ("By equation (2), moss [1, 2, p. 7] holds water, as in refs. 3,4.", {"1, 2": [1, 2], "3,4": [3, 4]}),
    ],
)
def test_a_numbered_citation_stands_for_each_reference_in_it(sentence, expected):
    assert marked([reference(position, sentence) for position in range(1, 5)]) == expected


def test_a_marker_comes_with_the_words_around_it():
    [marker] = find_markers([reference(1, "Moss [1] holds water.")])
    assert marker.before == "Moss ["
    assert marker.after == "] holds water."


def test_a_second_list_counts_from_one_again():
    sentences = ["Moss [1].", "Lichen [2].", "Ferns [1, 2].", "Ferns [1, 2].", "Algae [3]."]
    references = [reference(position, sentence) for position, sentence in enumerate(sentences, 1)]
    assert printed_numbers(references) == {1: 1, 2: 2, 3: 1, 4: 2, 5: 3}
    assert marked(references)["1, 2"] == [3, 4]


def test_each_author_and_year_is_a_citation_of_its_own():
    sentence = "In 1903, as Nguyễn’s (1911) work showed (2), it glows (Bohr and Curie 1903; Curie 1898, 1903)."
    references = [
        reference(1, sentence, author="Niels Bohr"),
        reference(2, sentence, year=1898),
        reference(3, sentence),
        reference(4, sentence, author="Lan Nguyen", year=1911),
    ]
    assert marked(references) == {"Nguyễn’s (1911": [4], "Bohr and Curie 1903": [1], "Curie 1898": [2], "1903": [3]}
    assert printed_numbers(references) == {}


def test_a_letter_tells_two_works_of_one_year_apart():
    sentence = "It glows (Curie, 1903a) and warms (Curie, 1903b)."
    references = [reference(1, sentence, text="Curie M. 1903a. Glow."), reference(2, sentence, text="Curie M. 1903b.")]
    assert marked(references) == {"Curie, 1903a": [1], "Curie, 1903b": [2]}


def test_a_key_is_matched_by_its_initial_and_year():
    sentence = "It glows [Cur03, BR03]."
    references = [reference(1, sentence, author="Niels Bohr"), reference(2, sentence)]
    assert marked(references) == {"Cur03": [2], "BR03": [1]}
