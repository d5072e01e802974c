import pytest

from jarvis_pipeline.references.parsing.identifiers import find_arxiv_id, find_doi


@pytest.mark.parametrize(
    ("printed", "doi"),
    [
        ("doi:10.1234/moss.2019.5.", "10.1234/moss.2019.5"),
        ("(doi:10.1234/s01-2(03)00334-7) 13 Baker", "10.1234/s01-2(03)00334-7"),
        ("https://doi. org/10. 1234/ moss.5", "10.1234/moss.5"),
        ("10.1234/journal. moss.0050312", "10.1234/journal.moss.0050312"),
        ("10.1234/s13594-014- 0177-2", "10.1234/s13594-014-0177-2"),
        ("10.1234/j.1755-5949. 2012.00369. x", "10.1234/j.1755-5949.2012.00369.x"),
        ("doi: 10.1234/ps.1228 (2006).", "10.1234/ps.1228"),
        ("10.1234/ps.1228, 2006.", "10.1234/ps.1228"),
        ("10.1234/ps.1228. PMID: 2827", "10.1234/ps.1228"),
        ("10.1234/ps.1228. Epub 2006 May 3.", "10.1234/ps.1228"),
        ("10.1234/ps.1228 [CrossRef]", "10.1234/ps.1228"),
        ("https://doi.org/10.1234%2Fps.1228", "10.1234/ps.1228"),
        ("https://www.biorxiv.org/content/10.1101/2020.01.02.123456v2.full", "10.1101/2020.01.02.123456"),
        ("J Ecol 10.1234/", None),
        ("J Ecol 10, 1234", None),
    ],
)
def test_a_doi_is_found_without_what_surrounds_it(printed, doi):
    assert find_doi(printed) == doi


@pytest.mark.parametrize(
    ("printed", "arxiv_id"),
    [
        ("arXiv preprint arXiv:1901.01234v2, 2019.", "1901.01234v2"),
        ("arXiv: 1901. 01234 [cs.CL]", "1901.01234"),
        ("CoRR, abs/1901.01234.", "1901.01234"),
        ("https://arxiv.org/pdf/1901.01234.pdf", "1901.01234"),
        ("doi:10.48550/arXiv.1901.01234", "1901.01234"),
        ("Phys. Rev. 12 (1998) [hep-th/ 9801001]", "hep-th/9801001"),
        ("doi:10.1145/1901.01234", None),
        ("J Ecol 2011.1234", None),
    ],
)
def test_an_arxiv_id_is_found_only_where_it_is_named(printed, arxiv_id):
    assert find_arxiv_id(printed) == arxiv_id
