from benchmarks.figures import score
from benchmarks.structured import labelled_papers


def test_captions_and_numeric_rows_agree_with_the_publishers_markup(corpus):
    result = score(labelled_papers("Tuned on"))

    assert result.caption_f1 >= 0.97
    assert result.row_share >= 0.97
