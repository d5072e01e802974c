import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_query.evidence.overlap import rank_statements
from jarvis_query.evidence.statements import split_statements

PAGE = """## Results
Mice slept 8.5 hours (Fig. 2), as Lee et al. Found.^3 Rats slept
for 11 hours.

Table 1. Sleep by diet

| | Mice | | Rats | |
|---|---|---|---|---|
| | Day | Night | Day | Night |
| Fed | | | | |
| Young | 5 | 3.5 | 7 | 4 |
| Old | 6 | 2 | 1,250 | 1 |
"""


def test_sentences_and_rows_are_statements_and_headings_and_header_rows_are_not():
    assert [statement.readable for statement in split_statements(PAGE)] == [
        "Mice slept 8.5 hours (Fig. 2), as Lee et al. Found.^3",
        "Rats slept for 11 hours.",
        "Table 1. Sleep by diet",
        "Fed",
        "Fed, Young; Mice Day: 5; Mice Night: 3.5; Rats Day: 7; Rats Night: 4",
        "Fed, Old; Mice Day: 6; Mice Night: 2; Rats Day: 1,250; Rats Night: 1",
    ]


def test_a_row_knows_its_caption():
    assert split_statements(PAGE)[-1].caption == "Table 1. Sleep by diet"


@given(st.lists(st.sampled_from(["|", "---", "\n", " ", "# ", "Word", "3", ". ", "- ", "\r"])).map("".join))
def test_a_statement_is_what_lies_between_its_offsets(text):
    assert all(text[found.start : found.end] == found.text for found in split_statements(text))


@pytest.mark.parametrize(
    ("text", "start"),
    [("How long have rats slept?", "Rats slept"), ("8.50", "Mice slept"), ("1250", "| Old"), ("young mice", "| Young")],
)
def test_statements_are_ranked_by_shared_words_and_whole_numbers(text, start):
    best = rank_statements(split_statements(PAGE), text)[0]
    assert best.statement.text.startswith(start)
