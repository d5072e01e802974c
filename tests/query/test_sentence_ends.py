import re

from jarvis_query.evidence.sentences import cited_sentences


def test_a_footnote_mark_after_a_full_stop_ends_the_sentence():
    text = "We counted 12 otters.[^1][^count] They eat trout [@berg]. They sleep.[^2] [@lund]"
    claims = [sentence.claim for sentence in cited_sentences(text, re.compile(r"\[@\w+\]"))]
    assert claims == ["They eat trout.", "They sleep.[^2]"]
