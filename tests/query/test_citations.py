import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_query.evidence.citations import Passage, check_answer, resolved, settled

TEXTS = {
    "P1": "Of 1,250 mice, 15.3% died (_p_ < 0 _._ 05). The effect was insigniﬁcant "
    "in the con-\ntrol group12. r = −0.4.",
    "P2": "Three doses were given. It rose by 42 points. That’s all we saw.",
}
PASSAGES = {
    name: Passage(id=name, doc_id="", title="", source="", page=7, section=None, text=it, link="", year=2021)
    for name, it in TEXTS.items()
}


@pytest.mark.parametrize(
    ("answer", "missing"),
    [
        ("In all, 1250 mice were used and 15.30% died [P1].", []),
        ("It was “insignificant in the control group” at p < .05. [P1]", []),
        ('They say "the effect was … in the control" [P1].', []),
        ("Lee et al. (2021) gave 3 doses of BRCA1 on page 7 [P2].", []),
        ("1. It rose 42 points [P2].\n2. Then 15.3% died [P1].", []),
        ("Here is what I could learn about that. It rose by 42 [P2].", []),
        ("Of 1,250 mice it rose 42 [P1, P2].", []),
        ("The correlation was -0.4 [P1].", []),
        ("The mice's and rats' deaths came to 15.3% [P1].", []),
        ("Only 15% died [P1].", []),
        ("Some 99 were seen. It rose by 42 [P2].", ["99"]),
        ("Only 5.3% died [P1].", ["5.3"]),
        ("Only 16% died [P1].", ["16"]),
        ("It rose 42 points [P1].", ["42"]),
        ("It rose by -42 [P2].", ["-42"]),
        ("Lee et al. saw 43, e.g. In mice. [P2]", ["43"]),
        ("It was “significant in the control group” [P1].", ["“significant in the control group”"]),
        ("They wrote 'no doses were given' [P2].", ["“no doses were given”"]),
        ("“Ten doses were given. It rose by 42 points.” [P2]", ["“Ten doses were given. It rose by 42 points.”"]),
        ("> Nine doses were given\n\n[P2]", ["“Nine doses were given”"]),
    ],
)
def test_a_citation_is_verified_only_if_its_sentences_quotations_and_numbers_are_there(answer, missing):
    checked = check_answer(answer, PASSAGES)
    assert [words for citation in checked.citations for words in citation.missing] == missing
    assert {citation.verified for citation in checked.citations} == {not missing}
    assert ("?]" in checked.text) == bool(missing)


def test_unknown_ids_are_dropped_and_only_the_wrong_sentence_is_marked():
    answer = "It rose 42 [P2, P9]. It rose 44 [p2]. See [12] and this [P7].\n\nOf 1,250 mice it rose 42 [P1-P2]."
    checked = check_answer(answer, PASSAGES)
    assert checked.text == "It rose 42 [P2]. It rose 44 [P2?]. See [12] and this.\n\nOf 1,250 mice it rose 42 [P1][P2]."
    assert checked.dropped == ["P9", "P7"]
    assert [(citation.id, citation.verified) for citation in checked.citations] == [("P2", False), ("P1", True)]


@given(
    st.lists(st.sampled_from(["[P1]", " [P9]", "[P1, P8]", "[", "]", " ", "word", ".", "\n", "P2", "“"])).map("".join)
)
def test_what_has_been_streamed_is_never_taken_back(answer):
    final = resolved(answer, PASSAGES).strip()
    assert all(final.startswith(settled(answer[:end], PASSAGES)) for end in range(len(answer) + 1))
