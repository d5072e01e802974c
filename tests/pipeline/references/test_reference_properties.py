"""What holds of any paper, and the floors that real papers must reach."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.references import count_paper, scores
from benchmarks.structured import labelled_papers
from jarvis_core.text.strings import one_line
from tests.support.typesetting import Typesetter, references, texts_of

SCRAPS = [
    "References",
    "[1]",
    "[2–",
    "2.",
    "(3)",
    "^{4}",
    "^{-}",
    "Abbott, A.",
    "(1950a,b).",
    "et al.",
    "-\n",
    "\n",
    "x",
]


@settings(max_examples=15)
@given(
    count=st.integers(3, 20),
    columns=st.integers(1, 3),
    bottom=st.integers(250, 740),
    form=st.sampled_from(["[{}]", "{}.", "({})", None]),
)
def test_a_list_comes_back_as_it_was_set(count, columns, bottom, form):
    setter = Typesetter(columns=columns, bottom=bottom)
    setter.heading("References")
    if form:
        setter.numbered(references(count), form)
    else:
        setter.unnumbered(references(count))

    assert texts_of(setter.read()) == references(count)


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(SCRAPS), max_size=12).map(" ".join), min_size=2, max_size=2))
def test_garbled_text_gives_only_clean_entries_in_order(scraps):
    setter = Typesetter()
    setter.paragraph(scraps[0])
    setter.heading("References")
    setter.numbered([*references(3), scraps[1]])

    entries = setter.read()

    texts = texts_of(entries) + [mention.text for entry in entries for mention in entry.mentions]
    assert [entry.position for entry in entries] == list(range(1, len(entries) + 1))
    assert all(texts)
    assert texts == [one_line(text) for text in texts]


def test_real_papers_reach_the_floors(corpus, monkeypatch):
    monkeypatch.setenv("JARVIS_TEST_DATA", str(corpus.parent))

    reached = scores(sum(map(count_paper, labelled_papers("Tuned on")[::2]), Counter()))

    assert reached["Reference entries split, F1"] >= 0.97
    assert reached["Entries with the right title and year"] >= 0.92
    assert reached["In-text citations tied to their entry"] >= 0.95
    assert reached["Citing sentences that the markup confirms"] >= 0.9
