"""Reading a paper's abstract and where it appeared."""

import pytest

from jarvis_pipeline.convert.formats import html, pdf
from jarvis_pipeline.convert.metadata.citation_lines import parse_citation
from jarvis_pipeline.convert.metadata.publication import Publication
from tests.support.pdfs import FILLER, write_pdf

TITLE = "Toll Roads and Market Towns in the Uplands"
SUMMARY = (
    "We follow the tolls of forty upland roads over two centuries, and find that a new gate moved the nearest market "
    "within a decade. The effect was strongest where no river offered another way, and it faded once the railway came "
    "to the valleys and took the heavy goods."
)


@pytest.fixture
def record_of(tmp_path):
    def read(pages, **options):
        path = write_pdf(tmp_path / "paper.pdf", pages, **{"title": TITLE, "byline": "Ada Marwick"} | options)
        return pdf.read(path.read_bytes(), (), lambda step: None).metadata[0]

    return read


def fields_of(metadata):
    return {pair.key: pair.value for pair in metadata.bibliography}


def paragraphs(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


@pytest.mark.parametrize(
    ("line", "journal", "volume", "number", "pages", "year"),
    [
        ("Smith J, et al. BMJ Open 2019;9:e025123. doi:10.1136/x", "BMJ Open", "9", None, "e025123", 2019),
        ("Ann Rehabil Med 2016;40(3):1237-43", "Ann Rehabil Med", "40", "3", "1237-1243", 2016),
        ("34–46 Nucleic Acids Research, 2015, Vol. 43, No. 7", "Nucleic Acids Research", "43", "7", "34-46", 2015),
        ("Clinical Epidemiology 2015:10 1234–1245", "Clinical Epidemiology", "10", None, "1234-1245", 2015),
        ("Medicine (2017) 96:45(e8234)", "Medicine", "96", "45", "e8234", 2017),
        ("Acta Cryst. (2011). E67, o12–o13", "Acta Cryst.", "E67", None, "o12-o13", 2011),
        ("Heliyon 6 (2020) e03456", "Heliyon", "6", None, "e03456", 2020),
        ("Phys. Rev. Lett. 116, 061102 (2016)", "Phys. Rev. Lett.", "116", None, "061102", 2016),
        ("PNAS | March 3, 2015 | vol. 112 | no. 9 | 2345–2350", "PNAS", "112", "9", "2345-2350", 2015),
        ("2015; 12(3): 123-130. doi: 10.7150/ijms.1234", None, "12", "3", "123-130", 2015),
    ],
)
def test_a_citation_line_gives_its_journal_and_numbers(line, journal, volume, number, pages, year):
    assert parse_citation(line) == Publication(journal=journal, volume=volume, number=number, pages=pages, year=year)


@pytest.mark.parametrize(
    "line",
    [
        "Tel. 12: 3456",
        "Received 12:30, 2019",
        "the mixture was diluted 1:100",
        "JOURNAL OF LATEX CLASS FILES, VOL. 14, NO. 8, AUGUST 2015",
    ],
)
def test_other_numbers_are_no_citation(line):
    assert parse_citation(line) is None


def test_a_running_head_gives_the_journal_volume_issue_pages_and_year(record_of):
    record = record_of([FILLER, FILLER, FILLER], head="Upland History Review 2014;26(1):147-149")
    expected = {
        "type": "article",
        "journal": "Upland History Review",
        "volume": "26",
        "number": "1",
        "pages": "147-149",
    }
    assert fields_of(record) == expected
    assert record.year == 2014


def test_a_masthead_names_the_journal_above_its_volume(record_of):
    masthead = (
        "<p>A Publisher<br>Advances in Canal History<br>Volume 2016, Article ID 4104595, 9 pages<br>doi:10.1234/4</p>"
    )
    record = record_of([masthead + paragraphs(FILLER)])
    assert fields_of(record) == {
        "type": "article",
        "journal": "Advances in Canal History",
        "volume": "2016",
        "pages": "4104595",
    }


def test_a_cited_work_is_not_the_papers_venue(record_of):
    record = record_of([paragraphs(FILLER, "References", "Bohr N, Wheeler J. Phys Rev 1939;56(5):426-450.")])
    assert record.bibliography == []


def test_a_conference_paper_has_its_proceedings(record_of):
    record = record_of([FILLER], head="Proceedings of the 9th Workshop on Roads, pages 12-19")
    expected = {"type": "inproceedings", "booktitle": "Proceedings of the 9th Workshop on Roads", "pages": "12-19"}
    assert fields_of(record) == expected


def test_a_preprint_in_a_journals_template_has_no_venue(record_of):
    record = record_of([FILLER] * 3, head="Canal Letters, Vol. 1, No. 1", stamp="arXiv:2101.00001v1  4 Jan 2021")
    assert fields_of(record) == {"type": "misc"}


@pytest.mark.parametrize(
    ("degree", "kind"), [("Doctor of Philosophy", "phdthesis"), ("Master of Science", "mastersthesis")]
)
def test_a_thesis_has_its_degree_and_school(record_of, degree, kind):
    record = record_of([paragraphs(f"A thesis submitted for the degree of {degree}", "University of Leeds"), FILLER])
    assert fields_of(record) == {"type": kind, "school": "University of Leeds"}


def test_a_structured_abstract_has_all_its_parts_and_no_more(record_of):
    parts = (
        "Background: Tolls were common in the uplands.",
        f"Methods: {SUMMARY}",
        "Conclusions: Gates moved markets.",
    )
    record = record_of([paragraphs("Abstract", *parts, "Subjects History, Human Geography", "Introduction", FILLER)])
    assert record.abstract == " ".join(parts)


@pytest.mark.parametrize(
    "pages",
    [
        [paragraphs(SUMMARY, "Keywords: tolls", FILLER * 3)],
        [paragraphs(SUMMARY), paragraphs("Introduction", FILLER * 3)],
    ],
    ids=["before keywords", "on a page of its own"],
)
def test_an_abstract_needs_no_label(record_of, pages):
    assert record_of(pages).abstract == SUMMARY


def test_the_first_paragraph_of_an_essay_is_no_abstract(record_of):
    assert record_of([paragraphs(SUMMARY, FILLER * 3, FILLER * 3)]).abstract is None


def test_a_title_keeps_a_line_that_is_mostly_a_name_in_italics(record_of):
    title = "<b>The Oils of </b><i>Rhaponticum carthamoides</i><br><b>and Their Use on Upland Roads</b>"
    record = record_of([f"<p style='font-size:20px'>{title}</p>{paragraphs('Ada Marwick', FILLER * 3)}"], title=None)
    assert record.title == "The Oils of Rhaponticum carthamoides and Their Use on Upland Roads"


def test_a_web_page_gives_its_citation_tags():
    tags = {"journal_title": "Canal Letters", "volume": "3", "firstpage": "11", "lastpage": "19", "abstract": SUMMARY}
    head = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in tags.items())
    page = f"<html><head><title>{TITLE}</title>{head}</head><article>{paragraphs(FILLER * 5)}</article></html>"
    record = html.read(page.encode()).metadata[0]
    assert fields_of(record) == {"type": "article", "journal": "Canal Letters", "volume": "3", "pages": "11-19"}
    assert record.abstract == SUMMARY
