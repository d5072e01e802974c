import pytest

from jarvis_core.model.identifiers import canonical


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("https://doi.org/10.7554/eLife.00353.", "10.7554/elife.00353"),
        ("doi: 10.1016/S0140-6736(20)30183-5)", "10.1016/s0140-6736(20)30183-5"),
        ("http://dx.doi.org/10.1002%2Fece3.71422", "10.1002/ece3.71422"),
        ("https://www.medrxiv.org/content/10.64898/2026.07.13.738145v2.full.pdf", "10.64898/2026.07.13.738145"),
        ("arXiv:1706.03762v5", "1706.03762"),
        ("https://arxiv.org/pdf/quant-ph/0201082v1.pdf", "quant-ph/0201082"),
        ("math.GT/0309136", "math/0309136"),
        ("10.48550/arXiv.1706.03762", "1706.03762"),
        ("3.14159", None),
        ("1999.12345", None),
    ],
)
def test_one_spelling_for_each_identifier(typed, expected):
    assert canonical(typed) == expected
