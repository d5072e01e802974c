import json

import pymupdf
import pytest

from jarvis_core.model.identifiers import unversioned
from jarvis_core.text.strings import squash
from jarvis_pipeline.convert.formats import pdf
from jarvis_pipeline.convert.metadata.identifiers import find_arxiv_id, find_doi
from jarvis_pipeline.convert.metadata.lines import with_accents
from tests.support.pdfs import FILLER, edit_pdf, write_pdf

TITLE = "On a New Radioactive Substance Contained in Pitchblende and on the Means of Separating It"


def read(path):
    return pdf.read(path.read_bytes(), (), lambda step: None)


def test_real_papers_get_their_own_title_author_and_identifiers(corpus):
    labels = [json.loads(line) for line in (corpus / "papers.jsonl").read_text().splitlines()]
    wrong = []
    for label in labels:
        reading = read(corpus / "papers" / label["file"])
        page = reading.metadata[0]
        family = next((found.authors[0].split()[-1] for found in reading.metadata if found.authors), "")
        checks = {
            "title": squash(reading.title or "") == squash(label["title"]),
            "author": squash(family) == squash(label["first_author"].split()[-1]),
            "doi": (page.doi or "").lower() == (label["doi"] or "").lower(),
            "arxiv": unversioned(page.arxiv_id or "") == unversioned(label["arxiv_id"] or ""),
        }
        wrong += [
            (label["file"], name, page.doi if name == "doi" else family) for name, right in checks.items() if not right
        ]
    # The essay names its author inside a sentence. The JSTOR paper's own DOI is printed behind its cover sheet.
    assert wrong == [
        ("elife-00353-essay.pdf", "author", ""),
        ("jstor-fao-mountains.pdf", "doi", "10.1659/MRD-JOURNAL-D-21-00057.1"),
    ]


def test_marks_junk_titles_and_an_abstract(tmp_path):
    byline = "<p>Marie Curie<sup>1,*</sup>, Pierre CURIE<sup>a</sup> and Gustave Bémont<sup>†</sup></p>"
    rest = f"<p>University of Paris</p><p>Published 18 July 1998</p><p>Abstract</p><p>{FILLER}</p><p>Keywords: ore</p>"
    path = write_pdf(tmp_path / "a.pdf", [byline + rest], title=TITLE)
    edit_pdf(
        path, lambda document: document.set_metadata({"title": "Microsoft Word - final.doc", "author": "Print Shop"})
    )
    page, embedded = read(path).metadata
    assert page.title == TITLE
    assert page.authors == ["Marie Curie", "Pierre Curie", "Gustave Bémont"]
    assert page.year == 1998
    assert page.abstract == FILLER.strip()
    assert embedded.title is None
    assert embedded.authors == []


def test_line_numbers_stay_out_of_a_manuscripts_title(tmp_path):
    document = pymupdf.open()
    page = document.new_page()
    lines = [
        "On a New Radioactive Substance",
        "Contained in Pitchblende",
        "Marie Curie, Pierre Curie",
        *[FILLER[:80]] * 9,
    ]
    for number, line in enumerate(lines, 1):
        page.insert_text((50, 80 + 24 * number), str(number), fontsize=11)
        page.insert_text((72, 80 + 24 * number), line, fontsize=12, fontname="tibo" if number < 3 else "tiro")
    document.save(tmp_path / "a.pdf")
    found = read(tmp_path / "a.pdf").metadata[0]
    assert found.title == " ".join(lines[:2])
    assert found.authors == ["Marie Curie", "Pierre Curie"]


def test_the_paper_behind_a_repositorys_cover_sheet_gives_the_title(tmp_path):
    cover = f"<h1>Open Research Archive Online Collection</h1><p>This is a repository copy of {TITLE}.</p>"
    paper = f"<h2>{TITLE}</h2><p>Marie Curie</p><p>{FILLER * 4}</p>"
    found = read(write_pdf(tmp_path / "a.pdf", [cover, paper])).metadata[0]
    assert found.title == TITLE
    assert found.authors == ["Marie Curie"]


def test_a_thesis_title_page(tmp_path):
    lines = ("A dissertation submitted for the degree of", "Doctor of Philosophy", "by", "Marie Curie", "June 2003")
    front = "<h1>University of Paris</h1><h2>Research on Radioactive Substances</h2>" + "".join(
        f"<p>{x}</p>" for x in lines
    )
    found = read(write_pdf(tmp_path / "a.pdf", [front, FILLER])).metadata[0]
    assert found.title == "Research on Radioactive Substances"
    assert found.authors == ["Marie Curie"]
    assert found.year == 2003


def test_embedded_fields_serve_where_the_page_shows_no_title(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", [FILLER * 6])
    edit_pdf(path, lambda document: document.set_metadata({"title": TITLE, "author": "Curie, Marie"}))
    assert read(path).title == TITLE
    assert read(path).metadata[1].authors == ["Marie Curie"]


def test_a_page_of_prose_gives_no_metadata(tmp_path):
    found = read(write_pdf(tmp_path / "a.pdf", [FILLER * 6])).metadata[0]
    assert found.title is None
    assert found.authors == []
    assert found.year is None
    assert found.doi is None


@pytest.mark.parametrize(
    ("page", "doi"),
    [
        ("https://doi.org/10.1371/journal.\npone.0197919\nEditor", "10.1371/journal.pone.0197919"),
        ("DOI: 10.1007/s10664-\n023-10367-y", "10.1007/s10664-023-10367-y"),
        ("doi:10.1155/2010/157939.\n1 Introduction", "10.1155/2010/157939"),
        ("Data are at https://doi.org/10.5061/dryad.abc12\ndoi:10.1234/own.1", "10.1234/own.1"),
        ("The data are available at\nhttps://doi.org/10.1234/data.7", None),
        ("An earlier version appeared as doi:10.1234/old.1", None),
        ("1 Bohr N, Wheeler J. Fission. Phys Rev 56. doi:10.1103/PhysRev.56.426", None),
        ("References\ndoi:10.1234/cited.1", None),
        ("doi:10.1234/a.1\ndoi:10.1234/b.2", None),
        ("https://doi.org/10.1145/nnnnnnn.nnnnnnn", None),
    ],
)
def test_only_the_papers_own_doi_is_taken(page, doi):
    assert find_doi([page], [], "", TITLE, "Marie Curie") == doi


@pytest.mark.parametrize(
    ("page", "arxiv_id"),
    [
        ("arXiv:hep-th/9711200v3  22 Jan 1998", "hep-th/9711200v3"),
        ("as shown in arXiv:1706.03762, it works", None),
        ("A. Vaswani et al., Attention,\narXiv:1706.03762\n", None),
    ],
)
def test_only_the_papers_own_arxiv_id_is_taken(page, arxiv_id):
    assert find_arxiv_id(page) == arxiv_id


def test_detached_accents_rejoin_their_letters():
    assert (
        with_accents("M¨uller, Mu¨ller, Jos´e, Charite´ and Mart´ınez") == "Müller, Müller, José, Charité and Martínez"
    )
