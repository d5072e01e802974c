"""Where a work appeared: merging its origins, and the user's edits."""

from dataclasses import replace

import pytest

from jarvis_core.model.documents import Pair
from jarvis_core.privacy.changes import read_current_note, without_stale_words
from jarvis_pipeline.catalog.metadata import merge_metadata
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.choices import CLEARED
from jarvis_pipeline.store.described import with_description
from jarvis_pipeline.store.descriptions import Description
from jarvis_pipeline.store.records import Metadata
from tests.support.pdfs import FILLER

TITLE = "Lichens as Clocks in Old Churchyards"


def described(origin, year=2020, doi=None, **fields):
    return Metadata(origin=origin, year=year, doi=doi, bibliography=[Pair(*item) for item in fields.items()])


PAGE = described("page", type="article", journal="J. Mol. Biol.", volume="12", number="3", pages="41–66", pmid="77")


def merged(*found, **edits):
    return merge_metadata(list(found), edits, {})


def test_a_page_alone_gives_the_whole_record():
    expected = {"venue": "J. Mol. Biol.", "volume": "12", "issue": "3", "page_range": "41-66", "pmid": "77"}
    assert merged(PAGE).publication_fields == expected | {"type": "article"}


def test_a_page_fills_the_gaps_of_an_entry_for_the_same_version():
    result = merged(PAGE, described("bibtex", type="article", journal="Journal of Molecular Biology"))
    assert result.publication_fields["venue"] == "Journal of Molecular Biology"
    assert result.publication_fields["volume"] == "12"
    assert Pair("venue", "bibtex") in result.origins
    assert Pair("volume", "page") in result.origins


@pytest.mark.parametrize(
    "other_version",
    [
        described("bibtex", type="misc"),
        described("bibtex", type="article", journal="arXiv preprint"),
        described("bibtex", type="article", year=2018),
        described("zotero", type="article", doi="10.1101/1"),
        described("crossref", type="article", volume="9"),
        described("arxiv", year=2018),
    ],
)
def test_a_page_fills_no_gap_of_another_version(other_version):
    assert "page_range" not in merged(replace(PAGE, doi="10.1234/a"), other_version).publication_fields


def test_the_year_is_that_of_the_version_that_is_cited():
    result = merged(described("arxiv", year=2018), described("crossref", type="article", journal="Nature"))
    assert result.metadata.year == 2020


def test_a_new_type_takes_the_venue_along():
    bibliography = merged(PAGE, type=["inproceedings"]).metadata.bibliography
    assert Pair("booktitle", "J. Mol. Biol.") in bibliography
    assert "journal" not in [pair.key for pair in bibliography]


def test_a_cleared_venue_leaves_no_other_in_its_place():
    thesis = described("page", type="phdthesis", school="Oslo", institution="Oslo")
    assert "venue" not in merged(thesis, venue=CLEARED).publication_fields


def test_an_edited_title_is_text_although_the_entrys_was_latex():
    entry = Metadata(origin="bibtex", title="x", latex=[Pair("title", "$x$")])
    assert merged(entry, title=["y"]).metadata.latex == []


def test_set_meta_makes_an_article_of_a_paper(shelf):
    shelf.pdf("a.pdf", [FILLER], title=TITLE)
    shelf.quick()
    place = ("--venue", "Moss & Stone", "--volume", "12", "--issue", "3", "--pages", "41-66")
    people = ("--authors", "Food and Drug Administration", "--authors", "Muñoz Vega, Ana", "--editors", "Ola Berg")
    shelf.pipeline("set-meta", "a.pdf", *place, *people)
    entry = shelf.query("cite", "a.pdf").out
    assert shelf.document().authors == ["Food and Drug Administration", "Ana Muñoz Vega"]
    assert entry.startswith("@article{")
    assert "author = {{Food and Drug Administration} and Muñoz Vega, Ana}" in entry
    assert "editor = {Berg, Ola}" in entry
    assert r"journal = {Moss \& Stone}" in entry
    assert "number = {3}" in entry
    assert "pages = {41--66}" in entry


def test_a_cleared_doi_is_not_looked_up_or_found_until_the_edit_is_taken_back(shelf, server):
    shelf.pdf("a.pdf", [FILLER], title=TITLE, byline="Beatrix Potter", front="doi:10.1234/wrong.1")
    shelf.quick()
    assert shelf.document().doi == "10.1234/wrong.1"
    shelf.pipeline("set-meta", "a.pdf", "--clear", "doi", "--clear", "authors")
    shelf.set("lookup_metadata", "true")
    shelf.sync()
    assert server.unscripted == []
    assert shelf.document().doi is None
    assert shelf.document().authors == []
    assert shelf.query("show", "10.1234/wrong.1").code != 0
    (entry,) = Catalog(shelf.home).entries()
    inferred = Description(metadata=Metadata(origin="model", authors=["Beatrix Potter"]))
    assert with_description(entry, inferred).authors == []
    shelf.pipeline("set-meta", "a.pdf", "--doi", "")
    assert shelf.document().doi == "10.1234/wrong.1"


def test_a_cleared_doi_is_not_cited_as_a_url(shelf):
    shelf.pipeline("import", shelf.note("a.bib", "@misc{moss, title = {Moss}, doi = {10.1234/wrong.1}}"))
    shelf.pipeline("set-meta", "moss", "--clear", "doi")
    assert "10.1234" not in shelf.query("cite", "moss").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--clear", "title"), "not a field that can be cleared"),
        (("--clear", "pages", "--pages", "4"), "both set and cleared"),
        (("--type", "poem"), "The types are article"),
    ],
)
def test_an_impossible_edit_is_refused(shelf, options, message):
    result = shelf.pipeline("set-meta", "a.pdf", *options)
    assert result.code == 2
    assert message in result.err


def test_no_field_keeps_a_name_that_a_note_has_lost(shelf):
    note = shelf.note("a.md", "---\nauthor: Ann Zqlost\njournal: Zqlost Letters\n---\nMoss.")
    shelf.quick()
    note.write_text("Moss.")
    assert "zqlost" not in repr(without_stale_words(shelf.document(), read_current_note(str(note)))).lower()
