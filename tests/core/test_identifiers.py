import pytest

from jarvis_core.model.identifiers import canonical, canonical_or_pmid, doi_in_url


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


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("PMID: 29106400", "pmid:29106400"),
        ("https://pubmed.ncbi.nlm.nih.gov/29106400/?utm_source=Other", "pmid:29106400"),
        ("www.ncbi.nlm.nih.gov/pubmed/29106400", "pmid:29106400"),
        ("PMCID: PMC5442267", "pmc5442267"),
        ("https://pmc.ncbi.nlm.nih.gov/articles/PMC5442267/pdf/main.pdf", "pmc5442267"),
        ("https://europepmc.org/article/PMC/PMC5442267", "pmc5442267"),
        ("2019", None),
        ("PMID: twelve", None),
    ],
)
def test_pubmeds_ids_are_read_as_people_paste_them(typed, expected):
    assert canonical(typed) == expected


@pytest.mark.parametrize(
    ("pasted", "identifier"),
    [
        ("https://doi.org/10.5555/ab.1?utm_source=mail", "10.5555/ab.1"),
        ("https://doi.org/10.5555/ab.1/#abstract", "10.5555/ab.1"),
        ("DOI: https://doi.org/10.5555/ab.1", "10.5555/ab.1"),
        ("<https://doi.org/10.5555/ab.1>", "10.5555/ab.1"),
        ("10.5555/ab.1\u200b", "10.5555/ab.1"),
        ("10.1002/(sici)1097-4636<1::aid-jbm1>3.0.co;2-#", "10.1002/(sici)1097-4636<1::aid-jbm1>3.0.co;2-#"),
        ("PMID: 40004.", "pmid:40004"),
        ("arXiv:2612.00001v1 [cs.LG]", "2612.00001"),
    ],
)
def test_what_comes_along_with_a_pasted_identifier_is_dropped(pasted, identifier):
    assert canonical_or_pmid(pasted) == identifier


def test_the_number_that_oxford_puts_after_a_doi_is_no_part_of_it():
    assert doi_in_url("https://academic.example/nar/article/doi/10.1093/nar/gkaf123/8012345") == "10.1093/nar/gkaf123"
