from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.reference_strings import labelled_references, scores
from jarvis_core.model.references import CitedWork
from jarvis_pipeline.references.parsing.parser import MAX_CHARACTERS, clean, parse_reference

TITLE = "Growth of lichens on cold stone walls"
ARTICLES = {
    "Vancouver": f"Baker AB, Miller C. {TITLE}. J Appl Ecol. 2019;12(3):345-56.",
    "APA": f"Baker, A. B., & Miller, C. (2019). {TITLE}. Journal of Ecology, 12(3), 345–356.",
    "Harvard": f"Baker, A.B. and Miller, C. (2019) ‘{TITLE}’, Journal of Ecology, 12(3), pp. 345–356.",
    "Elsevier": f"Baker, A.B., Miller, C., 2019a. {TITLE}. J. Appl. Ecol. 12, 345–356.",
    "MDPI": f"Baker, A.B.; Miller, C. {TITLE}. J. Appl. Ecol. 2019, 12, 345–356. [CrossRef] [PubMed]",
    "Nature": f"Baker, A. B. & Miller, C. {TITLE}. J. Appl. Ecol. 12, 345–356 (2019).",
    "IEEE": f"A. B. Baker and C. Miller, “{TITLE},” Journal of Ecology, vol. 12, no. 3, pp. 345–356, 2019.",
    "Springer": f"Baker AB, Miller C (2019) {TITLE}. J Appl Ecol 12:345–356",
    "Royal Society": f"Baker AB, Miller C. 2019 {TITLE}. J. Appl. Ecol. 12, 345–356.",
    "capitals": f"BAKER, A. B.; MILLER, C. {TITLE}. Journal of Ecology, v. 12, p. 345-356, 2019.",
}
FRAGMENTS = [*" .,;:()[]“”\"'-&", *ARTICLES["APA"].split(), " and ", "et al.", "van ", "10.1000/", "arXiv:", "\ud800"]


@pytest.mark.parametrize("style", ARTICLES)
def test_an_article_is_parsed_in_each_style(style):
    work = parse_reference(ARTICLES[style])
    assert work.authors == ["A. B. Baker", "C. Miller"]
    assert work.first_family_name == "Baker"
    assert work.year == 2019
    assert work.title == TITLE
    assert work.venue in ("J Appl Ecol", "J. Appl. Ecol", "Journal of Ecology")
    assert work.volume == "12"
    assert work.first_page == "345"


def test_a_conference_paper_has_its_proceedings_as_venue():
    proceedings = "Proceedings of the 5th Workshop on Lichens"
    work = parse_reference(f"Ada Baker and Carl van Miller. 2019. {TITLE}. In {proceedings}, pages 34–45, Oslo.")
    assert work.authors == ["Ada Baker", "Carl van Miller"]
    assert work.title == TITLE
    assert work.venue == proceedings


def test_a_style_without_titles_gives_none():
    work = parse_reference("A.B. Baker, C. Miller, Phys. Rev. Lett. 12, 345 (2019)")
    assert work.title is None
    assert work.venue == "Phys. Rev. Lett"
    assert work.volume == "12"


def test_a_book_has_a_title_and_no_venue():
    work = parse_reference("Baker A. The lichens of Norway. 2nd ed. Oxford: Oxford University Press; 2004.")
    assert work.title == "The lichens of Norway"
    assert work.venue is None


def test_the_editors_of_a_chapter_are_not_its_authors():
    work = parse_reference(f"Baker A. {TITLE}. In: Miller C, editor. Lichen biology. Berlin: Springer; 2004. p. 3-9.")
    assert work.authors == ["A. Baker"]
    assert work.title == TITLE


def test_an_organisation_is_an_author():
    work = parse_reference("World Lichen Organization. Global report on stone walls. Geneva: WLO; 2020.")
    assert work.authors == ["World Lichen Organization"]
    assert work.title == "Global report on stone walls"


def test_the_day_a_page_was_read_is_not_its_year():
    work = parse_reference("Lichens of the north. Available online: https://example.org/a (accessed on 3 May 2021).")
    assert work.year is None


def test_a_year_in_the_title_is_not_the_year():
    work = parse_reference("Baker AB. Growth of lichens in Norway, 1990–2005. J Appl Ecol. 2019;12:345-56.")
    assert work.year == 2019
    assert work.title == "Growth of lichens in Norway, 1990–2005"


def test_line_breaks_soft_hyphens_and_ligatures_are_mended():
    work = parse_reference("Baker AB. The ﬁrst growth of li\xad\nchens on\nwalls. J Appl Ecol. 2019;12:345-56.")
    assert work.title == "The first growth of lichens on walls"


def test_a_very_long_author_list_keeps_its_first_author_and_the_title():
    work = parse_reference("Abel Z, " + "Stone K, " * 5000 + ARTICLES["Vancouver"])
    assert work.first_family_name == "Abel"
    assert work.title == TITLE


def test_the_text_that_is_parsed_has_a_bounded_length():
    assert len(clean("word " * 1_000_000)) <= MAX_CHARACTERS + 1


def test_an_empty_text_gives_an_empty_record():
    assert parse_reference(" \n") == CitedWork()


def test_threads_get_the_same_results():
    texts = list(ARTICLES.values()) * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parse_reference, texts)) == [parse_reference(text) for text in texts]


@settings(max_examples=200)
@given(st.one_of(st.text(), st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join)))
def test_any_text_gives_a_record_that_invents_nothing(text):
    work = parse_reference(text)
    assert (work.title or "") in clean(text)
    assert str(work.year or "") in clean(text)
    assert "" not in (work.title, work.venue, work.volume, work.first_page, *work.authors)
    assert bool(work.authors) == bool(work.first_family_name)


def test_the_labelled_test_references_stay_above_the_floor(corpus, monkeypatch):
    monkeypatch.setenv("JARVIS_TEST_DATA", str(corpus.parent))
    by_field = scores(labelled_references("test"))
    assert by_field["title"].f1 >= 0.85
    assert by_field["year"].f1 >= 0.98
    assert by_field["first_family_name"].f1 >= 0.96
    assert by_field["venue"].f1 >= 0.84
